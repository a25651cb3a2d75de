"""Other ways to rate the same battles. If the headline is sound, they tell the same story."""

from collections.abc import Iterable
from dataclasses import dataclass

from arena import rating
from arena.rating import Comparison
from arena.reports.dataset import Dataset
from arena.study.rows import BattleRow, CallRow

_SECONDS_OF_TALK = 10


@dataclass(frozen=True)
class Checks:
    # Elo by agent, under each column's heading.
    columns: dict[str, dict[str, float]]
    went_first: rating.Effect | None
    per_second_of_latency: rating.Effect | None
    per_ten_seconds_of_talk: rating.Effect | None
    timed_votes: int
    largest_shift: rating.Shift | None


def comparison(battle: BattleRow) -> Comparison:
    much = str(battle.choice).endswith("_much")
    return Comparison(battle.model_a, battle.model_b, battle.score_a, battle.participant, much)


def checks(data: Dataset, votes: dict[str, Comparison], headline: dict[str, float]) -> Checks:
    """`votes` are the counted ones, by battle, in the order in which they were assigned."""
    counted = list(votes.values())

    def elo(comparisons: Iterable[Comparison]) -> dict[str, float]:
        # Each of these only adds votes or only drops them, so the same number means the same votes.
        if len(comparisons := list(comparisons)) == len(counted):
            return headline
        return {r.agent: r.elo for r in rating.rate(comparisons).ratings}

    losses = [
        Comparison(b.model_a, b.model_b, float(b.stopped_with == b.model_b), b.participant)
        for b in data.battles
        if b.stopped_with
    ]
    restored = [comparison(b) for b in data.battles if b.status == "excluded" and b.choice]
    leaky = {call.battle for call in data.calls if call.identity_leaks}
    timed, covariates = _timed(data.calls, votes)
    adjusted = rating.adjusted(timed, covariates)
    in_time_order = sorted(
        (b for b in data.battles if b.battle in votes), key=lambda b: b.voted_at or 0
    )
    return Checks(
        columns={
            "Headline": headline,
            "Ordinal": rating.ordinal(counted),
            "Adjusted": adjusted.elo,
            "Unfinished as losses": elo(counted + losses),
            "Excluded restored": elo(counted + restored),
            "Without leaks": elo(vote for battle, vote in votes.items() if battle not in leaky),
            "Sequential": rating.sequential_elo([votes[battle.battle] for battle in in_time_order]),
        },
        went_first=rating.adjusted(counted).effects.get("first"),
        per_second_of_latency=adjusted.effects.get("latency"),
        per_ten_seconds_of_talk=adjusted.effects.get("talk"),
        timed_votes=len(timed),
        largest_shift=rating.largest_shift(counted),
    )


def _timed(
    calls: list[CallRow], votes: dict[str, Comparison]
) -> tuple[list[Comparison], dict[str, list[float]]]:
    """The votes whose two calls both have a latency. None is made up for a silent agent."""
    last = {(call.battle, call.side): call for call in calls}
    timed: list[Comparison] = []
    covariates: dict[str, list[float]] = {"latency": [], "talk": []}
    for battle, vote in votes.items():
        a, b = last.get((battle, "a")), last.get((battle, "b"))
        if a and b and a.latency_seconds is not None and b.latency_seconds is not None:
            timed.append(vote)
            covariates["latency"].append(a.latency_seconds - b.latency_seconds)
            covariates["talk"].append(
                ((a.talk_seconds or 0) - (b.talk_seconds or 0)) / _SECONDS_OF_TALK
            )
    return timed, covariates
