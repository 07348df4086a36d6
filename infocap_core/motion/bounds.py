"""The stated limits on a motion, checked before memory is spent on it."""

from numbers import Real

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.errors import InfocapError

MAX_FRAMES = 200_000
MAX_FEATURES = 4096
MAX_VALUES = 10_000_000
_MAX_LINES = 4_000_000  # An AMC file has a line for each bone of each frame.
MIN_FPS, MAX_FPS = 1, 10_000
ASSUMED_FPS = 120.0
# Holds nanoseconds since 1970, and is small enough that squares and their sums stay finite.
MAX_MAGNITUDE = 1e20


def check_shape(frames: int, features: int) -> None:
    if frames > MAX_FRAMES or features > MAX_FEATURES or frames * features > MAX_VALUES:
        raise InfocapError(
            "motion_too_large",
            f"The motion has {frames:,} frames of {features:,} features. The limits are "
            f"{MAX_FRAMES:,} frames, {MAX_FEATURES:,} features and {MAX_VALUES:,} values.",
        )


def check_lines(text: str) -> None:
    if text.count("\n") > _MAX_LINES:
        raise InfocapError(
            "motion_too_large", f"The file has over {_MAX_LINES:,} lines, the limit."
        )


def checked_hz(value: object, name: str) -> float:
    """A rate that the caller chose."""
    if not isinstance(value, Real) or not MIN_FPS <= float(value) <= MAX_FPS:
        raise InfocapError("invalid_option", f"{name} must be from {MIN_FPS} to {MAX_FPS:,}.")
    return float(value)


def stated_fps(fps: float) -> float:
    """A rate that the file gave."""
    if not MIN_FPS <= fps <= MAX_FPS:
        raise InfocapError(
            "malformed_file",
            f"The file gives {fps:g} frames a second, which is not from {MIN_FPS} to {MAX_FPS:,}.",
        )
    return fps


def in_range(values: FloatArray) -> FloatArray:
    """With NaN for infinity, which some trackers write for a lost point."""
    values = np.where(np.isinf(values), np.nan, values)
    if (np.abs(values) > MAX_MAGNITUDE).any():
        raise InfocapError("malformed_file", f"A number is larger than {MAX_MAGNITUDE:g}.")
    return values
