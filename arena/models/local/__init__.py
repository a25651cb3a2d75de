"""Models that run on this machine: fetching, converting and serving them."""
