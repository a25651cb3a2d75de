"""How many votes and agents a vote file may hold."""

MAX_VOTES = 5_000_000
# The fit solves a dense system with a row for each agent.
MAX_AGENTS = 1000
