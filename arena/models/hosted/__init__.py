"""Models that run on a provider's servers."""
