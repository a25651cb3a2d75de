"""Calls by simulated callers, which cast no vote and enter no result."""
