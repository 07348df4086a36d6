"""What the benchmarks share: a stopwatch, a table, and the public corpora beside the checkout."""

import importlib
import sys
import timeit
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

SHARED = Path(__file__).resolve().parents[2] / "shared"
CORPORA = sorted((SHARED / "data" / "gestures").glob("*.jsonl.gz"))
# Enrolment samples, the owner's attempts, and impostors' attempts with their kind.
Account = tuple[list[int], list[int], list[tuple[int, str]]]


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


def yardstick(name: str = "score") -> ModuleType:
    """`score.py` defines the trials and the tuned DTW verifier, and `returning.py` a later day."""
    if not CORPORA:
        sys.exit(f"This benchmark needs the public corpora and tools in {SHARED}.")
    sys.path.append(str(SHARED / "tools"))
    return importlib.import_module(name)


def corpus_name(path: Path) -> str:
    return path.name.partition(".")[0]


def trials(path: Path) -> tuple[list[dict[str, Any]], list[Account]]:
    """A corpus's traces, and the yardstick's accounts as indices into them."""
    score = yardstick()
    rows = score.load(path)
    accounts = score.accounts(rows, 3 if path.name.startswith("mmg") else 5)
    return [each["trace"] for each in rows], list(accounts)
