"""The options that say where the store is, shared by every command."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import wraps
from pathlib import Path
from typing import Any

import click

from authsvc.accounts.service import Clock, Service, as_datetime
from authsvc.location import Location
from authsvc.opening import open_service

Command = Callable[..., None]

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def with_location(command: Command) -> Command:
    """Adds the store's options, and passes the command a `Location` in their place."""

    @click.option(
        "--data",
        type=click.Path(file_okay=False, path_type=Path),
        default="data",
        envvar="AUTHSVC_DATA",
        show_default=True,
        help="The folder of the SQLite store and the key file.",
    )
    @click.option(
        "--database-url",
        envvar="AUTHSVC_DATABASE_URL",
        help="Keep the store in PostgreSQL. With a password in it, use AUTHSVC_DATABASE_URL.",
    )
    @click.option(
        "--key-file",
        type=click.Path(dir_okay=False, path_type=Path),
        envvar="AUTHSVC_KEY_FILE",
        help="The master keys, if not master.keys in the data folder.",
    )
    @wraps(command)
    def located(data: Path, database_url: str | None, key_file: Path | None, **rest: Any) -> None:
        command(Location(data, database_url, key_file), **rest)

    return located


def with_service(command: Command) -> Command:
    """As `with_location`, but passes the service of a store that must already exist."""

    @wraps(command)
    def served(location: Location, **rest: Any) -> None:
        location.require_store()
        command(opened(location), **rest)

    return with_location(served)


def opened(location: Location) -> Service:
    """Makes the store if there is none, and says so, since the folder may be the wrong one."""
    is_new = location.is_vacant
    service = held(open_service(location, clock()))
    if is_new:
        click.echo(location.describe_new_store(), err=True)
    return service


def clock() -> Clock:
    """The system's, unless a program that embeds the command passes its own as `obj`."""
    return click.get_current_context().obj or time.time


def held(service: Service) -> Service:
    """Closes the service when the command ends."""
    click.get_current_context().with_resource(closing(service.database))
    return service


def show_time(seconds: float) -> str:
    return as_datetime(seconds).strftime("%Y-%m-%dT%H:%M:%SZ")
