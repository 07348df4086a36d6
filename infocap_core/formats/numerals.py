"""Numbers as spreadsheets write them, with either decimal mark and with grouped thousands."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

_MINUS = "\N{MINUS SIGN}"
_GROUP_MARKS = "' \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
_NUMERAL = re.compile(rf"\s*[-+{_MINUS}]?(\.?\d([\d.,]*\d)?\.?(e[-+]?\d+)?|nan|inf)\s*", re.I)
_QUANTITY = re.compile(rf"\s*[-+({_MINUS}]?\d[\d.,{_GROUP_MARKS}]*+\D*")

# As R, databases, spreadsheets and the C and .NET runtimes write a lost value.
NO_VALUE = frozenset(
    {"", "-", "--", "?", "na", "n/a", "#n/a", "#nv", "null", "none", "-nan(ind)", "-1.#ind"}
    | {"1.#qnan", "-1.#ind00", "1.#qnan0", "\N{INFINITY}", "-\N{INFINITY}"}
)


class NumeralError(ValueError):
    """The cell at `index` is no number or, if `ambiguous`, could be either of two."""

    def __init__(self, index: int, *, ambiguous: bool) -> None:
        self.index = index
        self.ambiguous = ambiguous


def looks_numeric(cell: str) -> bool:
    return _NUMERAL.fullmatch(cell) is not None


def looks_measured(cell: str) -> bool:
    """Whether it is a number or was meant as one, such as "12 mm"."""
    return looks_numeric(cell) or _QUANTITY.fullmatch(cell) is not None


def parse_numerals(cells: Sequence[str], usual_mark: str) -> list[float]:
    """Read every cell with one decimal mark.

    Most files can be read in only one way. One whose marks are all like that in 1,234 is read
    with `usual_mark` if that is the mark it has, and is otherwise ambiguous.
    """
    other_mark = "," if usual_mark == "." else "."
    if usual_mark == ".":
        with suppress(ValueError):
            return list(map(float, cells))
    usual = _leading_numbers(cells, _parser(usual_mark, other_mark))
    if len(usual) == len(cells) and other_mark not in "".join(cells):
        return usual
    other = _leading_numbers(cells, _parser(other_mark, usual_mark))
    if len(usual) == len(other) == len(cells):
        raise NumeralError([other_mark in cell for cell in cells].index(True), ambiguous=True)
    furthest = max(usual, other, key=len)
    if len(furthest) < len(cells):
        raise NumeralError(len(furthest), ambiguous=False)
    return furthest


def _leading_numbers(cells: Sequence[str], parse: Callable[[str], float]) -> list[float]:
    numbers = []
    with suppress(ValueError):
        for cell in cells:
            numbers.append(parse(cell))
    return numbers


def _parser(decimal_mark: str, group_mark: str) -> Callable[[str], float]:
    separator = re.compile(f"[{group_mark}{_GROUP_MARKS}]")
    grouped = re.compile(rf"[-+]?[1-9]\d{{0,2}}({separator.pattern}\d{{3}})+([{decimal_mark}]\d*)?")

    def parse(cell: str) -> float:
        cell = cell.strip().replace(_MINUS, "-")
        if grouped.fullmatch(cell):
            cell = separator.sub("", cell)
        elif group_mark in cell:
            raise ValueError
        return float(cell.replace(decimal_mark, "."))

    return parse
