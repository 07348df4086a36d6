"""Smoothing and differentiation of frames x columns arrays."""

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.kernel import kernel


@kernel
def smooth(frames: FloatArray, sigma_frames: float) -> FloatArray:
    """A Gaussian low-pass along time, with the first and last frames held beyond the ends."""
    count, width = frames.shape
    reach = min(int(3 * sigma_frames) + 1, count)
    padded = np.empty((count + 2 * reach) * width)
    for i in range(count + 2 * reach):
        source = min(max(i - reach, 0), count - 1)
        for k in range(width):
            padded[i * width + k] = frames[source, k]
    smoothed, total = np.zeros(count * width), 0.0
    for tap in range(2 * reach + 1):
        weight = np.exp(-0.5 * ((tap - reach) / sigma_frames) ** 2)
        total += weight
        shifted = padded[tap * width :]
        for i in range(count * width):
            smoothed[i] += weight * shifted[i]
    for i in range(count * width):
        smoothed[i] /= total
    return smoothed.reshape(count, width)


@kernel
def derivative(frames: FloatArray) -> FloatArray:
    """Change per frame: central differences, and one-sided ones at the ends."""
    count, width = frames.shape
    change, flat = np.empty(count * width), frames.ravel()
    later, middle = flat[2 * width :], change[width:]
    for n in range(len(later)):
        middle[n] = (later[n] - flat[n]) / 2
    for k in range(width):
        change[k] = frames[1, k] - frames[0, k]
        change[k - width] = frames[-1, k] - frames[-2, k]
    return change.reshape(count, width)


def butterworth(
    frames: FloatArray, cutoff_hz: float, rate_hz: float, pad_frames: int = 9
) -> FloatArray:
    """A second-order low-pass run both ways, so that it adds no lag."""
    if cutoff_hz >= rate_hz / 2:
        return frames
    # The ends are continued by reflection through the last frames, as in SciPy's `filtfilt`.
    pad = min(pad_frames, len(frames) - 1)
    padded = np.concatenate(
        [2 * frames[:1] - frames[pad:0:-1], frames, 2 * frames[-1:] - frames[-2 : -pad - 2 : -1]],
        dtype=float,
    )
    flat = np.ascontiguousarray(padded.reshape(len(padded), -1))
    _low_pass_both_ways(flat, float(np.tan(np.pi * cutoff_hz / rate_hz)))
    return flat[pad : pad + len(frames)].reshape(frames.shape)


@kernel
def _low_pass_both_ways(frames: FloatArray, warped: float) -> None:
    """In place. Importing scipy.signal for this would take longer than a whole command."""
    scale = 1 / (1 + np.sqrt(2) * warped + warped**2)
    gain, near = warped**2 * scale, 2 * (warped**2 - 1) * scale
    far = (1 - np.sqrt(2) * warped + warped**2) * scale
    count, width = frames.shape
    state = np.empty((3, width))
    for first, end, step in ((0, count, 1), (count - 1, -1, -1)):
        for k in range(width):  # From rest at the first value, so that a constant stays exact.
            state[0, k], state[1, k], state[2, k] = frames[first, k], 0, 0
        for i in range(first, end, step):
            for k in range(width):
                given = gain * (frames[i, k] - state[0, k])
                passed = given + state[1, k]
                state[1, k] = 2 * given - near * passed + state[2, k]
                state[2, k] = given - far * passed
                frames[i, k] = state[0, k] + passed
