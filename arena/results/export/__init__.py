"""Writes a study's data as tables, and reads such an export back."""
