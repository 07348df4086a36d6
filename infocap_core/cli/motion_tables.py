"""The lab's results, for people."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath
from statistics import fmean

from rich import box
from rich.console import Console
from rich.table import Table

from infocap_core.study import COLUMNS, Measurement, Outcome, summaries
from infocap_core.study.reports import Part, printable, shares

Cell = str | float | None
_FIGURES = "bps", "reverse_bps", "unaligned_bps", "unaligned_reverse_bps", "frames", "fps"


def print_outcomes(outcomes: Sequence[Outcome], by: Part | None) -> None:
    """Each group's comparisons, and then the groups side by side."""
    measured = [outcome for outcome in outcomes if isinstance(outcome, Measurement)]
    groups = summaries(measured)
    for summary in groups:
        members = [each for each in measured if each.group == summary.group]
        first = members[0]
        folders = {PurePath(name).parent for each in members for name in (each.a, each.b)}
        cutoffs = sorted({f"{m.cutoff_hz:g} Hz" if m.cutoff_hz else "none" for m in members})
        print_table(
            f"{summary.group or 'Throughput'}: bit/s with alignment {first.alignment}, "
            f"reduction {first.reduction}, filter {' or '.join(cutoffs)}",
            ["A", "B", *(COLUMNS[key] for key in _FIGURES)],
            (
                [PurePath(name).name if len(folders) == 1 else name for name in (each.a, each.b)]
                + [getattr(each, key) for key in _FIGURES]
                for each in members
            ),
        )
        if by:
            _print_shares([shares(each, by) for each in members], by)
    if len(measured) > 1:
        print_table(
            "Means of both directions, bit/s",
            ["Group", "Comparisons", "Throughput", "Deviation", "Unaligned"],
            (
                [s.group or "all", s.comparisons, s.bps, s.deviation_bps, s.unaligned_bps]
                for s in groups
            ),
        )


def print_table(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[Cell]], decimals: int = 1
) -> None:
    table, cells = (
        Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True),
        list(rows),
    )
    for column, heading in enumerate(headings):
        is_text = any(isinstance(row[column], str) for row in cells)
        # A long heading breaks, and a name is folded and never cut short.
        heading = "\n".join(heading.rsplit(" ", 1)) if len(heading) > 9 else heading
        table.add_column(
            heading, justify="left" if is_text else "right", overflow="fold", no_wrap=not is_text
        )
    for row in cells:
        table.add_row(*(_shown(cell, decimals) for cell in row))
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 10_000
    console.print(printable(title), style="bold")
    console.print(table)
    console.print()


def _print_shares(each: list[dict[str, float]], by: Part) -> None:
    names = dict.fromkeys(name for parts in each for name in parts)
    means = {name: fmean(parts[name] for parts in each if name in parts) for name in names}
    total = sum(means.values())
    print_table(
        f"By {by}: mean TP(A|B) with no reduction",
        [by.title(), "bit/s", "Share, %"],
        ([name, bps, 100 * bps / total if total > 0 else None] for name, bps in means.items()),
    )


def _shown(cell: Cell, decimals: int) -> str:
    if isinstance(cell, float):
        return f"{cell:,.{decimals}f}"
    return "-" if cell is None else printable(str(cell))
