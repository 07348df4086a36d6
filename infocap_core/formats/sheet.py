"""Named columns of cells, and their numbers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.errors import InfocapError
from infocap_core.formats.numerals import (
    NO_VALUE,
    NumeralError,
    looks_measured,
    looks_numeric,
    parse_numerals,
)


@dataclass(frozen=True)
class Sheet:
    """The data by column. `names` are blank where there is no header; `lines` count from 1.

    Each of `rows` holds as many cells as there are names, between tabs.
    """

    names: list[str]
    lines: Sequence[int] = field(repr=False)
    delimiter: str
    rows: list[str] = field(repr=False)

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        return list(zip(*(row.split("\t") for row in self.rows), strict=True))

    @cached_property
    def grid(self) -> dict[int, FloatArray]:
        """The columns that start with a number or a gap, if NumPy can read all their cells.

        It is many times quicker than `parse_numerals`, and needs no string for each cell.
        """
        first = self.rows[0].split("\t")
        wanted = [column for column, cell in enumerate(first) if not cell or looks_numeric(cell)]
        rows = map(_with_nan_in_gaps, self.rows)
        if self.delimiter == ";":  # Any point makes it doubtful which mark is the decimal one.
            rows = map(str.translate, rows, repeat(str.maketrans(",.", ".?")))
        with suppress(ValueError):
            table = np.loadtxt(rows, delimiter="\t", usecols=wanted or [0], ndmin=2, comments=None)
            return dict(zip(wanted, table.T, strict=True))
        return {}

    def is_blank(self, column: int) -> bool:
        return not self.has_numbers(column) and not any(map(str.strip, self.columns[column]))

    def has_numbers(self, column: int) -> bool:
        if column not in self.grid:
            return any(map(looks_measured, self.columns[column]))
        return not np.isnan(self.grid[column]).all() or looks_numeric(
            self.rows[0].split("\t")[column]
        )

    def numbers(self, columns: Sequence[int], *, gaps: bool = False) -> FloatArray:
        """(len(columns), rows) numbers, or a refusal that names the cell.

        They are finite or, with `gaps`, NaN where a cell is empty or says that it has no value.
        """
        if self.grid.keys() >= set(columns):
            numbers = np.array([self.grid[column] for column in columns])
            if gaps or np.isfinite(numbers).all():
                return numbers
        cells = list(chain.from_iterable(self.columns[column] for column in columns))
        if gaps:
            cells = ["nan" if cell.strip().casefold() in NO_VALUE else cell for cell in cells]
        try:
            # Spreadsheets turn to semicolons where the comma is the decimal mark.
            numbers = np.array(parse_numerals(cells, "," if self.delimiter == ";" else "."))
            if not gaps and not (finite := np.isfinite(numbers)).all():
                raise NumeralError(int(finite.argmin()), ambiguous=False)
        except NumeralError as error:
            position, row = divmod(error.index, len(self.lines))
            raise self._refuse_numeral(row, columns[position], error.ambiguous) from None
        return numbers.reshape(len(columns), -1)

    def where(self, row: int, column: int) -> str:
        name = self.names[column]
        return f"line {self.lines[row]}, column {repr(name) if name else column + 1}"

    def _refuse_numeral(self, row: int, column: int, ambiguous: bool) -> InfocapError:
        where = self.where(row, column)
        if ambiguous:
            return InfocapError(
                "ambiguous_number",
                f"{where}: The mark before the last three digits could be a decimal mark or "
                "group thousands. Save the file with commas between cells, decimal points and "
                "no thousands separators.",
            )
        cause = "is not a finite number" if self.columns[column][row].strip() else "is empty"
        return InfocapError("malformed_file", f"{where}: The cell {cause}. Mend or delete the row.")


def _with_nan_in_gaps(row: str) -> str:
    if "\t\t" in (between := f"\t{row}\t"):
        return between.replace("\t\t", "\tnan\t").replace("\t\t", "\tnan\t")[1:-1]
    return row
