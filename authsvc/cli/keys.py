"""`authsvc init`, `authsvc keys` and `authsvc signing-key`."""

import click

from authsvc.accounts.service import Service
from authsvc.admin import master_keys, signing_keys
from authsvc.cli import options
from authsvc.cli.options import show_time, with_location, with_service
from authsvc.location import Location
from infocap_core.printing import print_table


@click.command()
@with_location
def init(location: Location) -> None:
    """Give a new store its keys. PostgreSQL needs this once; SQLite does it by itself."""
    service = options.opened(location)
    master_keys.initialise(service)
    service.check_ready()
    click.echo(f"The store is ready. Keep a copy of {service.ring} apart from your backups.")


@click.group()
def keys() -> None:
    """Master keys. To rotate: add, activate, rewrap, retire."""


@keys.command("list")
@with_service
def list_keys(service: Service) -> None:
    """Show each key, and how many keys it wraps."""
    print_table(
        ("ID", "STATE", "WRAPS", "ON-THIS-RING"),
        (
            (key.id, "active" if key.active else "idle", key.wraps, "yes" if key.on_ring else "no")
            for key in master_keys.describe(service)
        ),
    )


@keys.command()
@with_service
def add(service: Service) -> None:
    """Put a new key in the key file, and print its id."""
    click.echo(master_keys.add(service))


@keys.command()
@click.argument("key_id")
@with_service
def activate(service: Service, key_id: str) -> None:
    """Wrap new data keys with this key. Every node must have it first."""
    master_keys.activate(service, key_id)


@keys.command()
@with_service
def rewrap(service: Service) -> None:
    """Move every data key under the active key. Safe to interrupt and run again."""
    moved = damaged = 0
    for gesture, intact in master_keys.rewrap(service):
        moved += intact
        if not intact:
            damaged += 1
            click.echo(f"Damaged: gesture '{gesture.name}' of '{gesture.user.name}'.", err=True)
    click.echo(f"Gestures rewrapped: {moved}.")
    if damaged:
        raise click.ClickException("Replace or delete the damaged gestures before retiring.")


@keys.command()
@click.argument("key_id")
@click.option("--yes", is_flag=True, help="Do not ask.")
@with_service
def retire(service: Service, key_id: str, yes: bool) -> None:
    """Destroy a key that wraps nothing, and with it the backups that need it."""
    stranded = master_keys.stranded_backups(service, key_id)
    click.echo("This strands every dump or snapshot taken before the last rewrap.")
    click.echo("Of the files from `authsvc backup`, it strands" + (":" if stranded else " none."))
    for path, taken_at in stranded:
        click.echo(f"  {show_time(taken_at)}  {path}")
    if not yes:
        click.confirm(f"Retire {key_id}?", abort=True)
    master_keys.retire(service, key_id)
    where = "every other copy of the key file" if service.ring.inline is None else service.ring
    click.echo(f"Retired. To complete the erasure, remove it from {where}.")


@click.group()
def signing_key() -> None:
    """The key that signs assertions."""


@signing_key.command()
@click.option("--revoke-old", is_flag=True, help="Withdraw the old key at once, as after a leak.")
@with_service
def rotate(service: Service, revoke_old: bool) -> None:
    """Sign with the next key, and print its id."""
    key_id, signs_from = signing_keys.rotate(service, revoke_old)
    if signs_from > service.clock():
        click.echo(f"It signs from {show_time(signs_from)}, once backends can know it.", err=True)
    click.echo(key_id)
