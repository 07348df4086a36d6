"""What commands write: files, which replace nothing unasked, and plain tables."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import click

from infocap_core.study.reports import printable

Cell = str | float | None

force_option = click.option("--force", is_flag=True, help="Replace the output file if it exists.")


def check_output(path: Path, force: bool, *suffixes: str) -> None:
    """Called before the work, so that a bad name costs no wait."""
    if suffixes and path.suffix.lower() not in suffixes:
        raise click.UsageError(f"{path}: end its name with {' or '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise click.UsageError(f"The folder {path.parent} does not exist.")
    if path.exists() and not force:
        raise click.UsageError(f"{path} exists. Choose another name, or add --force.")


def write_missing(folder: Path, texts: Mapping[str, str]) -> None:
    missing = [name for name in texts if not (folder / name).exists()]
    for name in missing:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(texts[name])
    click.echo(f"Wrote {len(missing)} files to {folder}, and kept {len(texts) - len(missing)}.")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[Cell]], decimals: int = 1) -> None:
    """Text is folded and never cut short, and numbers stand to the right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table, cells = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True), list(rows)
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


def _shown(cell: Cell, decimals: int) -> str:
    if isinstance(cell, float):
        return f"{cell:,.{decimals}f}"
    return "-" if cell is None else printable(str(cell))
