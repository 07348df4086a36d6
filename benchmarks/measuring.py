"""What the benchmarks share: a stopwatch, a table, and the folder of public data."""

import os
import timeit
from collections.abc import Callable
from pathlib import Path

_BESIDE_CHECKOUT = Path(__file__).resolve().parents[2] / "shared" / "data"
DATA = Path(os.environ.get("INFOCAP_DATA", _BESIDE_CHECKOUT))


def best_ms(work: Callable[[], object], repeats: int = 9) -> float:
    # timeit turns the collector off, which would flatter whatever builds many objects.
    return 1000 * min(timeit.repeat(work, "gc.enable()", number=1, repeat=repeats))


def row(*cells: object) -> None:
    """A line of a Markdown table, ready for the docs."""
    shown = (f"{cell:.3g}" if isinstance(cell, float) and cell < 1000 else cell for cell in cells)
    print("|", " | ".join(f"{c:,.0f}" if isinstance(c, float) else str(c) for c in shown), "|")


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|", flush=True)
