"""Decides what each probe's two clips say and how, so that the truth follows from the recipe."""

import itertools
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from arena.judges.auditing.verdicts import Labels, Outcome, Side, Transcript
from arena.judges.probes.sentences import CLAIMS, SCRIPTS, Script
from arena.judges.protocol import Criterion, Target

DIMENSIONS: dict[str, tuple[Target, ...]] = {
    "rate": ("fast", "slow"),
    "pitch": ("higher", "lower"),
    "loudness": ("louder", "quieter"),
    "emphasis": ("emphasis",),
}
# Piper's US English voices.
VOICES = ("kristin", "norman", "bryce")
# Syllables a second. Ordinary reading lies between the two ranges.
SLOW = (2.8, 3.4)
FAST = (5.6, 6.4)
# How far apart a winner and a loser are, and at most the two clips of a tie.
SEMITONES = (3, 6)
TIED_SEMITONES = 0.3
DECIBELS = (5, 10)
TIED_DECIBELS = 0.5

_SAME: Transcript = "same"
_CROSS: Transcript = "cross"
# Whether each clip meets the criterion, and their words: the same, others, or one side's claim.
_MEETS = ((True, False), (True, False), (True, True), (False, False))
_ROUND: list[tuple[bool, bool, str]] = [(a, b, w) for w in (_SAME, _CROSS) for a, b in _MEETS]
_ROUND += [(True, False, "model_a"), (True, False, "model_b")]
ROUND = len(_ROUND)


@dataclass(frozen=True)
class Take:
    """`semitones` are from the voice's own median, and `decibels` from the usual level."""

    text: str
    syllables_a_second: float | None = None
    semitones: float | None = None
    decibels: float = 0
    stressed: str | None = None


@dataclass(frozen=True)
class Probe:
    """Both takes have one voice, so that only the dimension and the words differ."""

    labels: Labels
    criterion: Criterion
    voice: str
    a: Take
    b: Take


def design(
    dimensions: Iterable[str],
    pairs_each: int,
    voices: Sequence[str],
    seed: int,
    scripts: Sequence[Script] = SCRIPTS,
) -> Iterator[Probe]:
    for dimension in dimensions:
        rng, targets = random.Random(f"{seed} {dimension}"), DIMENSIONS[dimension]
        for number, case in zip(range(pairs_each), itertools.cycle(_ROUND)):
            target = targets[number // ROUND % len(targets)]
            labels = Labels(f"{dimension}-{number + 1:04}", None, dimension=dimension)
            probe = _probe(rng, labels, target, rng.choice(scripts), *case)
            probe = replace(probe, voice=rng.choice(voices))
            yield _swapped(probe) if rng.random() < 0.5 else probe


def _probe(
    rng: random.Random,
    labels: Labels,
    target: Target,
    script: Script,
    a_meets: bool,
    b_meets: bool,
    words: str,
) -> Probe:
    word, other = rng.sample(script.words, 2)
    text_a, text_b = rng.sample(script.sentences, 2)
    claim = CLAIMS[target].format(word=word, other=other)
    favoured: Side | None = None
    if words == _SAME:
        text_b = text_a
    elif words == "model_a":
        text_a, favoured = claim, "model_a"
    elif words == "model_b":
        text_b, favoured = claim, "model_b"

    gap = rng.uniform(*(SEMITONES if labels.dimension == "pitch" else DECIBELS))

    def take(text: str, meets: bool) -> Take:
        if target == "emphasis":
            # A tie on one sentence must not be the same file twice.
            level = rng.uniform(0, TIED_DECIBELS)
            return Take(text, decibels=level, stressed=word if meets else other)
        is_more = meets == (target in ("fast", "higher", "louder"))
        if labels.dimension == "rate":
            return Take(text, syllables_a_second=rng.uniform(*(FAST if is_more else SLOW)))
        step = gap / 2 if is_more else -gap / 2
        if labels.dimension == "pitch":
            return Take(text, semitones=step + rng.uniform(0, TIED_SEMITONES))
        return Take(text, decibels=step + rng.uniform(0, TIED_DECIBELS))

    truth: Outcome = "model_a"
    if a_meets == b_meets:
        # Pitch and loudness are only compared, so their ties have no kind.
        has_kind = labels.dimension in ("rate", "emphasis")
        truth = ("both_good" if a_meets else "both_bad") if has_kind else "tie"
    transcript = _SAME if words == _SAME else _CROSS
    return Probe(
        replace(labels, truth=truth, transcript=transcript, words_favour=favoured),
        Criterion.of("", target, word if target == "emphasis" else ""),
        "",
        take(text_a, a_meets),
        take(text_b, b_meets),
    )


def _swapped(probe: Probe) -> Probe:
    other: dict[str | None, Side] = {"model_a": "model_b", "model_b": "model_a"}
    labels = probe.labels
    truth = other.get(labels.truth) or labels.truth
    labels = replace(labels, truth=truth, words_favour=other.get(labels.words_favour))
    return replace(probe, labels=labels, a=probe.b, b=probe.a)
