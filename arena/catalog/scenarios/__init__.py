"""Scenarios and clip items: their files, variants, cards and briefings."""
