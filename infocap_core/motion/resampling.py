"""Evenly spaced frames at another rate."""

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.motion.gaps import filled


def frame_count(duration_s: float, fps: float) -> int:
    # The margin keeps a last frame that only rounding puts past the end.
    return int(duration_s * fps + 1e-6) + 1


def resample(frames: FloatArray, fps: float, new_fps: float) -> FloatArray:
    """A cubic spline along the first axis (Modig 2016, section 6.4.2). Gaps stay gaps."""
    from scipy.interpolate import make_interp_spline  # Slow to import, and no login needs it.

    count = len(frames)
    flat = frames.reshape(count, -1)
    at = np.arange(frame_count((count - 1) / fps, new_fps)) * (fps / new_fps)
    result = make_interp_spline(np.arange(count), filled(flat, fps), min(3, count - 1))(at)
    result[np.isnan(flat)[at.round().astype(int)]] = np.nan
    return np.asarray(result).reshape(len(at), *frames.shape[1:])
