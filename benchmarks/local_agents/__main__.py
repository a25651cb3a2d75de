"""Speaks two tasks, turn by turn, to the local agents, through the real server and WebRTC.

The calls and votes are simulated, and go into a study that is thrown away.
"""

import argparse
import asyncio
import shutil
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from arena.call.frames import FRAME_SECONDS, has_sound
from arena.record.timeline import timeline
from benchmarks.local_agents.scripts import TASKS, Caller
from tests.support.phone import Participant, Phone
from tests.support.server import Server, make_study, serving
from tests.support.voices import caller_voice

VOICES = ("kristin", "bryce", "norman")
MAX_TURNS = 14


async def wait_for_turn(phone: Phone, server: Server, said_before: int) -> list[str]:
    """The agent's lines, once it has finished one more. Only the timing is taken from audio."""
    call = server.calls()[-1]
    for _ in range(150):
        await asyncio.sleep(0.3)
        lines = [m for m in timeline(server.record(call)) if m.kind == "agent"]
        if phone.ended.is_set() or (len(lines) > said_before and not lines[-1].interrupted):
            break
    return [line.text for line in lines]


async def converse(phone: Phone, server: Server, task: str, trial: int) -> list[float]:
    """Each turn's seconds from the caller's last sound to the agent's first, at the caller."""
    caller, voice = Caller(TASKS[task]), caller_voice(VOICES[trial % len(VOICES)])
    words: str | None = caller.task.openings[trial % len(caller.task.openings)]
    lines = await wait_for_turn(phone, server, 0)
    latencies = []
    for _ in range(MAX_TURNS):
        if words is None or phone.ended.is_set():
            break
        await phone.say(await voice.speak(words))
        last = max(i for i, frame in enumerate(phone.sent) if has_sound(frame))
        before, lines = len(lines), await wait_for_turn(phone, server, len(lines))
        sounds = [i for i, frame in enumerate(phone.heard[last:]) if has_sound(frame)]
        latencies.append(sounds[0] * FRAME_SECONDS if sounds else float("inf"))
        print(f"    said ({latencies[-1]:.1f} s to answer): {words}")
        words = caller.reply(" ".join(lines[before:]))
    await phone.hang_up()
    return latencies


async def measure(task: str, trials: int, folder: Path) -> list[str]:
    make_study(folder, agents=None, scenarios=[task])
    if task == "boat_hire":
        for part in ("scenarios", "tool_schemas"):
            shutil.copytree(Path(__file__).parent / part, folder / part, dirs_exist_ok=True)
    latencies, verdicts = defaultdict(list), defaultdict(list)
    with serving(folder) as server:
        for trial in range(trials):
            participant = await Participant(server).join()
            await asyncio.sleep(15)  # Reading the card.
            for side in "ab":
                async with participant.call(side) as phone:
                    turns = await converse(phone, server, task, trial)
                await participant.answer(side, "unsure")
                call = server.graded_calls()[-1]
                latencies[call.agent] += turns
                verdicts[call.agent].append(call.verdict)
                for moment in timeline(server.record(call)):
                    print(f"  {moment.seconds:6.1f} {moment.kind}: {moment.text}")
                print(call.agent, call.verdict, *call.reasons, "\n", flush=True)
    return [
        f"| {task} | {agent} | {verdicts[agent].count('success')} of {trials} | {len(turns)} "
        f"| {statistics.median(turns):.1f} s | {np.quantile(turns, 0.9, method='higher'):.1f} s |"
        for agent, turns in sorted(latencies.items())
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", choices=list(TASKS), action="append")
    parser.add_argument("--trials", type=int, default=5)
    parser.add_argument("--fetch", action="store_true", help="only download the callers' voices")
    options = parser.parse_args()
    for name in VOICES:
        caller_voice(name)
    table = ["| Task | Agent | Success | Turns | Median | 90th percentile |", "|---" * 6 + "|"]
    with tempfile.TemporaryDirectory() as scratch:
        for name in [] if options.fetch else options.task or TASKS:
            table += asyncio.run(measure(name, options.trials, Path(scratch) / name))
            print(*table, sep="\n", flush=True)
