"""`authsvc users` and `authsvc statistics`."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Any

import click
import msgspec

from authsvc.accounts import directory
from authsvc.accounts import statistics as reports
from authsvc.accounts import users as accounts
from authsvc.accounts.service import Caller, Service
from authsvc.admin import apps
from authsvc.cli.options import Command, with_service
from infocap_core.printing import print_table

_SEARCH = click.option("--search", default="", help="Only names that hold this, in either case.")
_DAY = click.DateTime(["%Y-%m-%d"])


def _with_app(command: Command) -> Callable[..., None]:
    """Adds the argument APP, and passes the command that app's `Caller`."""

    @wraps(command)
    def called(service: Service, app: str, **rest: Any) -> None:
        command(apps.caller(service, app), **rest)

    return click.argument("app")(with_service(called))


@click.group()
def users() -> None:
    """An app's users."""


@users.command("list")
@_with_app
@_SEARCH
@click.option("--after", help="Start after this name.")
@click.option(
    "--limit",
    type=click.IntRange(1, directory.MAX_LIMIT),
    default=directory.DEFAULT_LIMIT,
    show_default=True,
    help="How many to show.",
)
def list_users(caller: Caller, search: str, after: str | None, limit: int) -> None:
    """Show a page of users, in order of name."""
    page = directory.page(caller, search, after, limit)
    print_table(
        ("USER", "GESTURES", "FAILURES", "WAIT-S", "LOCKED"),
        (
            (
                each.user,
                each.gestures,
                each.failures,
                each.retry_after,
                "yes" if each.locked else "",
            )
            for each in page.users
        ),
    )
    if page.next:
        click.echo(f"Of {page.count:,}. For more, add --after='{page.next}'", err=True)


@users.command("count")
@_with_app
@_SEARCH
def count_users(caller: Caller, search: str) -> None:
    """Print how many users there are."""
    click.echo(directory.page(caller, search, limit=1).count)


@users.command("export")
@_with_app
@click.argument("user")
def export_user(caller: Caller, user: str) -> None:
    """Print all that is held about a user as JSON, without the gesture itself."""
    _print_json(directory.export(caller, user))


@users.command("unlock")
@_with_app
@click.argument("user")
def unlock_user(caller: Caller, user: str) -> None:
    """Clear all of a user's failures."""
    accounts.unlock(caller, user)


@users.command("delete")
@_with_app
@click.argument("user")
@click.confirmation_option("--yes", prompt="Erase this user for good?", help="Do not ask.")
def delete_user(caller: Caller, user: str) -> None:
    """Erase a user's gestures, and anonymise their events."""
    accounts.delete_user(caller, user)


@click.command()
@_with_app
@click.option("--since", type=_DAY, help="The first day, in UTC. By default, 30 days are shown.")
@click.option("--until", type=_DAY, help="The last day. By default, today.")
def statistics(caller: Caller, since: datetime | None, until: datetime | None) -> None:
    """Print how well an app's logins worked, as JSON."""
    _print_json(reports.report(caller, *(day.date() if day else None for day in (since, until))))


def _print_json(document: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(document)))
