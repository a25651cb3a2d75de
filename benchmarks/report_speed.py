"""Times the whole `arena report` command on simulated studies of 30 agents, with its peak memory.

The targets: 12,000 battles take at most 10 s, and ten times as many at most ten times the time and
memory.
"""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.rating_speed import ARENA, run


def fill(study: Path, battles: int) -> None:
    """Runs in its own process: a child's peak memory is never less than its parent's."""
    from benchmarks.simulated_study import simulate

    simulate(study, agents=30, battles=battles)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("battles", type=int, nargs="*", default=[12_000, 120_000])
    sizes = parser.parse_args().battles
    with tempfile.TemporaryDirectory() as scratch:
        studies = [Path(scratch, str(battles)) for battles in sizes]
        with ProcessPoolExecutor() as processes:
            list(processes.map(fill, studies, sizes))
        print(f"{'Battles':>8}{'Wall s':>8}{'CPU s':>8}{'Peak MB':>9}")
        for battles, study in zip(sizes, studies, strict=True):
            cost = run([ARENA, "report", str(study), "--out", f"{study}-report", "--json"])
            print(f"{battles:8,}{cost.wall_s:8.1f}{cost.cpu_s:8.1f}{cost.peak_mb:9.0f}")


if __name__ == "__main__":
    main()
