"""Distance along a path, free of its timing and its jitter."""

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.kernel import kernel


@kernel
def steady_arc_length(path: FloatArray, slack: float) -> tuple[FloatArray, FloatArray]:
    """A (frames, axes) path without its jitter, and the distance along that, which always rises.

    The steady path is that of a follower, which moves only when the pen is over `slack` away.
    """
    follower, travelled = path.copy(), np.zeros(len(path))
    for i in range(1, len(path)):
        squares = 0.0
        for k in range(path.shape[1]):
            squares += (path[i, k] - follower[i - 1, k]) ** 2
        gap = np.sqrt(squares) + 1e-12
        step = max(gap - slack, 1e-6 * slack)
        for k in range(path.shape[1]):
            follower[i, k] = follower[i - 1, k] + (path[i, k] - follower[i - 1, k]) * step / gap
        travelled[i] = travelled[i - 1] + step
    return follower, travelled


@kernel
def evenly_along(rows: FloatArray, travelled: FloatArray, points: int) -> FloatArray:
    """(points, columns): the rows at even steps of `travelled`, from its start to its end."""
    even, i = np.empty((points, rows.shape[1])), 0
    for n in range(points):
        wanted = n * travelled[-1] / (points - 1)
        while i < len(rows) - 2 and travelled[i + 1] < wanted:
            i += 1
        done = (wanted - travelled[i]) / (travelled[i + 1] - travelled[i])
        for k in range(rows.shape[1]):
            even[n, k] = rows[i, k] + done * (rows[i + 1, k] - rows[i, k])
    return even
