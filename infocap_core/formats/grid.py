"""The quick way through a sheet whose rows are all alike: NumPy parses its numbers in one pass."""

import numpy as np

from infocap_core.arrays import FloatArray

COMMENT_MARKS = ("#", "%", "//")


def parse_grid(
    body: list[str], delimiter: str, width: int, columns: list[int]
) -> dict[int, FloatArray]:
    """`columns` of rows of `width` cells, with NaN for an empty one. Nothing, if any row is odd."""
    spaced = delimiter == " "
    if not columns or (spaced and len(columns) < width):
        return {}
    for line in body:
        if (
            '"' in line
            or line.lstrip().startswith(COMMENT_MARKS)
            or not line.strip(f"{delimiter} \t")
        ):
            return {}
        if (not spaced and line.count(delimiter) != width - 1) or (
            delimiter == ";" and "." in line
        ):
            return {}
    rows = body if spaced else (_without_blanks(line, delimiter) for line in body)
    try:
        if spaced:
            grid = np.loadtxt(rows, ndmin=2, comments=None)
        else:
            grid = np.loadtxt(rows, delimiter=delimiter, usecols=columns, ndmin=2, comments=None)
    except ValueError:
        return {}
    return dict(zip(columns, grid.T, strict=True)) if grid.shape[1] == len(columns) else {}


def _without_blanks(line: str, delimiter: str) -> str:
    """With "nan" in each empty cell, and decimal points in a row between semicolons."""
    empty, filled = 2 * delimiter, f"{delimiter}nan{delimiter}"
    if empty in line or line[0] == delimiter or line[-1] == delimiter:
        line = f"{delimiter}{line}{delimiter}".replace(empty, filled).replace(empty, filled)[1:-1]
    return line.replace(",", ".") if delimiter == ";" else line
