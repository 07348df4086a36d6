"""The commands that take a fitted space."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.cli.options import FILE, json_option
from infocap_core.cli.outputs import check_output, force_option
from infocap_core.cli.walkers.fitting import WALKS, read_trials
from infocap_core.errors import InfocapError
from infocap_core.printing import print_table
from infocap_core.space.perception import LEVELS, MAX_ANGLE_DEG

if TYPE_CHECKING:
    from infocap_core.walkers import WalkerSpace
    from infocap_core.walkers.animation import Style


class _Number(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):  # NaN passes click's range.
            self.fail(f"{value} is not a number.", param, ctx)
        return number


@click.command()
@click.argument("space_file", metavar="SPACE", type=FILE)
@click.option("--subject", help="One of the space's subjects.")
@click.option("--walk", type=FILE, help="Anyone's walk.")
@click.option("--axis", metavar="LABEL=VALUE", help="The two ends of an attribute's axis.")
@click.option("--random", type=click.IntRange(1, 8), help="This many walkers at equal angles.")
@click.option("--level", type=_Number(-10, 10), default=2.4, help="0 is the mean, and 1 is true.")
@click.option("--style", type=click.Choice(["sticks", "points"]), default="sticks", help="To draw.")
@click.option("--view", type=_Number(-180, 180), default=30.0, help="Degrees from the front.")
@click.option(
    "--output", "-o", type=FILE, default="walkers.gif", help="A .gif, or a .png of stills."
)
@force_option
def caricature(
    space_file: Path,
    subject: str | None,
    walk: Path | None,
    axis: str | None,
    random: int | None,
    level: float,
    style: "Style",
    view: float,
    output: Path,
    force: bool,
) -> None:
    """Animate a caricature beside the mean walker."""
    from infocap_core.walkers import animate, load_space

    if sum(map(bool, (subject, walk, axis or random))) > 1:
        raise click.UsageError("Give --subject, or --walk, or else --axis and --random.")
    check_output(output, force, ".gif", ".png")
    space = load_space(space_file)
    shown = {"mean": np.zeros(space.components)}
    label, _, value = (axis or "").partition("=")
    direction = space.axis(label, value) if axis else None
    if random:
        positions = space.random(random, np.random.default_rng(), direction)
        shown |= {f"random {number}": level * each for number, each in enumerate(positions, 1)}
    elif direction is not None:
        shown = {
            f"not {value}": -level * direction,
            **shown,
            f"{label}: {value}": level * direction,
        }
    elif subject or walk:
        position = _position(space, subject, walk)
        shown |= {"level 1": position, f"level {level:g}": level * position}
    animate({caption: space.walker(each) for caption, each in shown.items()}, output, style, view)
    click.echo(f"Wrote {output}: {', '.join(shown)}.")


@click.command()
@click.argument("space_file", metavar="SPACE", type=FILE)
@click.argument("walks", type=WALKS, nargs=-1)
@click.option(
    "--max-angle",
    type=_Number(0, 180),
    default=MAX_ANGLE_DEG,
    help="Degrees, past which a walk is nobody's.",
)
@click.option(
    "--noise",
    type=_Number(0, 100, min_open=True),
    help="In place of WALKS: simulate an observer whose error is this many times a typical "
    "subject's distance from the mean, and give its accuracy at each caricature level.",
)
@json_option
def identify(
    space_file: Path, walks: Sequence[Path], max_angle: float, noise: float | None, as_json: bool
) -> None:
    """Name the subject at the smallest angle to each walk."""
    from infocap_core.walkers import load_space

    if bool(walks) == bool(noise):
        raise click.UsageError("Give either WALKS or --noise.")
    space = load_space(space_file)
    records: list[dict[str, Any]] = []
    if noise:
        headings, rows = ["Level", "Identified"], []
        for level, share in zip(LEVELS, space.accuracy(noise), strict=True):
            records.append({"level": level, "accuracy": share})
            rows.append([f"{level:g}", f"{share:.1%}"])
    else:
        headings, rows = ["Walk", "Subject", "Nearest, by degrees"], []
        for trial in read_trials(walks):
            ranking = space.identify(trial.walk)
            name = ranking[0][0] if ranking[0][1] <= max_angle else None
            records.append({"file": str(trial.path), "subject": name, "angles_deg": dict(ranking)})
            nearest = ", ".join(f"{who} ({angle:.0f})" for who, angle in ranking[:3])
            rows.append([str(trial.path), name or "(other)", nearest])
    if as_json:
        click.echo(json.dumps(records))
    else:
        print_table(headings, rows)


def _position(space: "WalkerSpace", subject: str | None, walk: Path | None) -> FloatArray:
    if walk:
        return np.asarray(
            np.mean([space.position(trial.walk) for trial in read_trials([walk])], axis=0)
        )
    if subject not in space.positions:
        raise InfocapError("invalid_option", f"{subject!r} is not one of {list(space.positions)}.")
    return space.positions[subject]
