"""A gesture as the frames on which its published throughput is measured."""

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.signal.filters import butterworth
from infocap_core.signal.movement import Movement

# The published figure grows with the frame rate, so only figures at one rate compare.
RATE_HZ = 60.0
CUTOFF_HZ = 7.0
MIN_FRAMES = 8


def published_frames(
    movement: Movement, fps: float = RATE_HZ, cutoff_hz: float | None = CUTOFF_HZ
) -> FloatArray:
    """The positions that draw, low-passed as in Modig 2016, section 5.2."""
    recorded_ms = np.arange(len(movement.positions)) * movement.frame_ms
    count = max(round(movement.duration_ms * fps / 1000) + 1, MIN_FRAMES)
    t_ms = np.linspace(0, movement.duration_ms, count)
    frames = np.column_stack([np.interp(t_ms, recorded_ms, axis) for axis in movement.drawn.T])
    return frames if cutoff_hz is None else butterworth(frames, cutoff_hz, fps)
