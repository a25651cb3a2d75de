"""Keeps batches, erasures and decisions outside the database, so no restore undoes them."""
