"""Bradley-Terry ratings on the Elo scale. Pure arithmetic: no files, database or network."""

from arena.rating.gaps import differences
from arena.rating.influence import Shift, largest_shift
from arena.rating.leaderboard import rate
from arena.rating.model import Comparison, Difference, Rating, Ratings
from arena.rating.other_fits.adjustment import Adjusted, Effect, adjusted
from arena.rating.other_fits.margin_of_victory import ordinal
from arena.rating.other_fits.sequential import sequential_elo
from arena.rating.pairing import pair_chances
from arena.rating.success import SuccessRate, Task, success_rates

__all__ = [
    "Adjusted",
    "Comparison",
    "Difference",
    "Effect",
    "Rating",
    "Ratings",
    "Shift",
    "SuccessRate",
    "Task",
    "adjusted",
    "differences",
    "largest_shift",
    "ordinal",
    "pair_chances",
    "rate",
    "sequential_elo",
    "success_rates",
]
