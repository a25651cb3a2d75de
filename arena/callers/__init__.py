"""Callers that are programs. Their calls never count in the results."""
