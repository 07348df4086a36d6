"""`infocap walkers`. Its commands import their work, and so scipy, only when they run."""

import click

from infocap_core.cli.walkers.fitting import compare, examples, fit
from infocap_core.cli.walkers.using import caricature, identify


@click.group(
    commands=[caricature, compare, examples, fit, identify], context_settings={"show_default": True}
)
def walkers() -> None:
    """Model walking people as departures from the mean walker.

    WALKS are motion capture files, folders of them, or CSV lists.
    """
