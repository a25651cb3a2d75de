"""The judges themselves: the acoustic one, and those on hosted models."""
