"""The alignments that published throughput can use."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from infocap_core.alignment.ctw import Search, ctw
from infocap_core.alignment.spatial import CanonicalProjection
from infocap_core.arrays import Float32Array, FloatArray, IntArray
from infocap_core.errors import InfocapError
from infocap_core.information.options import ALIGNMENTS, Method, check_choice
from infocap_core.information.sequences import bridged

_ROUNDS = 25
# Longer pairs run their rounds on averaged frames, which keeps time and memory near linear.
_EXHAUSTIVE_FRAMES = 700


def find_path(a: FloatArray, b: FloatArray, alignment: Method | ArrayLike) -> IntArray:
    """The (steps, 2) frame pairs that `alignment` names, or gives outright."""
    if not isinstance(alignment, str):
        return _checked(alignment, len(a), len(b))
    check_choice("alignment", alignment, ALIGNMENTS)
    if alignment == "none":
        return np.arange(min(len(a), len(b))).repeat(2).reshape(-1, 2)
    a, b = bridged(a), bridged(b)
    # One search serves both directions, whichever side is given first.
    if (len(a), np.ptp(a)) > (len(b), np.ptp(b)):
        return np.ascontiguousarray(_warp(b, a, alignment)[:, ::-1])
    return _warp(a, b, alignment)


def _warp(a: FloatArray, b: FloatArray, alignment: str) -> IntArray:
    coarseness = math.ceil(math.sqrt(len(a) * len(b)) / _EXHAUSTIVE_FRAMES)
    search = Search(
        rounds=_ROUNDS if alignment == "ctw" else 0,
        band_share=1.0,
        coarseness=coarseness,
        radius=min(8 * (coarseness - 1), 256),
        penalty=0.0,
        squared=True,
    )
    pair = _unit_free(a, b)
    projection = CanonicalProjection()
    path = ctw(*pair, projection, search).path
    if alignment == "dtw":
        return path
    # DTW's path is the published start, but under a strong transform it leads CTW astray.
    other = CanonicalProjection()
    other_path = ctw(*pair, other, replace(search, from_diagonal=True)).path
    return other_path if other.agreement > projection.agreement else path


def _unit_free(a: FloatArray, b: FloatArray) -> tuple[Float32Array, Float32Array]:
    """So that CCA's regularisation means the same in metres and in pixels."""
    pooled = np.vstack([a - a.mean(axis=0), b - b.mean(axis=0)])
    pooled /= np.abs(pooled).max()
    scaled = np.ascontiguousarray(pooled / pooled.std(), np.float32)
    return scaled[: len(a)], scaled[len(a) :]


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
