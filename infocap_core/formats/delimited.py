"""Delimited text as rows of cells, for both CSV traces and bare tables."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import islice, pairwise, zip_longest
from statistics import median_low

from infocap_core import limits
from infocap_core.errors import InfocapError
from infocap_core.formats.checks import check_count
from infocap_core.formats.column_names import role_of
from infocap_core.formats.grid import COMMENT_MARKS, parse_grid
from infocap_core.formats.numerals import looks_numeric
from infocap_core.formats.sheet import Sheet

_DELIMITERS = "\t;,| "
_SAMPLE_ROWS = 60
_SAMPLE_CHARACTERS = 100_000  # under the csv module's limit for a cell
_QUICK_CHARACTERS = 20_000  # Below this, one pass of the csv module is sooner done.
_MIXED_CHARACTERS = 10_000
_MAX_COLUMNS = 4096
_MAX_CELLS = 10_000_000
_SPACED_NUMBERS = re.compile(r"(?m)^(?=[-\d.\t ]*+$).*\.\d+ +-?\d")
_SPREADSHEET_ERROR = re.compile("#[A-Z/0]+[!?]?")


def parse_sheet(text: str, max_rows: int = limits.MAX_POINTS) -> Sheet:
    """Find the delimiter and the header, and pass over titles, comments and empty rows."""
    if "\t" in text and _SPACED_NUMBERS.search(text, 0, _MIXED_CHARACTERS):
        text = text.replace("\t", " ")  # Both part the cells, as in "0.1 0.2 0.3\t0.4 0.5 0.6".
    sample = text.lstrip("\n")[:_SAMPLE_CHARACTERS]
    delimiter = max(_DELIMITERS, key=lambda candidate: _fitness(sample, candidate))
    if len(text) > _QUICK_CHARACTERS and (sheet := _regular_sheet(text, delimiter, max_rows)):
        return sheet
    return _any_sheet(text, delimiter, max_rows)


def _regular_sheet(text: str, delimiter: str, max_rows: int) -> Sheet | None:
    """The first rows show the layout. None if the rest do not all keep to it."""
    every = text.rstrip("\n").split("\n", max_rows + _SAMPLE_ROWS)
    if "\n" in every[-1]:
        return None
    try:
        head = _any_sheet("\n".join(every[:_SAMPLE_ROWS]), delimiter, max_rows)
    except InfocapError:
        return None
    first, width = head.lines[0], len(head.names)
    body = every[first - 1 :]
    check_count(len(body) * width, _MAX_CELLS, "cells")
    sample = next(iter(head.rows()))
    numeric = [column for column, cell in enumerate(sample) if not cell or looks_numeric(cell)]
    if len(body) > max_rows or not (grid := parse_grid(body, delimiter, width, numeric)):
        return None

    def rows() -> Iterable[list[str]]:
        return (line.split(delimiter.strip(" ") or None) for line in body)

    return Sheet(head.names, range(first, first + len(body)), delimiter, rows, grid)


def _any_sheet(text: str, delimiter: str, max_rows: int) -> Sheet:
    lines, rows = _split(text, delimiter, max_rows)
    start = _first_data_row(rows[:_SAMPLE_ROWS])
    body = [index for index in range(start, len(rows)) if not _is_comment(rows[index])]
    check_count(len(body), max_rows, "rows")
    data = [rows[index] for index in body]
    lines = [lines[index] for index in body]
    names = _names(rows[:start], _width(data[0]), delimiter)
    if not any(names) and delimiter != " ":  # The first row's last cells may be gaps.
        names = [""] * len(data[0])
    check_count(len(names) * len(data), _MAX_CELLS, "cells")
    for line, row in zip(lines, data, strict=True):
        if len(row) != len(names):
            _fit(row, len(names), line, delimiter)
    return Sheet(names, lines, delimiter, lambda: data)


def _fitness(sample: str, delimiter: str) -> tuple[int, int]:
    """The right delimiter sets the most numbers free, with the fewest other pieces."""
    rows = islice(filter(any, csv.reader(io.StringIO(sample), delimiter=delimiter)), _SAMPLE_ROWS)
    cells = [cell for row in rows for cell in row if cell]
    return sum(map(looks_numeric, cells)), -len(cells)


def _split(text: str, delimiter: str, max_rows: int) -> tuple[list[int], list[list[str]]]:
    """The rows that hold anything, and the line on which each starts."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    lines, rows, line = [], [], 1
    try:
        for row in reader:
            if "".join(row).strip():
                lines.append(line)
                rows.append(row)
                check_count(len(row), _MAX_COLUMNS, "columns")
                check_count(len(rows) - _SAMPLE_ROWS, max_rows, "rows")
            line = reader.line_num + 1
    except csv.Error as error:
        raise InfocapError(
            "malformed_file", f"line {line}: The row cannot be read ({error}). Check its quotes."
        ) from None
    return lines, rows


