"""How good a call's link was, and whether the arena or the network spoiled the call."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal

from arena.base.frozen import Frozen
from arena.record.reader import Record

MAX_LOSS = 0.05
MAX_CONCEALED = 0.05
MAX_LATE = 0.01
MAX_GAP_MS = 1000
MAX_STALL_MS = 500
MAX_ROUND_TRIP_MS = 500
# A share says nothing while it is based on less audio than this.
_LEAST_FRAMES = 10
_FRAME_MS = 20


class LinkFigures(Frozen):
    """Shares run from 0 to 1. `caller_` is the way in, and `browser_` what the page reported.

    A figure that was not measured is None.
    """

    caller_loss: float | None = None
    caller_concealed: float | None = None
    caller_longest_gap_ms: int | None = None
    caller_jitter_ms: int | None = None
    caller_buffer_ms: int | None = None
    late_frames: float | None = None
    worst_lateness_ms: int | None = None
    agents_lag_ms: int | None = None
    agent_starved_ms: int | None = None
    browser_loss: float | None = None
    browser_concealed: float | None = None
    browser_jitter_ms: int | None = None
    browser_buffer_ms: int | None = None
    round_trip_ms: int | None = None


class Spoiler(Frozen):
    fault: Literal["arena", "network"]
    figure: str
    reason: str


class LinkQuality(Frozen):
    figures: LinkFigures
    spoiled_by: tuple[Spoiler, ...]


def link_quality(record: Record) -> LinkQuality:
    """A record that was cut short has no figures; its ending already says whose fault that was."""
    ends = record.of_type("ended")
    lags = (event["milliseconds"] for event in record.of_type("agents_lagged"))
    return assess(ends[-1].get("relay", {}) if ends else {}, max(lags, default=None))


def assess(counts: Mapping[str, int], agents_lag_ms: int | None = None) -> LinkQuality:
    n = Counter(counts)
    heard, paced = bool(n["received_packets"]), bool(n["frames"])
    audible = max(n["browser_concealed_samples"] - n["browser_silent_concealed_samples"], 0)
    buffered = n["waited_frames"] * _FRAME_MS // max(n["played_packets"], 1)
    figures = LinkFigures(
        caller_loss=_share(n["lost_packets"], n["lost_packets"] + n["received_packets"]),
        caller_concealed=_share(n["concealed_speech_frames"], n["speech_frames"] if heard else 0),
        caller_longest_gap_ms=n["longest_gap_frames"] * _FRAME_MS if heard else None,
        caller_jitter_ms=n["jitter_ms"] if heard else None,
        caller_buffer_ms=buffered if heard else None,
        late_frames=_share(n["late_frames"], n["frames"]),
        worst_lateness_ms=counts.get("worst_lateness_ms"),
        agents_lag_ms=agents_lag_ms,
        agent_starved_ms=n["starved_frames"] * _FRAME_MS if paced else None,
        browser_loss=_share(
            n["browser_lost_packets"], n["browser_lost_packets"] + n["browser_received_packets"]
        ),
        browser_concealed=_share(audible, n["browser_samples"]),
        browser_jitter_ms=counts.get("browser_jitter_ms"),
        browser_buffer_ms=counts.get("browser_buffer_ms"),
        round_trip_ms=counts.get("browser_round_trip_ms"),
    )
    return LinkQuality(figures=figures, spoiled_by=tuple(_spoilers(figures, n)))


def _share(part: int, whole: int) -> float | None:
    return round(min(part / whole, 1), 4) if whole else None


def _spoilers(figures: LinkFigures, n: Counter[str]) -> Iterator[Spoiler]:
    behind = {
        "late_frames": n["late_frames"],
        "caller_loss": n["lost_packets"],
        "caller_concealed": n["concealed_speech_frames"],
        "browser_loss": n["browser_lost_packets"],
        "browser_concealed": (figures.browser_concealed or 0) * n["frames"],
    }
    for fault, figure, limit, reason in _RULES:
        value = getattr(figures, figure) or 0
        if value > limit and behind.get(figure, _LEAST_FRAMES) >= _LEAST_FRAMES:
            yield Spoiler(fault=fault, figure=figure, reason=reason.format(value))


_RULES: tuple[tuple[Literal["arena", "network"], str, float, str], ...] = (
    ("arena", "late_frames", MAX_LATE, "the relay sent {:.1%} of the audio late"),
    ("arena", "worst_lateness_ms", MAX_STALL_MS, "the relay stalled for {} ms"),
    ("arena", "agents_lag_ms", MAX_STALL_MS, "the agents' process stalled for {} ms"),
    ("network", "caller_loss", MAX_LOSS, "{:.1%} of the caller's packets were lost"),
    ("network", "caller_concealed", MAX_CONCEALED, "{:.1%} of the caller's speech was concealed"),
    ("network", "caller_longest_gap_ms", MAX_GAP_MS, "the caller's audio stopped for {} ms"),
    ("network", "browser_loss", MAX_LOSS, "{:.1%} of the agent's packets were lost"),
    ("network", "browser_concealed", MAX_CONCEALED, "the browser concealed {:.1%} of the audio"),
    ("network", "round_trip_ms", MAX_ROUND_TRIP_MS, "a round trip took {} ms"),
)
