"""Forward kinematics, over all frames at once."""

from collections.abc import Sequence

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.motion.model import Skeleton


def turned(axes: Sequence[str], radians: FloatArray) -> FloatArray:
    """(frames, 3, 3): the product of turns about `axes`, left to right, by (frames, axes)."""
    # Frames come last, so that each step is a few passes over contiguous rows.
    matrix = np.repeat(np.eye(3)[:, :, np.newaxis], len(radians), axis=2)
    for axis, angle in zip(axes, radians.T, strict=True):
        i, j = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
        cos, sin, first, second = np.cos(angle), np.sin(angle), matrix[:, i], matrix[:, j]
        matrix[:, i], matrix[:, j] = cos * first + sin * second, cos * second - sin * first
    return np.ascontiguousarray(matrix.transpose(2, 0, 1))


def posed(
    names: Sequence[str],
    parents: Sequence[int],
    tips: FloatArray,
    offsets: Sequence[FloatArray],
    turns: Sequence[FloatArray],
) -> Skeleton:
    """Chain the segments. In its parent's axes, each has an offset, (3,) or (frames, 3), and a
    turn, (frames, 3, 3)."""
    positions = np.empty((len(names), len(turns[0]), 3))
    rotations = np.empty((*positions.shape, 3))
    positions[0], rotations[0] = offsets[0], turns[0]
    for segment, parent in enumerate(parents[1:], 1):
        step = np.einsum("...ij,...j->...i", rotations[parent], offsets[segment])
        positions[segment] = positions[parent] + step
        np.matmul(rotations[parent], turns[segment], out=rotations[segment])
    return Skeleton(
        tuple(names), tuple(parents), tips, positions.swapaxes(0, 1), rotations.swapaxes(0, 1)
    )
