"""A login's spatial step: CCA confined to a small rotation, which can never undo a mirror."""

import numpy as np

from infocap_core.arrays import Float32Array, FloatArray, IntArray
from infocap_core.kernel import kernel


@kernel
def limited_rotation(
    a: Float32Array, b: Float32Array, path: IntArray, limit_rad: float, ridge: float
) -> FloatArray:
    """The rotation of b's (frames, axes) vectors that best fits a's along the path.

    Each plane is turned in its turn, by at most `limit_rad`. `ridge`, a share of the vectors'
    power, holds the rotation back where the frames hardly fix it.
    """
    axes = a.shape[1]
    moments, rotation, power = np.zeros((axes, axes)), np.zeros((axes, axes)), 0.0
    for step in range(len(path)):
        i, j = path[step, 0], path[step, 1]
        for p in range(axes):
            power += (a[i, p] ** 2 + b[j, p] ** 2) / 2
            for q in range(axes):
                moments[p, q] += b[j, p] * a[i, q]
    for p in range(axes):
        rotation[p, p] = 1
        moments[p, p] += ridge * power
    so_far = np.zeros((axes, axes))
    for _ in range(1 if axes == 2 else 3):  # In space, each turn disturbs the other planes.
        for p in range(axes):
            for q in range(p + 1, axes):
                best = np.arctan2(moments[p, q] - moments[q, p], moments[p, p] + moments[q, q])
                angle = min(max(so_far[p, q] + best, -limit_rad), limit_rad) - so_far[p, q]
                so_far[p, q] += angle
                cos, sin = np.cos(angle), np.sin(angle)
                for turned in (moments, rotation):
                    for k in range(axes):
                        along, across = turned[p, k], turned[q, k]
                        turned[p, k] = cos * along - sin * across
                        turned[q, k] = sin * along + cos * across
    return rotation
