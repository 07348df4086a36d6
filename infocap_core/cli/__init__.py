"""The `infocap` command."""

import gc
from typing import Any

import click

from infocap_core.cli.corpora import calibrate, evaluate
from infocap_core.cli.gestures import convert, examples, strength, verify
from infocap_core.cli.motion import diagnose, fitts, throughput
from infocap_core.cli.recording import record
from infocap_core.cli.walkers import walkers
from infocap_core.errors import InfocapError

ERROR_EXIT = 2


class _Commands(click.Group):
    """A refusal or a failed file exits with 2, so that a script never takes one for a rejection."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InfocapError as error:
            click.echo(f"Error ({error.code}): {error}", err=True)
        except BrokenPipeError:
            pass
        except OSError as error:
            click.echo(f"Error: {error}", err=True)
        raise SystemExit(ERROR_EXIT)


@click.group(
    cls=_Commands,
    commands=[
        calibrate,
        convert,
        diagnose,
        evaluate,
        examples,
        fitts,
        record,
        strength,
        throughput,
        verify,
        walkers,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="infocap")
def main() -> None:
    """Match gestures, rate their strength, and measure the throughput of movements."""


def run() -> None:
    """`main` as a whole process, a quarter of which would go on collecting numba's registries."""
    gc.set_threshold(200_000)
    try:
        main()
    finally:
        gc.freeze()
