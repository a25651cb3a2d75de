"""One narrow protocol, and a module or package for each provider."""
