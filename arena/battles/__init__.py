"""Assigns battles, and takes each through its calls to the vote."""
