"""OpenAI's Realtime API, and the dialects of it that others speak."""
