"""What a cascade says and does in answer to a caller's words. It knows no scenario by name."""
