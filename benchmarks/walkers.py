"""The efficiency experiment and `infocap walkers`, at two sizes: `python -m benchmarks.walkers`."""

import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import INFOCAP
from benchmarks.measuring import best_ms, heading, row
from infocap_core.walkers import compare, read_walks
from infocap_core.walkers.synthesis import Person

SIZES = (20, 200)
COMMANDS = [
    "fit . --force",
    "identify walkers.json p0_1.bvh",
    "identify walkers.json --noise 1",
    "caricature walkers.json --subject p0 --force",
    "compare .",
]


def times_ms(size: int) -> list[float]:
    with TemporaryDirectory() as folder:
        for seed in range(size):
            Path(folder, f"p{seed}_1.bvh").write_text(Person(seed).bvh(fps=120))
        trials = read_walks([folder])
        compare(trials[:3])  # Loads the kernel.
        run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        works = [partial(run, [INFOCAP, "walkers", *command.split()]) for command in COMMANDS]
        repeats = 3 if size == SIZES[0] else 1
        return [best_ms(partial(compare, trials), repeats), *(best_ms(w, repeats) for w in works)]


def main() -> None:
    # Each walker is rebuilt from every other, so the experiment's job grows with their square.
    names = ["The experiment alone", *(f"`walkers {command}`" for command in COMMANDS)]
    heading("", *(f"{size} walkers, ms" for size in SIZES), "Growth")
    for name, few, many in zip(names, *map(times_ms, SIZES), strict=True):
        row(name, few, many, many / few)


if __name__ == "__main__":
    main()
