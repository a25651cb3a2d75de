"""A judge's own board, with its audit against people and the rating that it assists."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace

from sqlmodel import Session

from arena.judges.auditing.audit import Audit, audit
from arena.judges.auditing.verdicts import JudgedPair, Labels, Outcome, score_of
from arena.judges.protocol import Answer
from arena.judges.stored import PlayedBattle, judgements, played_battles
from arena.rating import Comparison, Rating, Ratings, rate
from arena.rating.other_fits.assisted import AssistedRatings, Judged, assisted, judge_alone

_OUTCOMES: dict[str | None, Outcome] = {
    **{"a_much": "model_a", "a_slightly": "model_a", "both_good": "both_good"},
    **{"b_much": "model_b", "b_slightly": "model_b", "both_bad": "both_bad"},
}
_NOT_RANDOM = (
    "{count:,} of the judged battles have no vote because their participants left. The assisted "
    "rating holds only if they left for reasons that have nothing to do with the calls."
)


@dataclass(frozen=True)
class Board:
    """Only `assisted` draws on both the judge and people. `audit` is None without any vote."""

    judge: str
    criterion: str
    model_labelled: Ratings
    people: Ratings
    assisted: AssistedRatings
    audit: Audit | None
    notes: tuple[str, ...]

    @property
    def beside_people(self) -> list[tuple[Rating, Rating]]:
        """Each agent's assisted rating and the people's own, if the judge was used at all."""
        people = {rating.agent: rating for rating in self.people.ratings}
        used = self.assisted.ratings if self.assisted.assistance else ()
        return [(rating, people[rating.agent]) for rating in used]

    def as_json(self) -> dict[str, object]:
        return {
            "judge": self.judge,
            "criterion": self.criterion,
            "model_labelled": asdict(self.model_labelled),
            "people": asdict(self.people),
            "assisted": asdict(self.assisted),
            "audit": self.audit and self.audit.as_json(),
            "notes": self.notes,
        }


def board_of(
    judge: str, criterion: str, pairs: Sequence[JudgedPair], notes: Sequence[str] = ()
) -> Board:
    battles = list(map(_as_battle, pairs))
    votes = [
        Comparison(b.agent_a, b.agent_b, b.human, b.participant)
        for b in battles
        if b.human is not None
    ]
    # A file names a participant only where one voted, which is no way to cluster the judge.
    is_named = all(battle.participant for battle in battles)
    own = judge_alone(battles if is_named else [replace(b, participant=None) for b in battles])
    people, audited = rate(votes), audit(pairs) if votes else None
    notes = (*notes, *_misrated(own, people))
    return Board(judge, criterion, own, people, assisted(battles), audited, notes)


def _misrated(judge: Ratings, people: Ratings) -> Iterator[str]:
    """Names agents that the judge rates unlike people do, which the audit hardly shows."""
    theirs, own = ({r.agent: r for r in fit.ratings if r.group == 1} for fit in (people, judge))
    if own.keys() != theirs.keys():  # The two scales would have different means.
        return
    for word, above, below in (("higher", own, theirs), ("lower", theirs, own)):
        bounds = ((agent, above[agent].low, below[agent].high) for agent in own)
        apart = [a for a, lo, hi in bounds if lo is not None and hi is not None and lo > hi]
        if apart:
            yield f"The judge rates these clearly {word} than people do: {', '.join(apart)}."


def study_boards(db: Session) -> list[Board]:
    """One for each version of a judge and criterion, and each kind of battle that it has heard."""
    boards = []
    found = judgements(db).values()
    held = played_battles(db) if found else []
    for own, is_clip in itertools.product(found, (False, True)):
        battles = [battle for battle in held if battle.is_clip == is_clip]
        heard = [b for b in battles if own.answers.keys() >= {b.played("ab"), b.played("ba")}]
        notes = []
        if len(heard) < len(battles):
            notes.append(
                f"The judge has heard {len(heard):,} of {len(battles):,} battles. Every figure "
                "here, the people's included, rests on those alone."
            )
        if others := {b.row.source for b in heard if b.row.source} - {"participant"}:
            notes.append(f"Not all votes are people's: some are {', '.join(sorted(others))}.")
        if left := sum(battle.row.choice is None for battle in heard):
            notes.append(_NOT_RANDOM.format(count=left))
        if heard:
            name = f"{own.panel.judge}@{own.panel.judge_hash[:8]}"
            if is_clip:
                name += " in clip battles"
            pairs = [_as_pair(battle, own.answers) for battle in heard]
            boards.append(board_of(name, own.panel.criterion.text, pairs, notes))
    return boards


def _as_pair(battle: PlayedBattle, answers: dict[tuple[str, str], Answer]) -> JudgedPair:
    row = battle.row
    truth = _OUTCOMES.get(row.choice)
    return JudgedPair(
        Labels(row.battle, truth, row.model_a, row.model_b, participant=row.participant),
        answers[battle.played("ab")].choice,
        answers[battle.played("ba")].choice,
        battle.seconds["a"],
        battle.seconds["b"],
    )


def _as_battle(pair: JudgedPair) -> Judged:
    labels = pair.labels
    human = score_of(labels.truth) if labels.truth else None
    return Judged(labels.model_a, labels.model_b, pair.score_a, human, labels.participant)
