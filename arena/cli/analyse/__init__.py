"""The commands that analyse votes, calls and recordings."""
