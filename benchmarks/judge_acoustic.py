"""The acoustic judge's scores on probes. Run as `python -m benchmarks.judge_acoustic`.

Its thresholds were chosen with `--tuning`, on other voices and sentences. The detectors in
arena.acoustics were tuned on one of the probes' voices, so that voice is left out here.
"""

import argparse
import asyncio
import tempfile
from pathlib import Path

from arena.judges.answer_log import AnswerLog
from arena.judges.auditing.audit import audit
from arena.judges.manifest import PairJob, read_manifest
from arena.judges.probes.design import DIMENSIONS, VOICES, design
from arena.judges.probes.folder import write_probes
from arena.judges.probes.sentences import SCRIPTS, script
from arena.judges.providers.acoustic import AcousticJudge
from arena.judges.runner import Limits, run

DETECTORS_VOICE = "kristin"
TUNING_VOICES = ("john", "ljspeech")
TUNING_SCRIPTS = (
    script(
        "teacher market",
        "Our teacher buys fresh apples at the market every weekend.",
        "The market had already closed when the teacher got there.",
    ),
    script(
        "purple bicycle",
        "A purple ribbon was tied to the front of the bicycle outside.",
        "He sold his bicycle and bought a pair of purple shoes instead.",
    ),
    script(
        "evening concert",
        "This evening we are taking the children to a concert in town.",
        "The concert went on for most of the evening without a break.",
    ),
    script(
        "coffee office",
        "Somebody spilled coffee all over the floor of the office today.",
        "Our office has run out of both paper and coffee this month.",
    ),
)
SHOWN = (
    *("accuracy", "non_tie_accuracy", "tie_accuracy"),
    *("accuracy_when_same", "accuracy_when_cross", "accuracy_when_words_mislead"),
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--pairs", type=int, default=120, help="for each dimension")
    parser.add_argument("--keep", type=Path, help="a folder for the probes, used again if whole")
    options = parser.parse_args()
    voices, scripts = (TUNING_VOICES, TUNING_SCRIPTS) if options.tuning else (VOICES, SCRIPTS)
    with tempfile.TemporaryDirectory() as scratch:
        manifest = (options.keep or Path(scratch)) / "manifest.csv"
        if not manifest.exists():
            probes = design(DIMENSIONS, options.pairs, voices, 0, scripts)
            write_probes((p for p in probes if p.voice != DETECTORS_VOICE), manifest.parent)
        log = AnswerLog(Path(scratch) / "answers.jsonl")
        jobs = [PairJob(pair, "", log) for pair in read_manifest(manifest)]
        asyncio.run(run(AcousticJudge(), jobs, Limits()))
        result = audit([job.judged() for job in jobs])
    print("Dimension", "Pairs", "Unanswered", *SHOWN, sep=" | ")
    for name, figures in (*result.by_dimension.items(), ("all", result.overall)):
        found = (figures.estimates[figure] for figure in SHOWN)
        cells = (f"{e.value:.0%} ({100 * e.low:.0f} to {100 * e.high:.0f})" for e in found)
        print(name, figures.pairs, figures.unanswered, *cells, sep=" | ")
    print(*result.findings, sep="\n")


if __name__ == "__main__":
    main()
