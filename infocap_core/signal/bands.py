"""The channels on which movements are compared, free of place and size.

Bands are (channels, frames), each with zero mean and unit power. Each finger gives, in order:

- vectors: position, velocity, acceleration, direction, jerk, the acceleration's direction, the
  departure from the outline, and the outline's own velocity and direction;
- scalars: root speed, the outline's root speed, root acceleration, root turning, and two that
  give the line of travel whichever way it is travelled.

A hand then gives the offset from its drawing point to the rest of it, and how that changes.
The bands overlap on purpose:
what is left of each once the others are known is the fine detail that a forger misses.
"""

import numpy as np

from infocap_core.arrays import Float32Array, FloatArray
from infocap_core.kernel import kernel
from infocap_core.signal.filters import derivative, smooth

_VECTORS, _SCALARS = 9, 6
# The constants were swept on the development corpora, where half or twice each measured alike.
# In frames: what blurs a gesture's strokes into its outline.
_OUTLINE_SMOOTHING = 7.0
# A direction fades out below this share of the vector's mean length, where it is mostly noise.
_DIRECTION_FLOOR = 0.25


@kernel
def channel_count(axes: int, fingers: int, points: int) -> int:
    return fingers * (_VECTORS * axes + _SCALARS) + (2 * axes if points > fingers else 0)


@kernel
def bands(
    positions: FloatArray, fingers: int, turn: FloatArray, weights: Float32Array
) -> Float32Array:
    """Of (frames, points, axes) positions, once turned. `weights` are the frames' shares."""
    frames, points, axes = positions.shape
    own = channel_count(axes, 1, 1)
    result = np.empty((channel_count(axes, fingers, points), frames), np.float32)
    mix = np.zeros(points)
    for finger in range(fingers):
        mix[:], mix[finger] = 0, 1
        _finger_bands(_turned(positions, mix, turn), weights, result[finger * own :])
    if points > fingers:
        mix[:], mix[0] = 1 / (points - 1), -1
        posture = _rows(_turned(positions, mix, turn))
        _put(result[fingers * own :], posture, weights)
        _put(result[fingers * own + axes :], _slope(posture), weights)
    return result


@kernel
def _turned(positions: FloatArray, mix: FloatArray, turn: FloatArray) -> FloatArray:
    """(frames, axes): the points summed with the weights of `mix`, turned, and from their start."""
    axes = len(turn)
    path = np.zeros((len(positions), axes))
    for point in range(len(mix)):
        if mix[point]:
            for p in range(axes):
                for q in range(axes):
                    weight, start = mix[point] * turn[p, q], positions[0, point, q]
                    for i in range(len(positions)):
                        path[i, p] += weight * (positions[i, point, q] - start)
    return path


@kernel
def _finger_bands(path: FloatArray, weights: Float32Array, into: Float32Array) -> None:
    _even_out(path, weights)
    position, local = _rows(path), _rows(smooth(path, _OUTLINE_SMOOTHING))
    velocity, outline = _slope(position), _slope(local)
    acceleration = _slope(velocity)
    jerk = _slope(_slope(_slope(_rows(smooth(path, 1.0)))))
    direction, root_speed = _polar(velocity, weights)
    outline_direction, outline_root_speed = _polar(outline, weights)
    push, root_push = _polar(acceleration, weights)
    swing, frames = _slope(direction), len(path)
    turning, line = np.empty((1, frames), np.float32), np.empty((2, frames), np.float32)
    for i in range(frames):
        x, y = direction[0, i], direction[1, i]
        turn = x * swing[1, i] - y * swing[0, i]
        # The root keeps a few sharp corners from drowning every gentle curve.
        turning[0, i] = turn / np.sqrt(abs(turn) + np.float32(1e-3))
        line[0, i], line[1, i] = x * x - y * y, np.float32(2) * x * y
    for k in range(len(local)):
        for i in range(frames):
            local[k, i] = position[k, i] - local[k, i]
    vectors = position, velocity, acceleration, direction, jerk, push, local, outline
    first = 0
    for band in (
        *vectors,
        outline_direction,
        root_speed,
        outline_root_speed,
        root_push,
        turning,
        line,
    ):
        _put(into[first:], band, weights)
        first += len(band)


@kernel
def _even_out(path: FloatArray, weights: Float32Array) -> None:
    """Bring the speed to 1, and the axes halfway to equal speeds, in place.

    Halfway forgives much of a change of proportions. All the way loses what they say of the owner.
    """
    velocity, axes = derivative(path), path.shape[1]
    powers = np.full(axes, 1e-24)
    for k in range(axes):
        for i in range(len(path)):
            powers[k] += weights[i] * velocity[i, k] ** 2
    mean = powers.sum() / axes
    for k in range(axes):
        scale = (mean * (powers[k] + 0.02 * mean)) ** -0.25  # The floor spares an idle axis.
        for i in range(len(path)):
            path[i, k] *= scale


@kernel
def _rows(frames: FloatArray) -> Float32Array:
    rows = np.empty((frames.shape[1], len(frames)), np.float32)
    for k in range(len(rows)):
        for i in range(len(frames)):
            rows[k, i] = frames[i, k]
    return rows


@kernel
def _slope(rows: Float32Array) -> Float32Array:
    """`derivative` for frames that lie along rows, where the loop runs on vector instructions."""
    change, last = np.empty_like(rows), rows.shape[1] - 1
    for k in range(len(rows)):
        for i in range(last - 1):
            change[k, i + 1] = (rows[k, i + 2] - rows[k, i]) * np.float32(0.5)
        change[k, 0], change[k, last] = rows[k, 1] - rows[k, 0], rows[k, last] - rows[k, last - 1]
    return change


@kernel
def _polar(vectors: Float32Array, weights: Float32Array) -> tuple[Float32Array, Float32Array]:
    """The vectors' directions, and the roots of their lengths."""
    axes, frames = vectors.shape
    lengths, directions = np.zeros((1, frames), np.float32), np.empty_like(vectors)
    for k in range(axes):
        for i in range(frames):
            lengths[0, i] += vectors[k, i] * vectors[k, i]
    floor = np.float32(1e-6)
    for i in range(frames):
        lengths[0, i] = np.sqrt(lengths[0, i])
        floor += np.float32(_DIRECTION_FLOOR) * weights[i] * lengths[0, i]
    for k in range(axes):
        for i in range(frames):
            directions[k, i] = vectors[k, i] / (lengths[0, i] + floor)
    for i in range(frames):
        lengths[0, i] = np.sqrt(lengths[0, i])
    return directions, lengths


@kernel
def _put(into: Float32Array, band: Float32Array, weights: Float32Array) -> None:
    """Fill the first rows with the band, at zero mean and one scale for all its axes."""
    axes, frames = band.shape
    power = np.float32(1e-12)
    for k in range(axes):
        mean = np.float32(0)
        for i in range(frames):
            mean += weights[i] * band[k, i]
        for i in range(frames):
            into[k, i] = band[k, i] - mean
            power += weights[i] * into[k, i] * into[k, i]
    scale = np.float32(np.sqrt(axes / power))
    for k in range(axes):
        for i in range(frames):
            into[k, i] *= scale
