"""The alignments that published throughput can use."""

import math
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike

from infocap_core.alignment.ctw import ctw
from infocap_core.alignment.dtw import band, coarsen, corridor, dtw
from infocap_core.alignment.spatial import CanonicalProjection
from infocap_core.arrays import Float32Array, FloatArray, IntArray
from infocap_core.errors import InfocapError
from infocap_core.information.options import ALIGNMENTS, Method, check_choice
from infocap_core.information.sequences import bridged

_ROUGH_ROUNDS = 8
# Frames are averaged down to few while that is mild, and to the most whatever it takes.
_FEW_FRAMES, _MILD_FACTOR, _MOST_FRAMES = 400, 8, 2000
# CCA's ridges: for nearly a rotation, and for nearly any linear map.
_STIFF, _FREE = 2.0, 0.003
_FINE_ROUNDS, _FINE_RADIUS = 3, 32
# A step that holds one side still must gain more than noise alone would.
_DETOUR_NOISES = 3.0


def find_path(a: FloatArray, b: FloatArray, alignment: Method | ArrayLike) -> IntArray:
    """The (steps, 2) frame pairs that `alignment` names, or gives outright."""
    if not isinstance(alignment, str):
        return _checked(alignment, len(a), len(b))
    check_choice("alignment", alignment, ALIGNMENTS)
    if alignment == "none":
        return np.arange(min(len(a), len(b))).repeat(2).reshape(-1, 2)
    a, b, warp = bridged(a), bridged(b), _dtw_path if alignment == "dtw" else _ctw_path
    # One search serves both directions, whichever side is given first.
    if (len(a), np.ptp(a)) > (len(b), np.ptp(b)):
        return np.ascontiguousarray(warp(b, a)[:, ::-1])
    return warp(a, b)


def _dtw_path(a: FloatArray, b: FloatArray) -> IntArray:
    x, y = _unit_free(a, b)
    factor = math.ceil(math.sqrt(len(x) * len(y)) / _MOST_FRAMES)
    coarse = coarsen(x, factor), coarsen(y, factor)
    path, _ = dtw(*coarse, band(len(coarse[0]), len(coarse[1]), 1.0), 0.0)
    return _near(path, x, y, factor, 8 * factor)


def _ctw_path(a: FloatArray, b: FloatArray) -> IntArray:
    """Sought among all paths under a stiff map, and then sharpened under a free one."""
    [x], [y] = _unit_free(a), _unit_free(b)
    frames = math.sqrt(len(x) * len(y))
    factor = math.ceil(max(min(frames / _FEW_FRAMES, _MILD_FACTOR), frames / _MOST_FRAMES))
    path, projection = _rough_ctw(coarsen(x, factor), coarsen(y, factor))
    path = _near(path, *projection.apply(x, y), factor, 8 * factor)
    projection = CanonicalProjection(_FREE, cautious=False)
    for _ in range(_FINE_ROUNDS):
        projection.fit(x, y, path)
        penalty = _DETOUR_NOISES * projection.noise
        path = _near(path, *projection.apply(x, y), 1, _FINE_RADIUS, penalty)
    return path


def _near(
    path: IntArray, x: Float32Array, y: Float32Array, factor: int, radius: int, penalty: float = 0.0
) -> IntArray:
    """DTW within `radius` frames of a path that was found on frames `factor` times as long."""
    return dtw(x, y, corridor(path, factor, len(x), len(y), radius), penalty)[0]


def _rough_ctw(x: Float32Array, y: Float32Array) -> tuple[IntArray, CanonicalProjection]:
    """DTW's path is the published start, but under a strong transform it leads CTW astray."""
    found = []
    for from_diagonal in (False, True):
        projection = CanonicalProjection(_STIFF, cautious=True)
        found.append((ctw(x, y, projection, _ROUGH_ROUNDS, from_diagonal), projection))
    return max(found, key=lambda each: each[1].agreement)


def _unit_free(*sides: FloatArray) -> list[Float32Array]:
    """Each about its own mean, and together at unit variance."""
    centred = [side - side.mean(axis=0) for side in sides]
    peak = max(np.ptp(side) for side in centred)  # Squares of tiny numbers would vanish.
    scale = peak * math.sqrt(fmean(np.square(side / peak).mean() for side in centred))
    return [np.ascontiguousarray(side / scale, np.float32) for side in centred]


def _checked(given: ArrayLike, frames_a: int, frames_b: int) -> IntArray:
    rule = (
        f"A path is (n, 2) whole 0-based frames, below {frames_a} and {frames_b}, "
        "that never go back."
    )
    try:
        path = np.asarray(given, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise InfocapError("invalid_path", rule) from None
    if not (
        path.shape[1:] == (2,)
        and ((path >= 0) & (path < (frames_a, frames_b)) & (path == path.round())).all()
        and (np.diff(path, axis=0) >= 0).all()
    ):
        raise InfocapError("invalid_path", rule)
    return path.astype(np.int64)
