"""Speech recognisers, voices and language models, local or hosted."""
