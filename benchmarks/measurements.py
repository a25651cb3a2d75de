"""Measures recordings whose gaps, overlaps and faults are known, and prints the errors.

The detectors' constants were chosen on the recorded clips and the `tuning` voices.
"""

import argparse
import re
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import soxr

from arena.acoustics.detectors.speech import find_speech
from arena.acoustics.detectors.syllables import nuclei
from arena.acoustics.frames import Frames
from arena.acoustics.measure import measure
from benchmarks.measurements_voices import SENTENCES, VOICES, synthetic_clips
from tests.support import recordings as made
from tests.support.recordings import RATE

CONDITIONS = {
    "Clean": lambda audio: audio,
    "Opus, 24 kbit/s": made.through_opus,
    "Noise gate": made.gated,
    "8 kHz": lambda audio: soxr.resample(soxr.resample(audio, RATE, 8000), 8000, RATE),
    "Echo, -15 dB": lambda audio: made.with_echo(audio, -15, 0.25),
    "White noise, 20 dB": lambda audio: made.in_noise(audio, "white", 20),
    "Pink noise, 20 dB": lambda audio: made.in_noise(audio, "pink", 20),
    "White noise, 10 dB": lambda audio: made.in_noise(audio, "white", 10),
    "Pink noise, 10 dB": lambda audio: made.in_noise(audio, "pink", 10),
}
HELD_OUT_CONDITIONS = {
    "Brown noise, 10 dB": lambda audio: made.in_noise(audio, "brown", 10),
    "Mains hum, 20 dB": lambda audio: made.in_noise(audio, "hum", 20),
    "Swelling noise, 20 dB": lambda audio: made.in_noise(audio, "swelling", 20),
}
FAULTS = {
    "dropout": (0.02, 0.06, 0.2),
    "click": (1.0, 2.0, 4.0),
    "clipping": (0.3, 0.5),
    "pop": (2.0, 4.0),
}
CLICKS = ("click", "pop")  # One wrong sample, and a step that dies away in a millisecond.


def dialogues(clips, rounds, random):
    """In each round, every clip asks once and answers once."""
    for _ in range(rounds):
        answers = [clips[index] for index in random.permutation(len(clips))]
        gaps = random.uniform(0.2, 2.5, len(clips))
        yield made.dialogue(clips, answers, gaps), gaps


def latency(calls, change):
    errors, turns, wrong, alarms = [], 0, 0, 0
    for audio, gaps in calls:
        call = measure(change(audio), RATE)
        turns += len(gaps)
        wrong += len(call.unanswered) + len(call.interruptions) + len(call.cut_ins)
        wrong += abs(len(call.responses) - len(gaps))
        alarms += len(call.agent.faults)
        if len(call.responses) == len(gaps):
            errors += list([r.milliseconds for r in call.responses] - 1000 * gaps)
    sizes = np.abs(errors or [np.nan])
    return (
        f"{int((sizes <= 40).sum())}/{turns} | {np.median(errors or [np.nan]):+.0f} | "
        f"{sizes.max():.0f} | {wrong} | {alarms}"
    )


def overlaps(questions, answers, change, random):
    """The caller interrupts and the agent is cut off; then the agent cuts in on the caller."""
    errors, cut_ins = [], 0
    long = [answer for answer in answers if answer.seconds > 2.2]
    for question, answer in zip(questions * 2, long * 2, strict=False):
        stop = random.uniform(0.8, 2.0)
        while np.std(answer.samples[int(stop * RATE) - 480 : int(stop * RATE)]) < 0.02:
            stop -= 0.02
        cut = answer._replace(samples=answer.samples[: int(stop * RATE)])
        waited = random.uniform(0.15, 0.6)
        caller = [(2 + stop - answer.start - waited, question), (14, question)]
        agent = [(2, cut), (14 + question.seconds - 0.4, answer)]
        call = measure(change(made.place(24, caller, agent)), RATE)
        cut_ins += len(call.cut_ins) == 1
        found = [interruption.milliseconds for interruption in call.interruptions]
        errors.append(abs(found[0] - 1000 * waited) if len(found) == 1 else np.inf)
    return f"{sum(e <= 40 for e in errors)}/{len(errors)} | {cut_ins}/{len(errors)}"


