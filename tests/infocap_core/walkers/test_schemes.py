from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from infocap_core.space.fourier import delayed
from infocap_core.walkers import WalkerSpace
from infocap_core.walkers.body import ANKLES, ORIGIN, PARENTS
from infocap_core.walkers.schemes import FAMILIES, Walk
from infocap_core.walkers.segments import to_markers
from infocap_core.walkers.stretch import walking_stretch
from tests.support.gestures import refusal
from tests.support.walks import crowd, trial_of


def same(a, b, within=1e-6):
    return a.shape == b.shape and np.abs(a - b).max() < within


def test_rigid_markers_go_to_segments_and_back():
    walk = trial_of(1).walk
    poses, offsets = walk.segments()
    assert same(to_markers(poses, offsets), walk.markers)
    assert np.abs(poses[: walk.whole_cycles, :, :3].mean(axis=0)).max() < 0.02
    assert np.ptp(poses[:, ANKLES, 3:], axis=0).max() < 1e-6


def test_markers_that_wobble_are_made_rigid_once():
    walk = trial_of(1).walk
    wobble = np.random.default_rng(0).normal(0, 0.002, walk.markers.shape)
    rigid = replace(walk, markers=walk.markers + wobble).rigid()
    assert not same(rigid.markers, walk.markers + wobble, 1e-3)
    assert same(rigid.rigid().markers, rigid.markers)


def test_any_poses_place_markers_as_equations_17_and_18_do():
    rng = np.random.default_rng(0)
    poses, offsets = rng.uniform(-3, 3, (4, 15, 6)), rng.normal(size=(15, 2, 3))
    for pose, markers in zip(poses, to_markers(poses, offsets), strict=True):
        for segment in range(15):
            points, up = np.vstack([np.zeros(3), offsets[segment]]), segment
            while up >= 0:
                points = Rotation.from_euler("xyz", pose[up, :3]).inv().apply(points) + pose[up, 3:]
                up = PARENTS[up]
            assert same(markers[segment], points)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("frames", [64, 65])
def test_every_harmonic_of_one_cycle_loses_nothing(family, frames):
    cycle = Walk(trial_of(2).walk.markers[:frames], 60, frames / 60)
    walker = cycle.walker(family, frames // 2)
    assert same(walker.walk(frames, 60).markers, cycle.markers)
    assert same(walker.vector[:500], cycle.walker(family, 3).vector[:500])
    assert refusal(cycle.walker, family, frames // 2 + 1).code == "invalid_option"


@pytest.mark.parametrize("family", FAMILIES)
def test_every_component_loses_nothing(family):
    trials = crowd(8)
    space = WalkerSpace.fit(trials, family)
    for trial in trials:
        walker = space.walker(space.position(trial.walk))
        assert same(walker.vector, trial.walk.walker(family).vector)
    position = np.random.default_rng(0).normal(size=7)
    assert same(space.norm_space.project(space.walker(position).vector), position)


@pytest.mark.parametrize("start", [0.1, 0.45, 0.8])
@pytest.mark.parametrize("fps", [50, 120])
def test_a_walker_of_known_harmonics_is_recovered_from_any_phase(start, fps):
    known = trial_of(3).walk.walker("cm", 3)
    walk = replace(known, start_cycles=start).walk(round(2.7 * fps), fps)
    assert same(walk.walker("cm", 3).vector, known.vector)
    assert walk.walker("cm", 3).start_cycles % 1 == pytest.approx(start)
    _, period_s = walking_stretch(walk.markers[:, :, ORIGIN], fps)
    assert same(replace(walk, period_s=period_s).walker("cm", 3).vector, known.vector, 1e-4)


def test_known_harmonics_of_angles_are_recovered_through_markers():
    known = trial_of(3).walk.walker("ets", 1)
    angles = known.coefficients.reshape(3, 15, 6)[..., :3]
    angles[0] = angles[..., 0] = angles[..., 2] = 0  # swings about y, which are centred already
    again = known.converted("ets", 1)
    realigned = 2 * np.pi * (known.start_cycles - again.start_cycles)
    assert same(delayed(again.coefficients, realigned), known.coefficients)


def test_with_enough_harmonics_the_families_convert_into_each_other():
    walker = trial_of(3).walk.walker("ets", 2)
    twice = walker.converted("cm", 20).converted("ets", 20)
    assert same(twice.walk(90, 60).markers, walker.walk(90, 60).markers)


@pytest.mark.parametrize("family", FAMILIES)
def test_at_time_zero_the_left_foot_is_forward(family):
    for trial in crowd(4):
        left, right = trial.walk.walker(family, 1).markers(np.arange(100) / 100)[:, ANKLES, 0, 0].T
        assert (left - right).argmax() in (98, 99, 0, 1, 2)
