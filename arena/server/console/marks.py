"""A call's measurements as marks for its waveform."""

from typing import Any, NamedTuple

from arena.acoustics.results import Event, Measurements


class Mark(NamedTuple):
    kind: str
    speaker: str
    start: float
    end: float
    text: str


def marks(stored: dict[str, Any]) -> list[Mark]:
    call = Measurements.model_validate(stored)

    def mark(kind: str, event: Event, text: str, speaker: str = "agent") -> Mark:
        return Mark(
            kind, speaker, event.start, event.end, text.format(f"{event.milliseconds:,} ms")
        )

    found = [
        *(
            mark("latency", r, "Answered after {}" + ", with a tool" * r.tool_turn)
            for r in call.responses
        ),
        *(mark("unanswered", wait, "No answer for {}") for wait in call.unanswered),
        *(mark("overlap", cut_in, "The agent cut in") for cut_in in call.cut_ins),
        *(
            mark(
                "overlap",
                i,
                "Interrupted, and yielded after {}"
                if i.yielded
                else "Interrupted, and went on for {}",
                "caller",
            )
            for i in call.interruptions
        ),
        *(
            mark("fault", fault, f"{fault.kind.capitalize()} in the {speaker}'s audio", speaker)
            for speaker, channel in (("caller", call.caller), ("agent", call.agent))
            for fault in channel.faults
        ),
    ]
    return sorted(found, key=lambda one: one.start)
