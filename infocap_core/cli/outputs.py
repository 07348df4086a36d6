"""What commands write: files, which replace nothing unasked."""

from collections.abc import Mapping
from pathlib import Path

import click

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
