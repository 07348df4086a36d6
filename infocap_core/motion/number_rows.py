"""Lines of numbers between spaces, as motion capture files hold them."""

from contextlib import suppress

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.errors import InfocapError
from infocap_core.motion.bounds import MAX_MAGNITUDE


def number_rows(
    lines: list[str], width: int, row_name: str, first: int, *, gaps: bool = False
) -> FloatArray:
    """(lines, width), or a refusal that names the row, counted from `first`. `gaps` allows NaN."""
    if (rows := _parsed(lines, width, gaps)) is not None:
        return rows
    bad = next(row for row, line in enumerate(lines, first) if _parsed([line], width, gaps) is None)
    raise InfocapError("malformed_file", f"{row_name} {bad}: Expected {width} finite numbers.")


def _parsed(lines: list[str], width: int, gaps: bool) -> FloatArray | None:
    with suppress(ValueError):
        # A comma can only be the decimal mark of the exporter's locale.
        rows = np.loadtxt([line.replace(",", ".") for line in lines], ndmin=2, comments=None)
        valid = (np.abs(rows) <= MAX_MAGNITUDE) | (gaps and np.isnan(rows))
        if rows.shape == (len(lines), width) and valid.all():
            return rows
    return None
