"""Times `arena rate` against arena-rank on one seeded vote file, each as a whole process.

arena-rank pins its own NumPy and JAX, so it needs a virtual environment of its own:

    python -m venv arena-rank && arena-rank/bin/pip install arena-rank
    python benchmarks/rating_speed.py arena-rank/bin/python

Both read the file, fit Bradley-Terry and print ratings with 95% intervals. Ours are clustered by
participant; arena-rank's are its default sandwich intervals, which are not.
"""

import argparse
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ARENA = str(Path(sys.executable).with_name("arena"))
TIE_SHARE = 0.14

ARENA_RANK = """
import json, sys
import pandas as pd
from arena_rank.models.bradley_terry import BradleyTerry
from arena_rank.utils.data_utils import PairDataset

votes = pd.read_csv(sys.argv[1], usecols=["model_a", "model_b", "winner"])
dataset = PairDataset.from_pandas(votes)
model = BradleyTerry(n_competitors=len(dataset.competitors))
result = model.compute_ratings_and_cis(dataset, significance_level=0.05)
parts = [result[key].tolist() for key in ("ratings", "rating_lower", "rating_upper")]
keys = ("agent", "elo", "low", "high")
print(json.dumps({"ratings": [dict(zip(keys, row)) for row in zip(result["competitors"], *parts)]}))
"""


@dataclass(frozen=True)
class Run:
    wall_s: float
    cpu_s: float
    peak_mb: float
    output: dict


def write_votes(path: Path, votes: int, agents: int, participants: int, seed: int) -> None:
    """Writes row by row: a child's peak memory is never reported as less than its parent's."""
    rng = random.Random(seed)
    strengths = [rng.gauss(0, 0.6) for _ in range(agents)]
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("model_a,model_b,winner,judge,tstamp\r\n")
        for vote in range(votes):
            a, b = rng.sample(range(agents), 2)
            a_wins = rng.random() < 1 / (1 + math.exp(strengths[b] - strengths[a]))
            winner = "tie" if rng.random() < TIE_SHARE else "model_a" if a_wins else "model_b"
            judge, tstamp = rng.randrange(participants), 1.8e9 + vote * 1.001
            # Quoted as `arena export` quotes.
            file.write(f'"agent-{a:03}","agent-{b:03}","{winner}","p{judge:06}",{tstamp:.3f}\r\n')


def run(command: list[str]) -> Run:
    with tempfile.TemporaryFile() as output:
        began = time.monotonic()
        process = subprocess.Popen(command, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.monotonic() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"{command[0]} ended with status {process.returncode}")
        output.seek(0)
        printed = json.load(output)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(wall_s, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6, printed)


def summarise(runs: list[Run]) -> Run:
    return Run(
        statistics.median(run.wall_s for run in runs),
        statistics.median(run.cpu_s for run in runs),
        max(run.peak_mb for run in runs),
        runs[0].output,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("python", help="a Python that has arena-rank")
    parser.add_argument("--votes", type=int, default=1_000_000)
    parser.add_argument("--agents", type=int, default=100)
    parser.add_argument("--participants", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "votes.csv")
        write_votes(path, options.votes, options.agents, options.participants, options.seed)
        print(
            f"{options.votes:,} votes, {options.agents} agents, {options.participants:,} "
            f"participants, seed {options.seed}, {path.stat().st_size / 1e6:.0f} MB"
        )
        commands = (
            [ARENA, "rate", str(path), "--json"],
            [options.python, "-c", ARENA_RANK, str(path)],
        )
        # They take turns, so that a busy spell slows both.
        rounds = [[run(command) for command in commands] for _ in range(options.runs)]

    ours, theirs = (summarise(list(runs)) for runs in zip(*rounds, strict=True))
    print(f"Median times and highest peak of {options.runs} runs")
    print(f"{'':12}{'Wall s':>8}{'CPU s':>8}{'Peak MB':>9}")
    for name, result in (("arena rate", ours), ("arena-rank", theirs)):
        print(f"{name:12}{result.wall_s:8.2f}{result.cpu_s:8.2f}{result.peak_mb:9.0f}")
    print(f"{'Ratio':12}{theirs.wall_s / ours.wall_s:8.1f}{theirs.cpu_s / ours.cpu_s:8.1f}")
    their_elo = {rating["agent"]: rating["elo"] for rating in theirs.output["ratings"]}
    gap = max(abs(rating["elo"] - their_elo[rating["agent"]]) for rating in ours.output["ratings"])
    print(f"Largest difference between their ratings: {gap:.3f} points")


if __name__ == "__main__":
    main()
