"""Canonical time warping (Zhou and De la Torre 2009; Modig 2016, section 4.1.3)."""

import numpy as np

from infocap_core.alignment.dtw import band, dtw
from infocap_core.alignment.spatial import CanonicalProjection
from infocap_core.arrays import Float32Array, IntArray


def ctw(
    a: Float32Array, b: Float32Array, spatial: CanonicalProjection, rounds: int, from_diagonal: bool
) -> IntArray:
    """Alternate DTW with the spatial step until the path settles, or for `rounds` at most.

    The first round starts from DTW's path or, with `from_diagonal`, from an even stretch.
    """
    window = band(len(a), len(b), 1.0)
    path, _ = dtw(a, b, band(len(a), len(b), 0.0) if from_diagonal else window, 0.0)
    for _ in range(rounds):
        spatial.fit(a, b, path)
        earlier, (path, _) = path, dtw(*spatial.apply(a, b), window, 0.0)
        if np.array_equal(path, earlier):
            break
    return path
