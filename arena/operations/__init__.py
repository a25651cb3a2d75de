"""What an operator does to a deployment: checks, backups and restores."""
