"""Missing values in frames x features arrays, treated as in Modig 2016, section 5.2."""

import numpy as np

from infocap_core.arrays import BoolArray, FloatArray, IntArray

# Ten frames at 120 Hz. Across a longer gap a spline swings wide.
_LONG_GAP_S = 10 / 120


def runs(flags: BoolArray) -> IntArray:
    """(runs, 2): the start and the stop of each stretch of true flags."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def in_long_gap(lost: BoolArray, fps: float) -> BoolArray:
    lengths, long = np.diff(runs(lost))[:, 0], lost.copy()
    long[lost] = np.repeat(lengths / fps >= _LONG_GAP_S, lengths)
    return long


def filled(frames: FloatArray, fps: float) -> FloatArray:
    """A cubic spline across each short gap, a line across a long one, and the ends held."""
    missing = np.isnan(frames)
    if not missing.any():
        return frames
    from scipy.interpolate import CubicSpline  # Slow to import, and no login needs it.

    result = frames.copy()
    for columns in lost_together(missing):
        lost = missing[:, columns[0]]
        seen, unseen = np.flatnonzero(~lost), np.flatnonzero(lost)
        values = frames[:, columns][seen]
        for column, known in zip(columns, values.T, strict=True):
            result[unseen, column] = np.interp(unseen, seen, known)
        short = unseen[~in_long_gap(lost, fps)[unseen] & (unseen > seen[0]) & (unseen < seen[-1])]
        if short.size:
            result[np.ix_(short, columns)] = CubicSpline(seen, values)(short)
    return result


def lost_together(missing: BoolArray) -> list[list[int]]:
    """The columns that have gaps, grouped by their gaps: a marker's axes share one spline."""
    groups: dict[bytes, list[int]] = {}
    for column in np.flatnonzero(missing.any(axis=0)).tolist():
        groups.setdefault(missing[:, column].tobytes(), []).append(column)
    return list(groups.values())
