"""Adapters for agents that run elsewhere. Each imports its SDK only when it is prepared."""
