from functools import cache

import numpy as np
import pytest

from infocap_core.alignment.dtw import band, coarsen, corridor, dtw


def by_definition(a, b, window, penalty):
    @cache
    def cheapest(i, j):
        if i < 0 or not window[i, 0] <= j < window[i, 1]:
            return 0 if (i, j) == (-1, -1) else np.inf
        detour = min(cheapest(i - 1, j), cheapest(i, j - 1)) + penalty
        return distance(a[i], b[j]) + min(cheapest(i - 1, j - 1), detour)

    return cheapest(len(a) - 1, len(b) - 1)


def distance(x, y):
    return ((x - y).astype(float) ** 2).sum()


@pytest.mark.parametrize("seed", range(60))
def test_dtw_finds_the_cheapest_path_within_its_window(seed):
    rng = np.random.default_rng(seed)
    channels = rng.integers(1, 20)
    a, b = (rng.normal(size=(rng.integers(1, 40), channels)).astype(np.float32) for _ in "ab")
    penalty = rng.choice([0.0, 2.0])
    window = band(len(a), len(b), rng.choice([0.0, 0.2, 1.0]))
    if seed % 3 == 0:
        coarse = coarsen(a, 3), coarsen(b, 3)
        guide, _ = dtw(*coarse, band(len(coarse[0]), len(coarse[1]), 1.0), penalty)
        window = corridor(guide, 3, len(a), len(b), int(rng.integers(0, 3)))

    path, cost = dtw(a, b, window, penalty)

    assert cost == pytest.approx(by_definition(a, b, window, penalty), rel=1e-5)
    steps = [tuple(step) for step in np.diff(path, axis=0)]
    assert set(steps) <= {(0, 1), (1, 0), (1, 1)}
    assert path[[0, -1]].tolist() == [[0, 0], [len(a) - 1, len(b) - 1]]
    walked = sum(distance(a[i], b[j]) for i, j in path)
    assert cost == pytest.approx(walked + penalty * (len(steps) - steps.count((1, 1))), rel=1e-5)


def test_a_full_band_allows_every_cell():
    assert band(3, 50, 1.0).tolist() == [[0, 50]] * 3


def test_coarse_frames_are_means_and_the_last_may_be_short():
    frames = np.arange(5, dtype=np.float32)[:, np.newaxis]
    assert coarsen(frames, 2).ravel().tolist() == [0.5, 2.5, 4]
