"""Pairs whose truth is known by construction."""
