"""`authsvc apps` and `authsvc api-keys`."""

from functools import reduce
from typing import Any, get_args

import click

from authsvc.accounts import directory
from authsvc.accounts.service import Service
from authsvc.admin import apps as admin
from authsvc.cli import options
from authsvc.cli.options import show_time, with_location, with_service
from authsvc.location import Location
from authsvc.store.apps import Role
from infocap_core import LEVELS
from infocap_core.printing import print_table

_SETTINGS = [
    click.option(
        "--level",
        type=click.Choice(LEVELS),
        help="How alike an attempt must be. New apps: standard.",
    ),
    click.option(
        "--min-strength",
        type=click.IntRange(0, 4),
        help=f"The weakest gesture that may enrol. New apps: {admin.DEFAULT_MIN_STRENGTH}.",
    ),
    click.option(
        "--redirect-uri",
        "redirect_uris",
        multiple=True,
        help="Where the hosted page may send people back. Repeat it to give the whole list.",
    ),
    click.option("--title", help="The name that the hosted page shows."),
    click.option("--colour", help="The hosted page's colour, such as '#4f46e5'."),
    click.option(
        "--origin",
        "origins",
        multiple=True,
        help="A browser origin that may use challenges. Repeat it to give the whole list.",
    ),
]


def _with_settings(command: options.Command) -> options.Command:
    return reduce(lambda decorated, option: option(decorated), reversed(_SETTINGS), command)


@click.group()
def apps() -> None:
    """Apps: each has its own users, settings and API keys."""


@apps.command("create")
@click.argument("name")
@_with_settings
@with_location
def create_app(location: Location, name: str, **settings: Any) -> None:
    """Make an app and print its API key."""
    _show_key(admin.create(options.opened(location), name, admin.Changes(**settings)))


@apps.command("set")
@click.argument("name")
@_with_settings
@click.option("--no-origins", is_flag=True, help="Allow no browser origin.")
@click.option("--no-redirect-uris", is_flag=True, help="Turn the hosted page off.")
@with_service
def set_app(service: Service, name: str, **settings: Any) -> None:
    """Change an app's settings. They hold from the next request."""
    for option, listed in (("origin", "origins"), ("redirect-uri", "redirect_uris")):
        if (empties := settings.pop(f"no_{listed}")) and settings[listed]:
            raise click.UsageError(f"Give --{option} or --no-{option}s, not both.")
        if not (empties or settings[listed]):
            del settings[listed]
    if (changes := admin.Changes(**settings)) == admin.Changes():
        raise click.UsageError("Give a setting to change.")
    admin.configure(service, name, changes)


@apps.command("delete")
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask.")
@with_service
def delete_app(service: Service, name: str, yes: bool) -> None:
    """Erase an app, with its users, keys, events and statistics."""
    count = directory.page(admin.caller(service, name), limit=1).count
    if not yes:
        click.confirm(f"Erase '{name}' for good? Its users: {count:,}.", abort=True, err=True)
    admin.delete(service, name)


@apps.command("list")
@with_service
def list_apps(service: Service) -> None:
    """Show each app's settings."""
    print_table(
        ("NAME", "LEVEL", "MIN-STRENGTH", "ORIGINS", "REDIRECT-URIS"),
        (
            (app.name, app.level, app.min_strength, " ".join(origins), " ".join(uris))
            for app, origins, uris in admin.describe(service)
        ),
    )


@click.group()
def api_keys() -> None:
    """The keys with which an app's backend and its support call."""


@api_keys.command("create")
@click.argument("app")
@click.option(
    "--role",
    type=click.Choice(get_args(Role)),
    default="backend",
    show_default=True,
    help="A support key may only read and unlock.",
)
@with_service
def create_key(service: Service, app: str, role: Role) -> None:
    """Print a further API key."""
    _show_key(admin.create_key(service, app, role))


@api_keys.command("list")
@click.argument("app")
@with_service
def list_keys(service: Service, app: str) -> None:
    """Show the ids of the keys that work."""
    print_table(
        ("ID", "CREATED", "EXPIRES", "ROLE"),
        (
            (
                key.id,
                show_time(key.created_at),
                show_time(key.expires_at) if key.expires_at else "",
                key.role,
            )
            for key in admin.list_keys(service, app)
        ),
    )


@api_keys.command("rotate")
@click.argument("app")
@click.argument("key_id")
@click.option(
    "--overlap-hours",
    type=click.IntRange(0, 24 * 365),
    default=24,
    show_default=True,
    help="How long the old key still works.",
)
@with_service
def rotate_key(service: Service, app: str, key_id: str, overlap_hours: int) -> None:
    """Print a new API key, and let an old one run out."""
    _show_key(admin.rotate_key(service, app, key_id, overlap_hours * 3600))


@api_keys.command("revoke")
@click.argument("app")
@click.argument("key_id")
@with_service
def revoke_key(service: Service, app: str, key_id: str) -> None:
    """Stop a key from working, at once."""
    admin.revoke_key(service, app, key_id)


def _show_key(key: str) -> None:
    click.echo("Keep this API key secret. It is not shown again.", err=True)
    click.echo(key)
