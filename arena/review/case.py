"""A call as reviewers see it: the card and the words, without the agent, verdict or vote."""

from dataclasses import dataclass
from typing import Any

from sqlmodel import Session

from arena.catalog.scenarios.card_view import card_view
from arena.grading.deviation_flags import Line
from arena.record.reader import Record
from arena.record.timeline import timeline
from arena.review.leak_scan import leak_scan
from arena.store.annotations import latest
from arena.store.snapshots import scenario_of
from arena.store.tables import Call


@dataclass(frozen=True)
class Case:
    id: str
    card: dict[str, Any]
    lines: list[Line]
    is_transcribed: bool
    seconds: float
    ending: str
    flags: list[str]
    proposal: dict[str, Any] | None


def case_of(db: Session, call: Call, record: Record) -> Case:
    def own(kind: str) -> dict[str, Any] | None:
        return latest(db, kind, [call.id]).get(call.id)

    transcript, scan = own("caller_transcript"), leak_scan(db, call)
    # The agent's transcript of the caller is left out: its mishearing must never excuse it.
    lines = [Line("caller", *part) for part in (transcript or {}).get("parts", ())]
    for entry in timeline(record):
        if entry.kind == "agent":
            ending = " [cut off]" if entry.interrupted else ""
            lines.append(Line("agent", entry.seconds, scan.without_names(entry.text) + ending))
    return Case(
        id=call.id,
        card=card_view(scenario_of(db, call.scenario), call.variant),
        lines=sorted(lines, key=lambda line: line.seconds),
        is_transcribed=transcript is not None,
        seconds=call.seconds or 0,
        ending=str(call.ending),
        flags=[flag["text"] for flag in (own("flags") or {}).get("flags", ())],
        proposal=own("proposal"),
    )
