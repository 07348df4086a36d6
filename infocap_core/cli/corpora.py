"""Commands on corpora. They import what is slow to load only when they run."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from infocap_core import limits
from infocap_core.cli.options import FILE, json_option, model_option
from infocap_core.cli.outputs import check_output, force_option
from infocap_core.cli.progress import progress
from infocap_core.formats import read_corpus
from infocap_core.matching.model import DecisionModel

_corpora_argument = click.argument("corpora", type=FILE, nargs=-1, required=True)


@click.command()
@_corpora_argument
@click.option(
    "--samples",
    type=click.IntRange(limits.MIN_SAMPLES, limits.MAX_SAMPLES),
    default=5,
    show_default=True,
    help="How many genuine traces each account enrols with.",
)
@click.option(
    "--impostors",
    type=click.IntRange(1),
    default=50,
    show_default=True,
    help="The most lookalikes, and the most strangers, that try each account.",
)
@click.option("--plot", type=FILE, help="Write a DET plot to this file.")
@force_option
@model_option
@json_option
def evaluate(
    corpora: Sequence[Path],
    samples: int,
    impostors: int,
    plot: Path | None,
    force: bool,
    model: DecisionModel,
    as_json: bool,
) -> None:
    """Measure error rates on corpora of labelled traces."""
    from infocap_core.cli.rates import print_report
    from infocap_core.evaluation.accounts import accounts
    from infocap_core.evaluation.det import DetPlot
    from infocap_core.evaluation.report import Trials
    from infocap_core.evaluation.trials import play

    if plot:
        check_output(plot, force, ".png", ".svg", ".pdf")
    det, reports = DetPlot(plot) if plot else None, {}
    for path in corpora:
        planned = accounts(read_corpus(path), samples, impostors)
        trials = Trials([play(account, model) for account in progress(planned, path.name)])
        reports[str(path)] = report = trials.report(model)
        if det:
            det.add(path.name.partition(".")[0], trials)
        if not as_json:
            print_report(path.name, report)
    if as_json:
        click.echo(json.dumps({name: asdict(report) for name, report in reports.items()}))
    if det:
        det.save()


@click.command()
@_corpora_argument
@click.option(
    "--output",
    "-o",
    type=FILE,
    default="model.onnx",
    show_default=True,
    help="Where to write the model.",
)
@force_option
def calibrate(corpora: Sequence[Path], output: Path, force: bool) -> None:
    """Fit a decision model to corpora of labelled traces."""
    from infocap_core.evaluation import calibration

    check_output(output, force)
    seen = [
        example
        for number, path in enumerate(corpora)
        for account in progress(calibration.calibration_accounts(read_corpus(path)), path.name)
        for example in calibration.examples(number, account)
    ]
    result = calibration.calibrate(seen)
    model = DecisionModel(result.onnx)
    output.write_bytes(result.onnx)
    click.echo(f"Wrote model {model.name} to {output}, fitted on {len(seen):,} attempts.")
    click.echo("Thresholds: " + ", ".join(f"{k} {v:.2f}" for k, v in model.thresholds.items()))
    if not result.refitted:
        click.echo("Too few subjects met a forger, so the weights are the shipped model's.")
