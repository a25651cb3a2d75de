"""Times `arena measure` on a long recording, start-up included, and reads its peak memory."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import soundfile
import soxr

from tests.support import recordings as made


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference_data", type=Path)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--rate", type=int, default=made.RATE)
    options = parser.parse_args()
    clips = made.reference_clips(options.reference_data)
    call = made.in_noise(made.dialogue(clips, clips[::-1], [0.7] * 8), "pink", 30)
    call = soxr.resample(call, made.RATE, options.rate)
    repeats = max(round(options.minutes * 60 * options.rate / len(call)), 1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "call.wav"
        with soundfile.SoundFile(path, "w", options.rate, 2) as file:
            for _ in range(repeats):
                file.write(call)
        command = [sys.executable, "-c", "from arena.cli.main import main; main()", "measure", path]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("arena measure failed")
    seconds, cpu = repeats * len(call) / options.rate, usage.ru_utime + usage.ru_stime
    print(f"{seconds:.0f} s of audio in {cpu:.1f} s of CPU: {seconds / cpu:.0f} times real time")
    print(f"Peak memory: {usage.ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
