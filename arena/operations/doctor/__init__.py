"""Checks of a deployment. None of them calls a provider."""
