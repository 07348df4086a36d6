"""The channels on which movements are compared, free of place and size.

A frame holds, in order:

- the vectors, which turn with the gesture: every finger's position, then likewise velocity,
  acceleration and direction, then the offset of each other point of a hand;
- the scalars: every finger's root speed, then likewise turning and change of speed;
- the contact flag, and zeros up to a width that vector instructions like.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from infocap_core.arrays import Float32Array, FloatArray
from infocap_core.kernel import kernel
from infocap_core.signal.filters import derivative
from infocap_core.signal.movement import Movement

# Direction fades out below this share of the mean speed, where it is mostly noise.
_DIRECTION_FLOOR = 0.3
_POSTURE_GAIN = 2.0


@dataclass(frozen=True, slots=True)
class Layout:
    """Where each band lies in a frame. The contact flag follows the `channels`."""

    axes: int
    vectors: int
    channels: int

    @staticmethod
    def of(movement: Movement) -> "Layout":
        _, points, axes = movement.positions.shape
        return Layout.with_points(axes, movement.fingers, points - movement.fingers)

    @staticmethod
    @cache
    def with_points(axes: int, fingers: int, other_points: int) -> "Layout":
        vectors = 4 * fingers + other_points
        return Layout(axes, vectors, vectors * axes + 3 * fingers)


@kernel
def padded_width(columns: int) -> int:
    return (columns + 7) // 8 * 8


def bands(movement: Movement) -> Float32Array:
    """(frames, padded width): each band with zero mean and unit power."""
    layout, positions = Layout.of(movement), movement.positions
    frames = _drawing(
        movement.drawn, movement.contact, layout.axes, layout.vectors * layout.axes, layout.channels
    )
    if positions.shape[1] > movement.fingers:
        offsets = (positions[:, 1:] - positions[:, :1]).reshape(len(frames), -1)
        hand_size = np.linalg.norm(offsets) / np.sqrt(len(frames)) + 1e-9
        posture = offsets * (_POSTURE_GAIN / hand_size)
        frames[:, 4 * layout.axes : layout.vectors * layout.axes] = posture
    return frames


@kernel
def _drawing(
    drawn: FloatArray, contact: FloatArray, axes: int, first_scalar: int, channels: int
) -> Float32Array:
    count, columns = drawn.shape
    fingers = columns // axes
    velocity = derivative(drawn)
    speed = np.zeros((count, fingers))
    for i in range(count):
        for finger in range(fingers):
            for k in range(finger * axes, (finger + 1) * axes):
                speed[i, finger] += velocity[i, k] ** 2
            speed[i, finger] = np.sqrt(speed[i, finger])
    floor = _DIRECTION_FLOOR * speed.mean() + 1e-30
    direction = np.empty_like(velocity)
    for i in range(count):
        for finger in range(fingers):
            for k in range(finger * axes, (finger + 1) * axes):
                direction[i, k] = velocity[i, k] / (speed[i, finger] + floor)
    swing = derivative(direction)
    turning = np.empty_like(speed)
    for i in range(count):
        for finger in range(fingers):
            x, y = finger * axes, finger * axes + 1
            turn = direction[i, x] * swing[i, y] - direction[i, y] * swing[i, x]
            # The root keeps a few sharp corners from drowning every gentle curve.
            turning[i, finger] = turn / np.sqrt(abs(turn) + 1e-4)
    frames = np.zeros((count, padded_width(channels + 1)), np.float32)
    for i in range(count):
        frames[i, channels] = contact[i]
    _put(frames, 0, drawn, axes)
    _put(frames, columns, velocity, axes)
    _put(frames, 2 * columns, derivative(velocity), axes)
    _put(frames, 3 * columns, direction, axes)
    _put(frames, first_scalar, np.sqrt(speed), 1)
    _put(frames, first_scalar + fingers, turning, 1)
    _put(frames, first_scalar + 2 * fingers, derivative(speed), 1)
    return frames


@kernel
def _put(frames: Float32Array, first: int, band: FloatArray, axes: int) -> None:
    """Fingers share one centre and axes one scale, so their arrangement and proportions count."""
    count, columns = band.shape
    centre = np.zeros(columns)
    for axis in range(axes):
        total = 0.0
        for k in range(axis, columns, axes):
            for i in range(count):
                total += band[i, k]
        for k in range(axis, columns, axes):
            centre[k] = total * axes / band.size
    power = 0.0
    for k in range(columns):
        for i in range(count):
            power += (band[i, k] - centre[k]) ** 2
    scale = 1 / np.sqrt(power / band.size + 1e-24)
    for k in range(columns):
        for i in range(count):
            frames[i, first + k] = (band[i, k] - centre[k]) * scale
