"""What commands write: files, which replace nothing unasked, and plain tables."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import click

from infocap_core.study.reports import printable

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


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        table.add_row(*map(printable, row))
    Console(markup=False, emoji=False, highlight=False).print(table)
