"""Compares a judge's verdicts with the truth, to say how far it can be trusted."""
