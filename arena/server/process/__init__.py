"""Starts and stops the server's web processes."""
