"""Keeps pay batches and erasures outside the database, so that no restore undoes them."""
