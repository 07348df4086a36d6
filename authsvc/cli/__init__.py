"""The `authsvc` command."""

from typing import Any

import click

from authsvc.cli import apps, keys, lab, serve, storage, users
from authsvc.server.logs import explain
from infocap_core import InfocapError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except InfocapError as error:
            raise click.ClickException(explain(error)) from None
        except OSError as error:
            raise click.ClickException(str(error)) from None


main = _Commands(
    "authsvc",
    help="Run and administer the gesture login service.",
    commands=[
        serve.serve,
        serve.console,
        lab.lab,
        apps.apps,
        apps.api_keys,
        users.users,
        users.statistics,
        keys.init,
        keys.keys,
        keys.signing_key,
        storage.backup,
        storage.restore,
        storage.revocations,
        storage.move,
    ],
)
