"""Dynamic time warping inside a window (Modig 2016, section 4.1.2).

A window is (frames of a, 2): for each frame of a, the first frame of b that it may meet and the
one past the last. A path is (steps, 2) frame pairs, from both first frames to both last ones.
"""

import numpy as np

from infocap_core.arrays import Float32Array, IntArray
from infocap_core.kernel import kernel

_UNREACHABLE = np.float32(1e30)


@kernel
def dtw(
    a: Float32Array, b: Float32Array, window: IntArray, penalty: float
) -> tuple[IntArray, float]:
    """The cheapest path between two frames x channels arrays, and its cost.

    A step costs the squared distance between its frames, plus `penalty` when it advances only
    one of them. Time and memory follow the window's area.
    """
    detour = np.float32(penalty)
    row_starts = np.zeros(len(a) + 1, np.int64)
    for i in range(len(a)):
        row_starts[i + 1] = row_starts[i] + window[i, 1] - window[i, 0]
    totals = np.empty(row_starts[-1], np.float32)
    above = np.full(len(b), _UNREACHABLE)
    for i in range(len(a)):
        # Unsigned indices spare the inner loop its checks for negative ones.
        first, cell = np.uint64(window[i, 0]), np.uint64(row_starts[i])
        left = diagonal = _UNREACHABLE
        if i == 0:
            diagonal = np.float32(0)
        elif window[i, 0] > window[i - 1, 0]:
            diagonal = above[window[i, 0] - 1]
        for j in range(first, np.uint64(window[i, 1])):
            cost = np.float32(0)
            for k in range(a.shape[1]):
                cost += (a[i, k] - b[j, k]) * (a[i, k] - b[j, k])
            up = above[j]
            left = min(cost + min(diagonal, up + detour), left + (cost + detour))
            above[j] = totals[cell + j - first] = left
            diagonal = up
    return _walk_back(totals, row_starts, window, detour), float(totals[-1])


@kernel
def _walk_back(
    totals: Float32Array, row_starts: IntArray, window: IntArray, detour: np.float32
) -> IntArray:
    i, j = len(window) - 1, window[-1, 1] - 1
    path = np.zeros((i + j + 1, 2), np.int64)
    step = i + j
    while i > 0 or j > 0:
        path[step, 0], path[step, 1] = i, j
        step -= 1
        diagonal = up = left = np.float32(np.inf)
        if i > 0:
            cell_above = row_starts[i - 1] + j - window[i - 1, 0]
            if window[i - 1, 0] < j <= window[i - 1, 1]:
                diagonal = totals[cell_above - 1]
            if j < window[i - 1, 1]:
                up = totals[cell_above] + detour
        if j > window[i, 0]:
            left = totals[row_starts[i] + j - 1 - window[i, 0]] + detour
        if diagonal <= up and diagonal <= left:
            i, j = i - 1, j - 1
        elif up <= left:
            i -= 1
        else:
            j -= 1
    return path[step:]


@kernel
def band(rows: int, columns: int, share: float) -> IntArray:
    """The window within `share` of the length of b from the diagonal. 1 allows every path."""
    window = np.empty((rows, 2), np.int64)
    reach = int(share * columns) + 1
    for i in range(rows):
        window[i, 0] = max(0, i * columns // rows - reach)
        window[i, 1] = min(columns, (i + 1) * columns // rows + reach)
    return window


@kernel
def corridor(path: IntArray, factor: int, rows: int, columns: int, radius: int) -> IntArray:
    """The window within `radius` frames of a path found on frames `factor` times as long."""
    window = np.empty((rows, 2), np.int64)
    lowest = highest = 0
    for i in range(rows):
        while path[lowest, 0] < (i - radius) // factor:
            lowest += 1
        while highest + 1 < len(path) and path[highest + 1, 0] <= (i + radius) // factor:
            highest += 1
        window[i, 0] = max(0, path[lowest, 1] * factor - radius)
        window[i, 1] = min(columns, (path[highest, 1] + 1) * factor + radius)
    return window


@kernel
def coarsen(frames: Float32Array, factor: int) -> Float32Array:
    """The mean of each run of `factor` frames; the last run may be shorter."""
    coarse = np.zeros((-(-len(frames) // factor), frames.shape[1]), np.float32)
    for row in range(len(coarse)):
        first, end = row * factor, min(len(frames), (row + 1) * factor)
        weight = np.float32(1 / (end - first))
        for i in range(first, end):
            for k in range(frames.shape[1]):
                coarse[row, k] += weight * frames[i, k]
    return coarse


@kernel
def warp(b: Float32Array, path: IntArray) -> Float32Array:
    """For each frame of a, the mean of the frames of b that the path pairs with it."""
    warped, first = np.zeros((path[-1, 0] + 1, b.shape[1]), np.float32), 0
    for end in range(1, len(path) + 1):
        if end == len(path) or path[end, 0] != path[first, 0]:
            i, weight = np.uint64(path[first, 0]), np.float32(1 / (end - first))
            for j in range(np.uint64(path[first, 1]), np.uint64(path[end - 1, 1] + 1)):
                for k in range(b.shape[1]):
                    warped[i, k] += weight * b[j, k]
            first = end
    return warped
