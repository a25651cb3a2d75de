"""Test calls that prove an agent's set-up and measure its loudness."""
