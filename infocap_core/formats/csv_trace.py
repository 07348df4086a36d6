"""A trace from a sheet with a header and one point a row."""

import numpy as np

from infocap_core import limits
from infocap_core.arrays import FloatArray
from infocap_core.errors import InfocapError
from infocap_core.formats.checks import check_count
from infocap_core.formats.clocks import ms_per_tick, unclear_unit, usual_step
from infocap_core.formats.column_names import role_of, stem_of
from infocap_core.formats.hands import POINT_NAMES
from infocap_core.formats.sheet import Sheet
from infocap_core.trace import Trace, TraceSchema, TrackSchema

_REQUIRED = ("t", "x", "y")
_LABELS = ("stroke", "finger")
# Event queues reorder by a few frames at most.
_MAX_STEP_BACK_MS = 100


def trace_from_sheet(sheet: Sheet) -> Trace:
    """A touch trace or, when `z` is in use, a Leap trace."""
    columns = _find_columns(sheet)
    labels = [columns.pop(role) for role in _LABELS if role in columns]
    values = dict(zip(columns, sheet.numbers(list(columns.values())), strict=True))
    for role, numbers in values.items():
        _check_range(sheet, columns[role], numbers, role)
    if "z" in values and not values["z"].any():
        del values["z"]
    in_air = "z" in values
    groups = _group_rows(sheet, labels)
    if in_air:
        groups = _name_points(groups)
    values["t"] = _milliseconds(values["t"], list(groups.values()), sheet.names[columns["t"]])
    tracks = []
    for label, rows in groups.items():
        _check_order(sheet, columns["t"], rows, values["t"][rows])
        fields = {role: numbers[rows].tolist() for role, numbers in values.items()}
        tracks.append(TrackSchema(**fields, name=label if in_air else None))
    return Trace.from_schema(TraceSchema("leap" if in_air else "touch", tracks))


def _find_columns(sheet: Sheet) -> dict[str, int]:
    candidates: dict[str, list[int]] = {}
    for column, name in enumerate(sheet.names):
        role = role_of(name)
        if role in _REQUIRED or (role and not sheet.is_blank(column)):
            candidates.setdefault(str(role), []).append(column)
    if missing := [role for role in _REQUIRED if role not in candidates]:
        raise InfocapError(
            "missing_column",
            f"No column is named {' or '.join(missing)}. "
            "A trace needs a header above its numbers, such as t_ms,x,y.",
        )
    return {role: _choose(sheet, role, columns) for role, columns in candidates.items()}


def _choose(sheet: Sheet, role: str, columns: list[int]) -> int:
    """Of several columns for one role, the one with the role's own name."""
    best = [column for column in columns if stem_of(sheet.names[column]) == role] or columns
    if len(best) > 1:
        first, second = (sheet.names[column] for column in best[:2])
        raise InfocapError(
            "ambiguous_column",
            f"Columns {first!r} and {second!r} could both be {role}. Name just one of them {role}.",
        )
    return best[0]


def _check_range(sheet: Sheet, column: int, numbers: FloatArray, role: str) -> None:
    """Here as well as in `Trace`, to name the line and to keep the arithmetic on times finite."""
    # Times may be in nanoseconds.
    bound = limits.MAX_TIME_MS * 1e6 if role == "t" else limits.MAX_COORDINATE
    if (outside := np.abs(numbers) > bound).any():
        where = sheet.where(int(outside.argmax()), column)
        raise InfocapError("invalid_trace", f"{where}: The number is larger than {bound:g}.")


def _group_rows(sheet: Sheet, label_columns: list[int]) -> dict[str, list[int]]:
    """The rows of each stroke or finger, in order of first appearance."""
    if not label_columns:
        return {"": list(range(len(sheet.lines)))}
    groups: dict[str, list[int]] = {}
    labels = (map(str.strip, sheet.columns[column]) for column in label_columns)
    for row, cells in enumerate(zip(*labels, strict=True)):
        if "" in cells:
            where = sheet.where(row, label_columns[cells.index("")])
            raise InfocapError("malformed_file", f"{where}: The cell is empty. Label every row.")
        groups.setdefault("/".join(cells).casefold(), []).append(row)
    check_count(len(groups), limits.MAX_TRACKS, "strokes")
    return groups


def _name_points(groups: dict[str, list[int]]) -> dict[str, list[int]]:
    """In the air a label names a point of the hand. Mere strokes are all the index finger's."""
    if groups.keys() <= set(POINT_NAMES):
        return groups
    rows = [row for group in groups.values() for row in group]
    if rows != sorted(rows):
        raise InfocapError(
            "invalid_trace",
            f"The rows mix several points of a hand. Label each one of {', '.join(POINT_NAMES)}.",
        )
    return {"index": rows}


def _milliseconds(times: FloatArray, groups: list[list[int]], name: str) -> FloatArray:
    step = usual_step(*(times[rows] for rows in groups))
    if not (scale := ms_per_tick(name, times, step) or (None if step else 1.0)):
        raise unclear_unit(name, step)
    # Rounding to the microsecond undoes the error of scaling a decimal fraction.
    return times if scale == 1 else (times * scale).round(3)


def _check_order(sheet: Sheet, column: int, rows: list[int], t_ms: FloatArray) -> None:
    if (late := np.maximum.accumulate(t_ms) - t_ms > _MAX_STEP_BACK_MS).any():
        raise InfocapError(
            "invalid_trace",
            f"{sheet.where(rows[late.argmax()], column)}: Time runs backwards. "
            "Keep one gesture in a file, on one clock, with its rows from first to last.",
        )
