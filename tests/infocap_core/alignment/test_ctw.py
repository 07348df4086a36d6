import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from infocap_core.alignment.dtw import band, dtw
from infocap_core.alignment.rotation import limited_rotation
from infocap_core.information.paths import find_path


def warped_pair(seed, frames, features):
    """A movement, its warped copy, and the frame of the first that each of the copy's shows."""
    rng = np.random.default_rng(seed)
    a = gaussian_filter1d(rng.normal(size=(frames, features)), frames / 25, axis=0)
    along = np.linspace(0, 1, round(0.9 * frames))
    truth = (along + 0.05 * np.sin(2 * np.pi * along)) * (frames - 1)
    b = np.column_stack([np.interp(truth, np.arange(frames), column) for column in a.T])
    return a / a.std(), b / a.std(), truth


def error_share(path, truth):
    return np.abs(path[:, 0] - truth[path[:, 1]]).mean() / truth[-1]


@pytest.mark.parametrize("frames", [200, 2000])
@pytest.mark.parametrize("seed", range(6))
def test_ctw_recovers_a_known_warp_under_a_linear_transform_where_dtw_fails(seed, frames):
    a, b, truth = warped_pair(seed, frames, 3)
    b = b @ Rotation.from_euler("xz", [60, 110], degrees=True).as_matrix() * [2, 1, 0.5] + 7
    assert error_share(find_path(a, b, "ctw"), truth) < 0.01
    assert error_share(find_path(a, b, "dtw"), truth) > 0.03


def limited(a, b):
    """The path and the rotation, after a few rounds of each."""
    a, b, matrix = a.astype(np.float32), b.astype(np.float32), np.eye(a.shape[1])
    for _ in range(3):
        path, _ = dtw(a, (b @ matrix.T).astype(np.float32), band(len(a), len(b), 0.3), 0.01)
        matrix = limited_rotation(a, b, path, np.radians(15), ridge=0.0)
    return path, matrix


@pytest.mark.parametrize("axis", "xyz")
def test_the_limited_step_undoes_a_small_tilt(axis):
    a, b, truth = warped_pair(0, 200, 3)
    tilt = Rotation.from_euler(axis, 10, degrees=True).as_matrix()
    path, matrix = limited(a, b @ tilt.T)
    assert np.abs(matrix @ tilt - np.eye(3)).max() < 0.03
    assert error_share(path, truth) < 0.01


@pytest.mark.parametrize("transform", [[[-1, 0], [0, 1]], [[0, 1], [-1, 0]], [[-1, 0], [0, -1]]])
def test_the_limited_step_never_mirrors_or_turns_far(transform):
    a, b, _ = warped_pair(0, 200, 2)
    _, matrix = limited(a, b @ transform)
    assert np.linalg.det(matrix) == pytest.approx(1)
    assert matrix[0, 0] >= np.cos(np.radians(15)) - 1e-9
