"""Audits a judge from its verdicts: overall, by dimension, and by kind of transcript."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from arena.judges.auditing.checks import Check, check
from arena.judges.auditing.figures import Figures, measure
from arena.judges.auditing.verdicts import JudgedPair, Labels

FORMAT_VERSION = 1
_ONE_ORDER = (
    "Each pair was judged in one order, and the other order is missing. Consistency and a liking "
    "for one position cannot be checked, and such a liking can raise or lower every accuracy."
)


@dataclass(frozen=True)
class Finding:
    """A failed check, over all pairs or in one dimension."""

    dimension: str | None
    check: Check

    def __str__(self) -> str:
        place = f", on {self.dimension}" if self.dimension else ""
        return f"{self.check.fault}{place}. {self.check.evidence}."


@dataclass(frozen=True)
class Audit:
    overall: Figures
    by_dimension: dict[str, Figures]
    by_transcript: dict[str, Figures]
    unlabelled: int
    has_both_orders: bool

    @property
    def notes(self) -> list[str]:
        return [] if self.has_both_orders else [_ONE_ORDER]

    @property
    def checks(self) -> list[Check]:
        return check(self.overall)

    @property
    def findings(self) -> list[Finding]:
        """A fault that shows over all pairs is not repeated for each dimension."""
        found = [Finding(None, c) for c in self.checks if c.status == "fails"]
        known = {finding.check.fault for finding in found}
        for dimension, figures in self.by_dimension.items():
            failed = (c for c in check(figures) if c.status == "fails" and c.fault not in known)
            found += (Finding(dimension, c) for c in failed)
        return found

    def as_json(self) -> dict[str, object]:
        return {
            "version": FORMAT_VERSION,
            **self.overall.as_json(),
            "unlabelled": self.unlabelled,
            "notes": self.notes,
            "by_dimension": {name: f.as_json() for name, f in self.by_dimension.items()},
            "by_transcript": {name: f.as_json() for name, f in self.by_transcript.items()},
            "checks": {c.demand.figure: c.status for c in self.checks},
            "findings": [
                {"figure": f.check.demand.figure, "dimension": f.dimension, "text": str(f)}
                for f in self.findings
            ],
        }


def audit(pairs: Sequence[JudgedPair]) -> Audit:
    labelled = [pair for pair in pairs if pair.labels.truth]

    def by(label: Callable[[Labels], str | None]) -> dict[str, Figures]:
        groups = defaultdict(list)
        for pair in labelled:
            if name := label(pair.labels):
                groups[name].append(pair)
        return {name: measure(groups[name]) for name in sorted(groups)}

    return Audit(
        measure(labelled),
        by(lambda labels: labels.dimension),
        by(lambda labels: labels.transcript),
        len(pairs) - len(labelled),
        all(pair.has_both_orders for pair in pairs),
    )
