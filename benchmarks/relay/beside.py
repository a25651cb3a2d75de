"""Measures this checkout and another in turns, so that both meet the same machine."""

import gc
from pathlib import Path

import uvloop

from benchmarks.relay import capacity, delay, servers

_DELAY_FIGURES = ("clean_ms", "during_loss_ms", "after_loss_ms", "cpu_ms_per_call_second")


def measure(other: Path, parts: list[str], rounds: int, steps: list[int]) -> dict:
    """Each turn has a fresh server, or the work after one turn's calls would disturb the next."""
    checkouts = {"this": servers.THIS_CHECKOUT, "other": other}
    delays = {name: [] for name in checkouts}
    capacities = {name: [] for name in checkouts}
    for number in range(rounds):
        for name in ("other", "this") if number % 2 else ("this", "other"):
            print(f"Round {number + 1}: {checkouts[name]}", flush=True)
            with servers.arena(checkouts[name]) as relay:
                if "delay" in parts:
                    delays[name].append(uvloop.run(delay.one_round(relay)))
                if "capacity" in parts:
                    capacities[name].append(uvloop.run(capacity.measure(relay, steps)))
            gc.collect()
    return {
        name: {
            "folder": str(folder),
            "delay": delay.summarise(delays[name]) if delays[name] else {},
            "capacity": capacities[name],
        }
        for name, folder in checkouts.items()
    }


def show(results: dict) -> None:
    this, other = (_figures(results[name]) for name in ("this", "other"))
    print(f"| | This checkout | {results['other']['folder']} |\n|---|---|---|")
    for name in this | other:
        print(f"| {name} | {this.get(name, '-')} | {other.get(name, '-')} |")


def _figures(result: dict) -> dict[str, str]:
    """Delay is pooled over the rounds. Capacity has a value for each round."""
    found = {name: [value] for name, value in result["delay"].items() if name in _DELAY_FIGURES}
    for run in result["capacity"]:
        calls = f"at least {run['calls']}" if run["is_lower_bound"] else run["calls"]
        found.setdefault("whole calls per core", []).append(calls)
        for step in run["steps"]:
            name = f"cpu_ms_per_call_second at {step['calls']} whole calls"
            found.setdefault(name, []).append(step.get("cpu_ms_per_call_second", "-"))
    return {name: ", ".join(map(str, values)) for name, values in found.items()}
