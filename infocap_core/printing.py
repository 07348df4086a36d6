"""Tables and names, for a terminal."""

from collections.abc import Iterable, Sequence

Cell = str | float | None


def print_table(headings: Sequence[str], rows: Iterable[Sequence[Cell]], decimals: int = 1) -> None:
    """Text is folded and never cut short, and numbers stand to the right."""
    from rich.console import Console
    from rich.table import Table

    table, cells = Table(box=None, pad_edge=False), list(rows)
    for column, heading in enumerate(headings):
        if any(isinstance(row[column], str) for row in cells):
            table.add_column(heading, overflow="fold")
        else:
            table.add_column(heading, justify="right", no_wrap=True)
    for row in cells:
        table.add_row(*(_shown(cell, decimals) for cell in row))
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 10_000
    console.print(table)


def printable(text: str) -> str:
    """A name without what would steer a terminal, or what UTF-8 cannot hold."""
    return "".join(character if character.isprintable() else "?" for character in text)


def _shown(cell: Cell, decimals: int) -> str:
    if isinstance(cell, float):
        return f"{cell:,.{decimals}f}"
    return "-" if cell is None else printable(str(cell))
