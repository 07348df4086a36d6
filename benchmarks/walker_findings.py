"""The walkers' findings, on CMU's walks: `python -m benchmarks.walker_findings`."""

import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from benchmarks.measuring import DATA, heading, row
from infocap_core.space import perception
from infocap_core.space.perception import MAX_ANGLE_DEG
from infocap_core.walkers import WalkerSpace, compare, point_lights, read_walks
from infocap_core.walkers.population import Trial, by_subject
from infocap_core.walkers.schemes import FAMILIES

WALKS = DATA / "mocap" / "walks"


def efficiency(sets: dict[str, list[Trial]]) -> None:
    heading("Walks", "Scheme", "Best harmonics", "Fourier error", "Error at 10", "Area", "PCA area")
    for name, trials in sets.items():
        for family, result in compare(trials).items():
            two = result.harmonics.index(2)
            at_ten = np.interp(10, result.components, result.overall[two])
            areas = (f"{result.area(e)[two]:.2f}" for e in (result.overall, result.decomposition))
            errors = f"{result.fourier[two]:.1%}", f"{at_ten:.1%}"
            row(name, f"{family}PC", result.best_harmonics, *errors, *areas)


def stretches(found: Sequence[Trial], listed: Sequence[Trial]) -> None:
    windows = {trial.path: trial for trial in listed}
    pairs = [(trial, windows[trial.path]) for trial in found]
    covered = [len({*a.frames} & {*b.frames}) / len(b.frames) > 0.5 for a, b in pairs]
    changes = [abs(a.walk.period_s / b.walk.period_s - 1) for a, b in pairs]
    heading("Walks", "Stretch covers most of the listed window", "Period differs: median", "Most")
    row(len(pairs), sum(covered), f"{np.median(changes):.1%}", f"{max(changes):.1%}")


def identification(trials: Sequence[Trial]) -> None:
    repeats = [trial for own in by_subject(trials).values() if len(own) > 1 for trial in own]
    heading("Scheme", "Own subject nearest", "Named rightly", "Named wrongly", "Strangers named")
    for family in FAMILIES:
        nearest = right = wrong = strangers = 0
        for trial in repeats:
            others = [other for other in trials if other is not trial]
            name, angle = WalkerSpace.fit(others, family).identify(trial.walk)[0]
            nearest += name == trial.subject
            right += name == trial.subject and angle <= MAX_ANGLE_DEG
            wrong += name != trial.subject and angle <= MAX_ANGLE_DEG
        for trial in trials:
            space = WalkerSpace.fit([t for t in trials if t.subject != trial.subject], family)
            strangers += space.identify(trial.walk)[0][1] <= MAX_ANGLE_DEG
        counts = (f"{count} of {len(repeats)}" for count in (nearest, right, wrong))
        row(f"{family}PC", *counts, f"{strangers} of {len(trials)}")


def extrapolation(trials: Sequence[Trial]) -> None:
    misses_mm = []
    for trial in trials:
        space = WalkerSpace.fit([other for other in trials if other.subject != trial.subject])
        true = trial.walk.walker()
        guesses = space.extrapolate(point_lights(true)), space.walker(np.zeros(1))
        cycle = np.arange(20) / 20
        misses_mm.append([1000 * (g.markers(cycle) - true.markers(cycle)) for g in guesses])
    heading("Extrapolated markers, RMS mm", "The mean walker's")
    row(*np.sqrt(np.square(misses_mm).sum(axis=-1).mean(axis=(0, 2, 3, 4))))


def observer(trials: Sequence[Trial]) -> None:
    """Chapters 4 and 5: JNDs, then four familiar walkers and four strangers, 12 times over."""
    rng, typical = np.random.default_rng(0), np.median([t.walk.period_s for t in trials])
    pace = [replace(t, labels={"slow": str(t.walk.period_s > typical)}) for t in trials]
    space = WalkerSpace.fit(pace)
    axis, spread = space.axis("slow", "True"), np.std(list(space.positions.values()), axis=0)
    heading("Noise, deviations", "Right at the JND", *(f"Level {n:g}" for n in perception.LEVELS))
    for noise in (0.5, 1.0):
        viewer, right, accuracy = perception.Observer(noise * spread, rng), [], []
        for _ in range(12):
            jnds = perception.measure_jnds(
                viewer.tells_apart, 3 * viewer.noise, viewer.noise / 2, rng
            )
            right.append(ndtr(jnds / 2 / viewer.noise))
            drawn = np.vstack([space.random(4, rng, side * axis) for side in (1, -1)])
            walkers = perception.equally_distinctive(drawn, jnds)
            accuracy.append(viewer.accuracy(walkers[::2], walkers[1::2], max_angle_deg=45))
        row(noise, *(f"{share:.0%}" for share in (np.mean(right), *np.mean(accuracy, axis=0))))


def main() -> None:
    if not WALKS.is_dir():
        sys.exit(f"This needs CMU's walks, and index.csv, in {WALKS}.")
    found, listed = read_walks([WALKS]), read_walks([WALKS / "index.csv"])
    amc = [trial for trial in found if trial.path.suffix == ".amc"]
    leaky = [replace(trial, subject=trial.path.name) for trial in found]
    efficiency({"All": found, "Listed windows": listed, "AMC only": amc, "Leaking": leaky})
    stretches(found, listed)
    identification(found)
    extrapolation(found)
    observer(found)


if __name__ == "__main__":
    main()
