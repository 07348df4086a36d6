import numpy as np
import pytest

from benchmarks.measuring import DATA
from benchmarks.warps import TRANSFORMS, repeat, smooth_movement
from infocap_core import throughput
from infocap_core.information.paths import find_path
from infocap_core.motion import read_motion


@pytest.mark.parametrize("transform", TRANSFORMS)
@pytest.mark.parametrize("shape", [(200, 3), (900, 30), (4000, 6)])
def test_ctw_comes_within_a_frame_of_a_known_warp(shape, transform):
    pair = repeat(smooth_movement(*shape, 7), 7, drift=0.05, jitter=0.02, transform=transform)
    assert pair.error_frames(find_path(pair.a, pair.b, "ctw")) < 0.7


@pytest.mark.parametrize("shape", [(200, 60), (1500, 111)])
def test_a_map_of_many_features_does_not_explain_the_warp_away(shape):
    pair = repeat(smooth_movement(*shape, 8), 8, drift=0.5)
    free, plain = (pair.error_frames(find_path(pair.a, pair.b, m)) for m in ("ctw", "dtw"))
    assert free < 1.2 * plain


@pytest.mark.parametrize("method", ["ctw", "dtw"])
@pytest.mark.parametrize("seed", range(12))
def test_a_path_joins_both_ends_in_single_steps_and_serves_both_directions(seed, method):
    rng = np.random.default_rng(seed)
    width, lengths = rng.integers(1, 6), rng.choice([8, 9, 70, 500, 5000], 2)
    a, b = (
        rng.normal(size=(n, width)).cumsum(axis=0) * 10.0 ** rng.integers(-9, 9) for n in lengths
    )
    path = find_path(a, b, method)
    assert path[[0, -1]].tolist() == [[0, 0], (lengths - 1).tolist()]
    assert {*map(tuple, np.diff(path, axis=0))} <= {(0, 1), (1, 0), (1, 1)}
    assert np.array_equal(find_path(b, a, method), path[:, ::-1])


@pytest.mark.public_data
@pytest.mark.parametrize("takes", [("05_14", "05_15"), ("05_18", "05_19"), ("49_06", "49_07")])
def test_ctw_finds_real_repeats_that_start_at_other_times(takes):
    a, b = (read_motion(DATA / "mocap" / "cmu" / f"{take}.amc") for take in takes)
    assert throughput(a, b).bps > 5 * throughput(a, b, alignment="none").bps
