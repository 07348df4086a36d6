from dataclasses import replace

import numpy as np
import pytest

from benchmarks.measuring import DATA
from infocap_core.space.norm import NormSpace
from infocap_core.walkers import compare, read_walks
from infocap_core.walkers.efficiency import MAX_SUBJECTS
from infocap_core.walkers.preparation import centred
from infocap_core.walkers.schemes import FAMILIES, RESOLUTION, Walk
from tests.support.gestures import refusal
from tests.support.walks import crowd, trial_of


def by_the_book(trials, family, harmonics, components):
    """Equations 21 and 22, with a fresh space for each walker."""
    walks = []
    for walk in (trial.walk for trial in trials):
        frames = walk.cycle_frames
        walks.append(centred(Walk(walk.markers[:frames], walk.fps, frames / walk.fps)).rigid())
    walkers, squares = [walk.walker(family, harmonics) for walk in walks], []
    for walk, walker in zip(walks, walkers, strict=True):
        others = np.array([other.vector for other in walkers if other is not walker])
        space = NormSpace.fit(others, resolution=RESOLUTION)
        vector = space.reconstruct(space.project(walker.vector)[:components])
        usual = {
            unit: others[:, walker.units == unit].var(axis=0).mean() for unit in {*walker.units}
        }
        cycles = walker.start_cycles + walk.times_s / walk.period_s
        rebuilt = replace(walker, vector=vector).markers(cycles)
        squares.append(
            [
                np.mean((vector - walker.vector) ** 2 / [usual[unit] for unit in walker.units]),
                np.mean((rebuilt - walk.markers) ** 2) / walk.markers.var(axis=0).mean(),
            ]
        )
    return np.sqrt(np.mean(squares, axis=0))


@pytest.mark.parametrize("family", FAMILIES)
def test_the_errors_are_those_of_a_fresh_space_for_each_walker(family):
    result = compare(crowd(7))[family]
    for harmonics, components in ((1, 0), (2, 3), (8, 5)):
        at = result.harmonics.index(harmonics), components
        expected = by_the_book(crowd(7), family, harmonics, components)
        assert [result.decomposition[at], result.overall[at]] == pytest.approx(expected)
    assert result.area(result.overall) == pytest.approx(result.overall.sum(axis=1))
    assert (np.diff(result.fourier) < 0).all()


def test_a_subjects_other_walks_do_not_leak_into_the_space():
    once, twice = compare(crowd(6))["cm"], compare([*crowd(6), trial_of(0), trial_of(0)])["cm"]
    assert twice.overall == pytest.approx(once.overall)
    leaky = compare([*crowd(6), *(replace(t, subject=f"{t.subject} again") for t in crowd(6))])[
        "cm"
    ]
    assert leaky.overall[:, -1] == pytest.approx(leaky.fourier)


def test_slow_cameras_limit_the_harmonics():
    assert compare(crowd(4, fps=25))["ets"].harmonics == [1, 2, 3, 4, 8, 12]


def test_too_many_subjects_are_refused():
    trials = [replace(trial_of(0), subject=str(number)) for number in range(MAX_SUBJECTS + 1)]
    assert refusal(compare, trials).code == "too_many_walks"


@pytest.mark.public_data
def test_on_real_walks_cm_with_two_harmonics_is_the_most_efficient():
    cm, ets = compare(read_walks([DATA / "mocap" / "walks"])).values()
    assert (cm.best_harmonics, ets.best_harmonics) == (2, 4)  # as docs/research/walkers.md says
    assert cm.area(cm.overall).min() < ets.area(ets.overall).min()
