"""A study's YAML, as validated, frozen and content-hashed objects."""
