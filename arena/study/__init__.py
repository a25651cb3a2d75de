"""Participants, battles, votes and results: the rules, on top of the database."""
