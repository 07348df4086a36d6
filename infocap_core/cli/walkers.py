"""`infocap walkers`. Its commands import their work, and so scipy, only when they run."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.cli.options import FILE, json_option
from infocap_core.errors import InfocapError
from infocap_core.space.perception import LEVELS, MAX_ANGLE_DEG

if TYPE_CHECKING:
    from infocap_core.walkers import WalkerSpace
    from infocap_core.walkers.animation import Style
    from infocap_core.walkers.population import Trial
    from infocap_core.walkers.schemes import Family

_WALKS = click.Path(path_type=Path)
_EXAMPLE_PEOPLE = 12
_force_option = click.option("--force", is_flag=True, help="Replace the output file if it exists.")


class _Number(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):  # NaN passes click's range.
            self.fail(f"{value} is not a number.", param, ctx)
        return number


@click.group(context_settings={"show_default": True})
def walkers() -> None:
    """Model walking people as departures from the mean walker.

    WALKS are AMC, BVH, C3D or TRC files, folders of them, or CSV lists.
    """


@walkers.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def examples(folder: Path) -> None:
    """Write made-up people's walks, and a list that labels them."""
    from infocap_core.walkers.synthesis import Person

    people = {f"p{seed:02}": Person(seed) for seed in range(1, _EXAMPLE_PEOPLE + 1)}
    texts = {f"people/{name}_1.bvh": person.bvh() for name, person in people.items()}
    builds = ["broad" if person.broad else "slight" for person in people.values()]
    texts["people.csv"] = "\n".join(["file,build", *map(",".join, zip(texts, builds, strict=True))])
    texts["unknown.bvh"] = people["p03"].bvh(take=1, rest_s=2)
    (folder / "people").mkdir(parents=True, exist_ok=True)
    missing = [name for name in texts if not (folder / name).exists()]
    for name in missing:
        (folder / name).write_text(texts[name])
    click.echo(f"Wrote {len(missing)} files to {folder}, and kept {len(texts) - len(missing)}.")


@walkers.command()
@click.argument("walks", type=_WALKS, nargs=-1, required=True)
@click.option("--output", "-o", type=FILE, default="walkers.json", help="Where to save the space.")
@click.option(
    "--scheme",
    type=click.Choice(["cm", "ets"]),
    default="cm",
    help="Markers' coordinates, or segments' angles and translations.",
)
@click.option("--harmonics", type=click.IntRange(1, 20), default=2, help="How many to keep.")
@click.option("--components", type=click.IntRange(1), default=10, help="The most to keep.")
@_force_option
def fit(
    walks: Sequence[Path],
    output: Path,
    scheme: "Family",
    harmonics: int,
    components: int,
    force: bool,
) -> None:
    """Fit a walker space, and save it."""
    from infocap_core.walkers import WalkerSpace, save_space

    _check_output(output, force)
    trials = _read(walks)
    space = WalkerSpace.fit(trials, scheme, harmonics, components)
    save_space(space, output)
    _print_trials(trials)
    click.echo(
        f"Wrote {output}: {scheme}PC with {space.components} components, from {len(trials)} walks "
        f"of {len(space.subjects)} subjects."
    )


@walkers.command()
@click.argument("walks", type=_WALKS, nargs=-1, required=True)
@click.option("--plot", type=FILE, help="Draw the error curves to this .png, .svg or .pdf file.")
@_force_option
@json_option
def compare(walks: Sequence[Path], plot: Path | None, force: bool, as_json: bool) -> None:
    """Compare the efficiency of cmPC and etsPC, leaving out one subject at a time."""
    from infocap_core.walkers import efficiency

    if plot:
        from infocap_core.walkers.plots import efficiency_figure

        _check_output(plot, force, ".png", ".svg", ".pdf")
    trials = _read(walks)
    results = efficiency.compare(trials)
    if as_json:
        click.echo(json.dumps({family: result.to_dict() for family, result in results.items()}))
    else:
        _print_trials(trials)
        rows = (
            (f"{family}PC", str(count), f"{fourier:.1%}", f"{curve[-1]:.1%}", f"{area:.2f}")
            for family, e in results.items()
            for count, fourier, curve, area in zip(
                e.harmonics, e.fourier, e.overall, e.area(e.overall), strict=True
            )
        )
        _print_table(["Scheme", "Harmonics", "Fourier error", "All components", "Area"], *rows)
        family, best = min(results.items(), key=lambda pair: pair[1].area(pair[1].overall).min())
        click.echo(f"The most efficient is {family}PC with {best.best_harmonics} harmonics.")
    if plot:
        efficiency_figure(results).savefig(plot, dpi=120)


@walkers.command()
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
@_force_option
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
    _check_output(output, force, ".gif", ".png")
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


@walkers.command()
@click.argument("space_file", metavar="SPACE", type=FILE)
@click.argument("walks", type=_WALKS, nargs=-1)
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
        for trial in _read(walks):
            ranking = space.identify(trial.walk)
            name = ranking[0][0] if ranking[0][1] <= max_angle else None
            records.append({"file": str(trial.path), "subject": name, "angles_deg": dict(ranking)})
            nearest = ", ".join(f"{who} ({angle:.0f})" for who, angle in ranking[:3])
            rows.append([str(trial.path), name or "(other)", nearest])
    if as_json:
        click.echo(json.dumps(records))
    else:
        _print_table(headings, *rows)


def _read(paths: Sequence[Path]) -> list["Trial"]:
    from infocap_core.walkers import read_walks

    return read_walks(
        paths, lambda error: click.echo(f"Left out ({error.code}): {error}", err=True)
    )


def _position(space: "WalkerSpace", subject: str | None, walk: Path | None) -> FloatArray:
    if walk:
        return np.asarray(np.mean([space.position(trial.walk) for trial in _read([walk])], axis=0))
    if subject not in space.positions:
        raise InfocapError("invalid_option", f"{subject!r} is not one of {list(space.positions)}.")
    return space.positions[subject]


def _check_output(path: Path, force: bool, *suffixes: str) -> None:
    if suffixes and path.suffix.lower() not in suffixes:
        raise click.UsageError(f"{path}: end its name with {' or '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise click.UsageError(f"The folder {path.parent} does not exist.")
    if path.exists() and not force:
        raise click.UsageError(f"{path} exists. Choose another name, or add --force.")


def _print_trials(trials: Sequence["Trial"]) -> None:
    rows = (
        (t.path.name, t.subject, f"{t.frames.start}-{t.frames.stop}", f"{t.walk.period_s:.2f}")
        for t in trials
    )
    _print_table(["Walk", "Subject", "Frames", "Period, s"], *rows)


def _print_table(headings: Sequence[str], *rows: Sequence[str]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(table)