def planted(clips, change, random):
    found, total, alarms = Counter(), Counter(), 0
    for clip in clips:
        rms = made.speech_rms(clip.samples)
        power = np.convolve(clip.samples**2, np.ones(240) / 240, "same")
        for kind, sizes in FAULTS.items():
            # A gap can be heard only if there is voice on both sides of it.
            for size in sizes:
                after = np.roll(power, -int(size * RATE) - 120) if kind == "dropout" else power
                spots = np.flatnonzero(np.minimum(np.roll(power, 120), after) > rms**2 / 4)
                if kind in CLICKS:
                    spots = np.arange(int(clip.start * RATE), int(clip.end * RATE))
                at = 1 + random.choice(spots) / RATE
                audio = made.place(len(clip.samples) / RATE + 2, agent=[(1 + clip.start, clip)])
                made.plant(audio[:, 1], kind, at, size * rms if kind in CLICKS else size)
                faults = measure(change(audio), RATE).agent.faults
                near = [f for f in faults if f.start - 0.11 < at < f.end + 0.11]
                found[kind, size] += any(
                    f.kind == ("click" if kind in CLICKS else kind) for f in near
                )
                total[kind, size] += 1
                alarms += len(faults) - len(near)
    return " | ".join(f"{found[key]}/{total[key]}" for key in total) + f" | {alarms}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference_data", type=Path)
    parser.add_argument("--split", choices=VOICES, default="held-out")
    parser.add_argument("--only", choices=("latency", "overlaps", "faults", "syllables"))
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "arena-voices")
    parser.add_argument("--conditions", default="", help="a pattern for the latency and fault rows")
    options = parser.parse_args()
    recorded = made.reference_clips(options.reference_data)
    split = options.split
    voices = {name: synthetic_clips(name, split, options.cache) for name in VOICES[split]}
    synthetic = [clip for clips in voices.values() for clip in clips]
    conditions = CONDITIONS | (HELD_OUT_CONDITIONS if split == "held-out" else {})

    if options.only in (None, "latency"):
        random = np.random.default_rng(0)
        sets = [
            list(dialogues(recorded, 3, random)),
            [call for clips in voices.values() for call in dialogues(clips, 1, random)],
        ]
        columns = "Within 40 ms | Median error | Worst | Wrong turns | False faults"
        print(f"\nLatency | Recorded: {columns} | Synthetic: {columns}")
        for name, change in conditions.items():
            if re.search(options.conditions, name):
                print(name, *(latency(calls, change) for calls in sets), sep=" | ", flush=True)
    if options.only in (None, "overlaps"):
        print("\nOverlaps | Time to yield within 40 ms | Cut-ins found")
        for name in ("Clean", "Pink noise, 20 dB", "Echo, -15 dB"):
            random = np.random.default_rng(0)
            print(name, "|", overlaps(recorded, synthetic, conditions[name], random), flush=True)
    if options.only in (None, "faults"):
        print("\nPlanted", *(f"{k} {s}" for k in FAULTS for s in FAULTS[k]), "Others", sep=" | ")
        for name, change in {
            "Clean": CONDITIONS["Clean"],
            "Then pink noise, 30 dB": lambda audio: made.in_noise(audio, "pink", 30, (1,)),
            "Then Opus": lambda audio: made.through_opus(audio[:, 1:]) * (0, 1),
        }.items():
            if re.search(options.conditions, name):
                clips, random = recorded[4:] + synthetic[::3], np.random.default_rng(0)
                print(name, "|", planted(clips, change, random), flush=True)
    if options.only in (None, "syllables"):
        print(f"\nVoice | Syllables found, of {sum(SENTENCES[split].values())}")
        for name, clips in voices.items():
            framed = [Frames.of(clip.samples, RATE) for clip in clips]
            print(name, "|", sum(len(nuclei(frames, find_speech(frames))) for frames in framed))


if __name__ == "__main__":
    main()
