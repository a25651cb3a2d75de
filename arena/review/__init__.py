"""Looks for departures from the card: by code, by a model, and in the reviewers' queue."""
