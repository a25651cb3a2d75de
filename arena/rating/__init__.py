"""Bradley-Terry ratings on the Elo scale. Pure arithmetic: no files, database or network."""

from arena.rating.leaderboard import rate
from arena.rating.model import Comparison, Rating, Ratings

__all__ = ["Comparison", "Rating", "Ratings", "rate"]
