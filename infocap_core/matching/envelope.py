"""Where a person's references run, frame by frame, and how far they stray.

An envelope is (2, channels, frames): the mean, and the squared distance from it that is allowed.
"""

import numpy as np

from infocap_core.arrays import Float32Array
from infocap_core.kernel import kernel

# A few samples say little about spread, so it is pooled over nearby frames and the whole gesture.
_LOCAL_SHARE = 0.7
_LOCAL_REACH = 2
_SPREAD_FLOOR = 0.03
# At this many spreads a channel no longer agrees at all.
_TOLERANCE = 3.0


@kernel
def envelope(references: Float32Array, weights: Float32Array) -> tuple[Float32Array, float]:
    """Of (references, channels, frames) with those shares of the mean. Also the overall spread."""
    count, channels, frames = references.shape
    result = np.zeros((2, channels, frames), np.float32)
    mean, allowed = result[0], result[1]
    # Deviations from a mean of few samples run small; this puts every count on the scale of five.
    scale = np.float32(np.sqrt(0.8 * count / (count - 1)) / count)
    local = np.float32(_LOCAL_SHARE / (2 * _LOCAL_REACH + 1))
    centre, padded = np.empty(frames, np.float32), np.empty(frames + 2 * _LOCAL_REACH, np.float32)
    deviation, spread = padded[_LOCAL_REACH : _LOCAL_REACH + frames], _SPREAD_FLOOR
    for k in range(channels):
        centre[:], deviation[:] = 0, 0
        for r in range(count):
            weight, even = weights[r], np.float32(1 / count)
            for i in range(frames):
                mean[k, i] += weight * references[r, k, i]
                centre[i] += even * references[r, k, i]
        total = np.float32(0)
        for r in range(count):
            for i in range(frames):
                departure = scale * abs(references[r, k, i] - centre[i])
                deviation[i] += departure
                total += departure
        spread += total / frames / channels
        padded[:_LOCAL_REACH], padded[_LOCAL_REACH + frames :] = deviation[0], deviation[-1]
        pooled = np.float32((1 - _LOCAL_SHARE) * total / frames + _SPREAD_FLOOR)
        for i in range(frames):
            nearby = np.float32(0)
            for offset in range(2 * _LOCAL_REACH + 1):
                nearby += padded[i + offset]
            allowed[k, i] = (np.float32(_TOLERANCE) * (pooled + local * nearby)) ** 2
    return result, spread


@kernel
def agreement(drawing: Float32Array, within: Float32Array, frame_weights: Float32Array) -> float:
    """From 0 to 1. Each frame's part is bounded, so one slip cannot outweigh the rest."""
    mean, allowed = within[0], within[1]
    channels, frames = mean.shape
    agreeing = np.zeros(frames, np.float32)
    for k in range(channels):
        for i in range(frames):
            residual = drawing[k, i] - mean[k, i]
            agreeing[i] += max(np.float32(1) - residual * residual / allowed[k, i], np.float32(0))
    total = weights = 0.0
    for i in range(frames):
        # Squared, because only the owner gets every channel right at once.
        total += frame_weights[i] * (agreeing[i] / channels) ** 2
        weights += frame_weights[i]
    return total / weights
