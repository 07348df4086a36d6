"""Commands on gesture files."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

import infocap_core as core
from infocap_core.cli.options import FILE, ListOptions, json_option, model_option, naming_files
from infocap_core.cli.outputs import write_missing
from infocap_core.synthesis import Writer

REJECTED_EXIT = 1
_MATCH_FIELDS = ("accepted", "score", "threshold", "level", "model", "throughput_bps")
_EXAMPLE_WRITER = Writer(seed=7)
_EXAMPLE_SAMPLES = 5


@click.command(cls=ListOptions)
@click.option(
    "--enrol",
    "samples",
    type=FILE,
    multiple=True,
    required=True,
    metavar="FILE...",
    help="3 to 10 samples, in the order drawn.",
)
@click.option("--attempt", type=FILE, required=True, help="The trace to judge.")
@click.option("--level", type=click.Choice(core.LEVELS), default="standard", show_default=True)
@model_option
@json_option
def verify(
    samples: Sequence[Path],
    attempt: Path,
    level: core.Level,
    model: core.DecisionModel,
    as_json: bool,
) -> None:
    """Enrol samples and judge an attempt. Exits 0 if accepted, 1 if rejected, 2 on an error."""
    trace = core.read_trace(attempt)
    with naming_files(samples):
        template = core.enrol([core.read_trace(path) for path in samples])
    match = template.verify(trace, level, model)
    if as_json:
        click.echo(json.dumps({name: getattr(match, name) for name in _MATCH_FIELDS}))
    else:
        click.echo(
            f"{'Accepted' if match else 'Rejected'}: score {match.score:.2f} against a {level} "
            f"threshold of {match.threshold:.2f}, on {match.throughput_bps:.0f} bit/s."
        )
    if not match:
        raise SystemExit(REJECTED_EXIT)


@click.command()
@click.argument("files", type=FILE, nargs=-1, required=True)
@json_option
def strength(files: Sequence[Path], as_json: bool) -> None:
    """Rate a gesture from 0 to 4, from 1 to 10 samples of it."""
    with naming_files(files):
        rating = core.strength([core.read_trace(path) for path in files])
    if as_json:
        click.echo(json.dumps(asdict(rating)))
        return
    basis = (
        "provisional: more samples will show how well it repeats"
        if rating.throughput_bps is None
        else f"published throughput {rating.throughput_bps:.0f} bit/s"
    )
    click.echo(f"Strength {rating.score} of 4: {rating.bits:.0f} bits ({basis}).")
    for line in filter(None, (rating.warning, *rating.suggestions)):
        click.echo(line)


@click.command()
@click.argument("file", type=FILE)
def convert(file: Path) -> None:
    """Print the trace in any readable file as JSON."""
    click.echo(json.dumps(core.read_trace(file).to_dict()))


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def examples(folder: Path) -> None:
    """Write a made-up person's gestures, and request bodies that hold them."""
    *samples, owner = map(_EXAMPLE_WRITER.draw, range(_EXAMPLE_SAMPLES + 1))
    forger = _EXAMPLE_WRITER.forge()
    documents = {f"sample-{number}": sample for number, sample in enumerate(samples, 1)} | {
        "owner": owner,
        "forger": forger,
        "enrol": {"samples": samples},
        "verify-owner": {"trace": owner},
        "verify-forger": {"trace": forger},
    }
    write_missing(folder, {f"{name}.json": json.dumps(d) + "\n" for name, d in documents.items()})
