"""The lab's results, for people."""

import os
import re
from collections.abc import Iterable, Sequence
from statistics import fmean

import click

from infocap_core.printing import Cell, print_table, printable
from infocap_core.study import COLUMNS, Measurement, Outcome, summaries
from infocap_core.study.reports import Part, shares
from infocap_core.study.tapping import Tapping

_NAMES_SHOWN = 6
_SHORT_NAME = 14
_FIGURES = "bps", "reverse_bps", "unaligned_bps", "unaligned_reverse_bps", "frames", "fps"


def print_outcomes(outcomes: Sequence[Outcome], by: Part | None) -> None:
    """Each group's comparisons, and then the groups side by side."""
    measured = [outcome for outcome in outcomes if isinstance(outcome, Measurement)]
    groups = summaries(measured)
    for summary in groups:
        members = [each for each in measured if each.group == summary.group]
        first = members[0]
        short = _short_names([name for each in members for name in (each.a, each.b)])
        cutoffs = sorted({f"{m.cutoff_hz:g} Hz" if m.cutoff_hz else "none" for m in members})
        _print_titled(
            f"{summary.group or 'Throughput'}: bit/s with alignment {first.alignment}, "
            f"reduction {first.reduction}, filter {' or '.join(cutoffs)}",
            ["A", "B", *(COLUMNS[key] for key in _FIGURES)],
            (
                [short[each.a], short[each.b], *(getattr(each, key) for key in _FIGURES)]
                for each in members
            ),
        )
        if dropped := dict.fromkeys(name for each in members for name in each.dropped):
            click.echo(f"Left out, as seldom seen or unshared: {some_of(list(dropped))}\n")
        if by:
            _print_shares([shares(each, by) for each in members], by)
    if len(measured) > 1:
        _print_titled(
            "Means of both directions, bit/s",
            ["Group", "Comparisons", "Throughput", "Deviation", "Unaligned"],
            (
                [s.group or "all", s.comparisons, s.bps, s.deviation_bps, s.unaligned_bps]
                for s in groups
            ),
        )


def print_tapping(result: Tapping) -> None:
    _print_titled(
        "Conditions, with indices of difficulty (ID, and IDe on the effective width We) in bits",
        [
            "D",
            "W",
            "We",
            "Moves",
            "Miss, %",
            "MT, s",
            "Fitts ID",
            "Fitts IDe",
            "Shannon ID",
            "Shannon IDe",
            "Laps, bit/s",
        ],
        (
            [
                *(f"{length:.4g}" for length in (c.distance, c.width, c.effective_width)),
                *(c.moves, round(100 * c.miss_rate), c.time_s),
                *((ids or {}).get(form) for form in c.bits for ids in (c.bits, c.effective_bits)),
                c.trajectory_bps,
            ]
            for c in result.conditions
        ),
        decimals=2,
    )
    _print_titled(
        "MT = a + b ID",
        ["Form", "Width", "a, s", "b, s/bit", "R2", "1/b, bit/s", "ID/MT, bit/s"],
        (
            [f.form.title(), f.width, f.a_s, f.b_s_per_bit, f.r_squared, f.slope_bps, f.mean_bps]
            for f in result.laws
        ),
        decimals=3,
    )
    if result.trajectory_bps is None:
        click.echo(
            "Trajectories: none. They need the pointer's samples, over two laps of the targets."
        )
    else:
        click.echo(f"Trajectories: {result.trajectory_bps:.1f} bit/s at {result.fps:g} Hz.")
    if result.left_out:
        click.echo(f"Moves left out, as pauses or in too rare a condition: {result.left_out}.")


def _print_titled(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[Cell]], decimals: int = 1
) -> None:
    click.secho(printable(title), bold=True)
    # Two-line headings keep the many columns of figures narrow.
    print_table(
        ["\n".join(h.rsplit(" ", 1)) if len(h) > 6 else h for h in headings], rows, decimals
    )


def _print_shares(each: list[dict[str, float]], by: Part) -> None:
    names = dict.fromkeys(name for parts in each for name in parts)
    means = {name: fmean(parts[name] for parts in each if name in parts) for name in names}
    total = sum(means.values())
    _print_titled(
        f"By {by}: mean TP(A|B) with no reduction",
        [by.title(), "bit/s", "Share, %"],
        ([name, bps, 100 * bps / total if total > 0 else None] for name, bps in means.items()),
    )


def _short_names(names: list[str]) -> dict[str, str]:
    """Without the folder that all share and, if they are still long, the words that all share."""
    shared = os.path.commonprefix(names)  # noqa: RUF071
    cut = folder = shared.rfind(os.sep) + 1
    if max(map(len, names)) - folder > _SHORT_NAME:
        cut = len(re.sub(r"[^\W_]+$", "", shared))
    return {name: "..." * (cut > folder) + name[cut:] for name in names}


def some_of(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN} more" * (len(names) > _NAMES_SHOWN)
    return printable(", ".join(names[:_NAMES_SHOWN]) + more)
