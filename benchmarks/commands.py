"""Each command as a whole process, with kernels cached: `python -m benchmarks.commands`."""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.inputs.tapping import tapping_rows, write_log
from benchmarks.measuring import best_ms, heading, row
from benchmarks.warps import repeat, smooth_movement
from infocap_core.synthesis import Writer

INFOCAP = Path(sys.executable).with_name("infocap")
PEER = [sys.executable, "-c", "import numpy, numba, onnxruntime"]
SAMPLES = "0.json 1.json 2.json 3.json 4.json"
COMMANDS = [
    f"verify --enrol {SAMPLES} --attempt 5.json",
    f"strength {SAMPLES}",
    "throughput 0.json 1.json",
    "convert 0.json",
    "evaluate corpus.jsonl",
]
LAB_COMMANDS = [
    "throughput takes/1.csv takes/2.csv",
    "throughput takes",
    "diagnose takes/1.csv takes/2.csv --force",
    "fitts taps.csv",
]


def write_files(folder: Path, impulses: int) -> None:
    writers = [Writer(40 + subject, impulses=impulses) for subject in range(6)]
    for turn in range(6):
        (folder / f"{turn}.json").write_text(json.dumps(writers[0].draw(turn)))
    rows = (
        {"subject": w.seed, "gesture": "own", "kind": "genuine", "trace": w.draw(turn)}
        for w in writers
        for turn in range(7)
    )
    (folder / "corpus.jsonl").write_text("\n".join(map(json.dumps, rows)))


def write_lab_files(folder: Path, frames: int, laps: int) -> None:
    (folder / "takes").mkdir()
    movement = smooth_movement(frames, 111)
    for take in range(1, 5):
        np.savetxt(folder / "takes" / f"{take}.csv", repeat(movement, take).b, "%.6f", ",")
    write_log(folder / "taps.csv", tapping_rows(laps))


def process_ms(command: list[str], folder: Path, repeats: int = 5) -> float:
    run = partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)
    return best_ms(run, repeats)


def main() -> None:
    heading("Command", "3 s gestures, ms", "30 s gestures, ms", "Imports alone, ms", "Ratio")
    with TemporaryDirectory() as short, TemporaryDirectory() as long:
        write_files(Path(short), 20)
        write_files(Path(long), 200)
        for command in COMMANDS:
            words = [str(INFOCAP), *command.split()]
            times = [process_ms(words, Path(folder)) for folder in (short, long)]
            peer = process_ms(PEER, Path(short))
            row(f"`infocap {words[1]}`", *times, peer, times[0] / peer)
        heading(
            "Command", "4 takes of 500 x 111, or 81 taps, ms", "20,000 x 111, or 2,160 taps, ms"
        )
        write_lab_files(Path(short), 500, 3)
        write_lab_files(Path(long), 20_000, 80)
        for command in LAB_COMMANDS:
            words = [str(INFOCAP), *command.split()]
            times = [process_ms(words, Path(short), 3), process_ms(words, Path(long), 1)]
            row(f"`infocap {command}`", *times)


if __name__ == "__main__":
    main()
