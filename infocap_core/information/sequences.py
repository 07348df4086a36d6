"""The door of published throughput: two arrays checked, and cut to the features that move."""

import numpy as np
from numpy.typing import ArrayLike

from infocap_core.arrays import FloatArray, IntArray
from infocap_core.errors import InfocapError
from infocap_core.signal.published import MIN_FRAMES

MAX_FRAMES = 100_000
MAX_FEATURES = 1_000


def moving_features(
    a: ArrayLike, b: ArrayLike, *, gaps: bool
) -> tuple[FloatArray, FloatArray, IntArray]:
    """Both sides' columns that change in both, and their numbers. With `gaps`, NaN is missing."""
    first, second = _sequence(a, "a", gaps), _sequence(b, "b", gaps)
    if first.shape[1] != second.shape[1]:
        raise invalid(f"a has {first.shape[1]} features but b has {second.shape[1]}.")
    moves = [np.fmax.reduce(side) > np.fmin.reduce(side) for side in (first, second)]
    features = np.flatnonzero(moves[0] & moves[1])
    if not len(features):
        raise InfocapError("no_movement", "No feature changes in both sequences.")
    return first.take(features, axis=1), second.take(features, axis=1), features


def bridged(sequence: FloatArray) -> FloatArray:
    """With a line across each gap."""
    missing = np.isnan(sequence)
    if not missing.any():
        return sequence
    frames = np.arange(len(sequence))
    columns = zip(sequence.T, ~missing.T, strict=True)
    return np.column_stack([np.interp(frames, frames[known], x[known]) for x, known in columns])


def invalid(message: str) -> InfocapError:
    return InfocapError("invalid_sequence", message)


def _sequence(values: ArrayLike, name: str, gaps: bool) -> FloatArray:
    try:
        if np.iscomplexobj(values):
            raise TypeError
        # A masked array's hidden values are missing ones.
        array = np.asarray(np.ma.filled(np.asanyarray(values, dtype=float), np.nan))
    except (TypeError, ValueError, OverflowError):
        raise invalid(f"{name} must be a frames x features array of numbers.") from None
    if array.ndim == 1:
        array = array[:, np.newaxis]
    if array.ndim != 2:
        raise invalid(f"{name} must be frames x features, not of shape {array.shape}.")
    if not MIN_FRAMES <= len(array) <= MAX_FRAMES or array.shape[1] > MAX_FEATURES:
        raise invalid(
            f"{name} has {len(array)} frames of {array.shape[1]} features. It needs {MIN_FRAMES} "
            f"to {MAX_FRAMES:,} frames of at most {MAX_FEATURES:,}."
        )
    unusable = np.abs(array) >= 1e100 if gaps else ~(np.abs(array) < 1e100)
    if unusable.any():
        frame, feature = np.argwhere(unusable)[0]
        advice = " Reduction 'ppca' takes NaN as missing." * bool(np.isnan(array[frame, feature]))
        raise invalid(f"{name}[{frame}, {feature}] is not a finite number under 1e100.{advice}")
    return array
