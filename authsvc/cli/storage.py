"""`authsvc backup`, `restore`, `revocations` and `move`."""

from pathlib import Path

import click

from authsvc.accounts.service import Service
from authsvc.admin import backups
from authsvc.cli import options
from authsvc.cli.options import EXISTING_FILE, with_location, with_service
from authsvc.location import Location, attach


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@with_service
def backup(service: Service, file: Path) -> None:
    """Write the store to FILE, while serving. The master keys are left out."""
    backups.back_up(service, file)


@click.command()
@click.argument("file", type=EXISTING_FILE)
@click.option(
    "--revocations",
    "journal",
    type=EXISTING_FILE,
    help="The latest output of `authsvc revocations export`.",
)
@click.option(
    "--no-revocations", is_flag=True, help="Bring back what was deleted or revoked since."
)
@with_location
def restore(location: Location, file: Path, journal: Path | None, no_revocations: bool) -> None:
    """Fill a new store from the backup FILE. Its master keys must be on the ring."""
    if (journal is not None) == no_revocations:
        raise click.UsageError(
            "A backup still holds the users and keys that were removed after it. "
            "Give either --revocations FILE or --no-revocations."
        )
    revoked = [] if journal is None else backups.parse_revocations(journal.read_bytes())
    applied = backups.restore(location, options.clock(), file, revoked)
    click.echo(f"Restored. Revocations reapplied: {applied}.")


@click.group()
def revocations() -> None:
    """The journal of deletions and revocations, which a restore reapplies."""


@revocations.command()
@with_service
def export(service: Service) -> None:
    """Print the journal. It holds only random ids."""
    click.echo(backups.export_revocations(service))


@revocations.command()
@click.argument("file", type=EXISTING_FILE)
@with_service
def apply(service: Service, file: Path) -> None:
    """Reapply the journal in FILE to a store that was restored by other means."""
    revoked = backups.parse_revocations(file.read_bytes())
    click.echo(f"Revocations reapplied: {backups.apply_revocations(service, revoked)}.")


@click.command()
@with_location
def move(location: Location) -> None:
    """Move the SQLite store in --data to the empty database at --database-url."""
    if location.database_url is None:
        raise click.UsageError("Name the PostgreSQL database with --database-url.")
    Location(location.data_dir).require_store()
    old = backups.move(location.sqlite_file, options.held(attach(location, options.clock())))
    click.echo(f"Moved. Delete {old} once the new store is serving: it still holds every user.")
