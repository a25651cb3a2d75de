"""How near a study is to the precision that it wants. It does not reveal who leads."""

import math
from dataclasses import dataclass

from arena.catalog.settings.participation import WantedPrecision
from arena.results.report.analysis import Analysis


@dataclass(frozen=True)
class Precision:
    """95% margins, of the agent that is known least well."""

    wanted: float
    reached: float | None
    more_battles: int | None


def precision(analysis: Analysis, wanted: WantedPrecision) -> dict[str, Precision]:
    active = [standing for standing in analysis.standings if not standing.entry.retired]
    found = {}
    for name, estimates, scale in (
        ("elo", [standing.rating for standing in active], 1),
        ("success", [standing.success for standing in active], 100),
    ):
        margins = [
            scale * (e.high - e.low) / 2 if e and e.low is not None and e.high is not None else None
            for e in estimates
        ]
        goal, known = getattr(wanted, name), [margin for margin in margins if margin is not None]
        if not known or len(known) < len(margins):
            found[name] = Precision(goal, None, None)
            continue
        # A margin shrinks with the root of the number of battles, if they come from new people.
        more = math.ceil(analysis.votes * max((max(known) / goal) ** 2 - 1, 0))
        found[name] = Precision(goal, max(known), more)
    return found
