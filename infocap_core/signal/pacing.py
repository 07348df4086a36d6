"""A movement stretched over a given number of frames, which takes its pace and its pauses out."""

import numpy as np

from infocap_core.arrays import Float32Array, FloatArray
from infocap_core.kernel import kernel
from infocap_core.signal.arc_length import evenly_along
from infocap_core.signal.movement import Movement

# A longer lift is hurried into this time. At 500 ms, most owners who paused between all their
# strokes were rejected; at 150 ms, lookalikes began to gain.
_LONGEST_LIFT_MS = 200.0
# The bridge over a lift is our own line, and counts this much beside a frame that was drawn.
_LIFTED_WEIGHT = 0.1


def paced(movement: Movement, frames: int) -> tuple[FloatArray, Float32Array]:
    """(frames, points, axes) positions, and each frame's share of the movement."""
    return _paced(movement.positions, movement.contact, movement.frame_ms, frames)


def natural_frames(movement: Movement) -> float:
    """How many frames it takes at its own rate, without its pauses."""
    return float(_clock(movement.contact, movement.frame_ms)[-1]) + 1


@kernel
def _paced(
    positions: FloatArray, contact: FloatArray, frame_ms: float, frames: int
) -> tuple[FloatArray, Float32Array]:
    count, points, axes = positions.shape
    clock, weights = _clock(contact, frame_ms), np.empty(frames, np.float32)
    down = evenly_along(contact.reshape(count, 1), clock, frames)
    total = down.sum() + frames * _LIFTED_WEIGHT
    for i in range(frames):
        weights[i] = (down[i, 0] + _LIFTED_WEIGHT) / total
    even = evenly_along(positions.reshape(count, points * axes), clock, frames)
    return even.reshape(frames, points, axes), weights


@kernel
def _clock(contact: FloatArray, frame_ms: float) -> FloatArray:
    """Each frame's time, in frames. It runs slow during a long lift."""
    clock, lifted = np.ones(len(contact)), 0
    for i in range(len(contact)):
        if contact[i] < 0.5:
            lifted += 1
        elif lifted:
            clock[i - lifted : i] = min(_LONGEST_LIFT_MS / (lifted * frame_ms), 1.0)
            lifted = 0
    clock[0] = 0
    for i in range(1, len(contact)):
        clock[i] += clock[i - 1]
    return clock
