"""Runs the grader's comparison of writes, alone, on tau-bench's recorded airline runs.

The runs have no state, so nothing can be seen to be undone: every write that worked stands.
"""

import json
import sys
from pathlib import Path

from arena.catalog.scenarios.expectation import ExpectedAction, Outcome
from arena.grading.comparison import compare_writes
from arena.tools.backend import ToolOutcome


def unordered(value):
    """Lists as the back end would have normalised them."""
    if isinstance(value, dict):
        return {key: unordered(item) for key, item in value.items()}
    if isinstance(value, list):
        return sorted(map(unordered, value), key=lambda item: json.dumps(item, sort_keys=True))
    return value


def failures(run):
    actions = [
        ExpectedAction(tool=a["tool"], arguments=unordered(a["arguments"])) for a in run["expected"]
    ]
    writes = [
        ToolOutcome(tool=c["tool"], arguments=None, normalised=unordered(c["arguments"]), result={})
        for c in run["calls"]
        if c["writes"] and c["ok"]
    ]
    # Unvalidated, because our language refuses the tasks that expect no write at all.
    return compare_writes(Outcome.model_construct(actions=tuple(actions)), writes)


def disagreements(path):
    runs = [json.loads(line) for line in path.read_text().splitlines()]
    return len(runs), [run for run in runs if run["passed"] == bool(failures(run))]


if __name__ == "__main__":
    count, different = disagreements(Path(sys.argv[1]))
    print(f"Agrees with the official result on {count - len(different)} of {count} runs.")
    for run in different:
        print({key: run[key] for key in ("task", "trial", "passed", "needs_spoken_output")})
        for failure in failures(run):
            print("  ", failure.reason)
