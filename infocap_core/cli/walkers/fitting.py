"""The commands that take a population of walks."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from infocap_core.cli.options import FILE, json_option
from infocap_core.cli.outputs import check_output, force_option, write_missing
from infocap_core.printing import print_table, printable

if TYPE_CHECKING:
    from infocap_core.walkers.population import Trial
    from infocap_core.walkers.schemes import Family

WALKS = click.Path(path_type=Path)
_EXAMPLE_PEOPLE = 12


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def examples(folder: Path) -> None:
    """Write made-up people's walks, and a list that labels them."""
    from infocap_core.walkers.synthesis import Person

    people = {f"p{seed:02}": Person(seed) for seed in range(1, _EXAMPLE_PEOPLE + 1)}
    texts = {f"people/{name}_1.bvh": person.bvh() for name, person in people.items()}
    builds = ["broad" if person.broad else "slight" for person in people.values()]
    texts["people.csv"] = "\n".join(["file,build", *map(",".join, zip(texts, builds, strict=True))])
    texts["unknown.bvh"] = people["p03"].bvh(take=1, rest_s=2)
    write_missing(folder, texts)


@click.command()
@click.argument("walks", type=WALKS, nargs=-1, required=True)
@click.option("--output", "-o", type=FILE, default="walkers.json", help="Where to save the space.")
@click.option(
    "--scheme",
    type=click.Choice(["cm", "ets"]),
    default="cm",
    help="Markers' coordinates, or segments' angles and translations.",
)
@click.option("--harmonics", type=click.IntRange(1, 20), default=2, help="How many to keep.")
@click.option("--components", type=click.IntRange(1), default=10, help="The most to keep.")
@force_option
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

    check_output(output, force)
    trials = _read_population(walks)
    space = WalkerSpace.fit(trials, scheme, harmonics, components)
    save_space(space, output)
    _print_trials(trials)
    click.echo(
        f"Wrote {output}: {scheme}PC with {space.components} components, from {len(trials)} walks "
        f"of {len(space.subjects)} subjects."
    )


@click.command()
@click.argument("walks", type=WALKS, nargs=-1, required=True)
@click.option("--plot", type=FILE, help="Draw the error curves to this .png, .svg or .pdf file.")
@force_option
@json_option
def compare(walks: Sequence[Path], plot: Path | None, force: bool, as_json: bool) -> None:
    """Compare the efficiency of cmPC and etsPC, leaving out one subject at a time."""
    from infocap_core.walkers import efficiency

    if plot:
        from infocap_core.walkers.plots import efficiency_figure

        check_output(plot, force, ".png", ".svg", ".pdf")
    trials = _read_population(walks)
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
        print_table(["Scheme", "Harmonics", "Fourier error", "All components", "Area"], rows)
        family, best = min(results.items(), key=lambda pair: pair[1].area(pair[1].overall).min())
        click.echo(f"The most efficient is {family}PC with {best.best_harmonics} harmonics.")
    if plot:
        efficiency_figure(results).savefig(plot, dpi=120)


def read_trials(paths: Sequence[Path]) -> list["Trial"]:
    from infocap_core.walkers import read_walks

    return read_walks(
        paths,
        lambda error: click.echo(f"Left out ({error.code}): {printable(str(error))}", err=True),
    )


def _read_population(paths: Sequence[Path]) -> list["Trial"]:
    from infocap_core.walkers.subjects import on_one_skeleton

    trials = read_trials(paths)
    for names in on_one_skeleton([t.subject for t in trials], [t.walk for t in trials]):
        click.echo(
            f"{printable(', '.join(names))} share one skeleton, and count as different people. "
            "If they are one person, give their walks one `subject` in a CSV list.",
            err=True,
        )
    return trials


def _print_trials(trials: Sequence["Trial"]) -> None:
    rows = (
        (t.path.name, t.subject, f"{t.frames.start}-{t.frames.stop}", f"{t.walk.period_s:.2f}")
        for t in trials
    )
    print_table(["Walk", "Subject", "Frames", "Period, s"], rows)