def _first_data_row(rows: list[list[str]]) -> int:
    """A title may hold a number, as in "Rate,120", but it has few and does not start with one."""
    counts = [0 if _is_comment(row) else sum(map(looks_numeric, row)) for row in rows]
    starts = [index for index, count in enumerate(counts) if count]
    header = next((index for index, row in enumerate(rows) if _names_axes(row)), None)
    if header is not None:
        starts = [index for index in starts if index > header]
    elif starts:
        usual = median_low(counts[index] for index in starts)
        starts = [
            index
            for index in starts
            if (2 * counts[index] > usual or looks_numeric(rows[index][0]))
            and not (index == 0 and _counts_columns(rows[0]))
        ]
    if not starts:
        raise InfocapError("unknown_format", "The file has no rows of numbers, and is not JSON.")
    return starts[0]


def _names(above: list[list[str]], width: int, delimiter: str) -> list[str]:
    """The header among the rows above the data, joined with a row of units under it."""
    if delimiter == " ":
        above = [[cell for cell in row if cell not in ("", *COMMENT_MARKS)] or row for row in above]
    headers = list(filter(_names_axes, above)) or [
        row for row in above[-2:] if _could_be_header(row, width, delimiter)
    ]
    if not headers:
        return [""] * width
    header = max(reversed(headers), key=lambda row: (any(map(role_of, row)), len(set(row))))
    units = [] if above[-1] is header or _is_comment(above[-1]) else above[-1]
    if (row := above.index(header)) and list(map(role_of, header)).count("x") > 1:
        header = _under_markers(above[row - 1], header)
    names = zip_longest(header, units[: len(header)], fillvalue="")
    return [_with_unit(name.strip(), unit.strip(" ()[]")) for name, unit in names]


def _with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if name and unit else name or unit


def _under_markers(markers: list[str], header: list[str]) -> list[str]:
    """Vicon and DeepLabCut name each marker in a row above its x."""
    starts = [column for column, name in enumerate(header) if role_of(name) == "x"]
    if len(markers) <= starts[-1] or not all(markers[column].strip() for column in starts):
        return header
    names = header[: starts[0]]
    for start, stop in pairwise([*starts, len(header)]):
        names += [f"{markers[start]} {name}" if name else "" for name in header[start:stop]]
    return names


def _could_be_header(row: list[str], width: int, delimiter: str) -> bool:
    if any(map(looks_numeric, row)):
        return False
    if delimiter == " " or _is_comment(row):  # any prose splits into cells here
        return _width(row) == width
    # One too narrow still counts, so that cells cut in two by decimal commas are refused.
    return _width(row) >= min(2, width)


def _fit(row: list[str], width: int, line: int, delimiter: str) -> None:
    """Pad or trim empty cells at the end. Between spaces there is no telling which is missing."""
    if _width(row) > width or (delimiter == " " and _width(row) < width):
        raise InfocapError(
            "malformed_file",
            f"line {line}: The row has {_width(row)} cells where {width} are expected. "
            "Look for a missing cell, or a delimiter inside one.",
        )
    row[width:] = [""] * (width - len(row))


def _width(row: list[str]) -> int:
    """Cells up to the last one that is filled."""
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell.strip()), 0)


def _is_comment(row: list[str]) -> bool:
    # A spreadsheet's errors, such as #N/A, are bad cells and must not hide their row.
    return row[0].startswith(COMMENT_MARKS) and not _SPREADSHEET_ERROR.fullmatch(row[0])


def _names_axes(row: list[str]) -> bool:
    return not any(map(looks_numeric, row)) and {"x", "y"} <= set(map(role_of, row))


def _counts_columns(row: list[str]) -> bool:
    """pandas heads unnamed columns 0, 1, 2 and so on, after a blank cell for its index."""
    labels = row if row[0] else row[1:]
    return len(row) > 2 and labels == [str(number) for number in range(len(labels))]
