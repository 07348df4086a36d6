"""Shortening the spells in which a finger rests on the glass."""

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.kernel import kernel

# A pause is a habit up to these lengths; beyond, it is hesitation.
MAX_REST_MS = 250.0
MAX_END_REST_MS = 100.0
# A resting finger stays within this share of the gesture's extent.
_REST_RADIUS = 0.008


@kernel
def without_long_rests(
    columns: FloatArray, contact: FloatArray, frame_ms: float, fewest: int
) -> tuple[FloatArray, FloatArray]:
    """The frames with every rest cut to its limit, unless that leaves under `fewest`."""
    count, squared_radius = len(columns), 0.0
    for k in range(columns.shape[1]):
        squared_radius += (_REST_RADIUS * (columns[:, k].max() - columns[:, k].min())) ** 2
    kept_columns, kept_contact = np.empty_like(columns), np.empty_like(contact)
    first = kept = 0
    while first < count:
        end = first + 1
        while end < count and contact[end]:
            squared_gap = 0.0
            for k in range(columns.shape[1]):
                squared_gap += (columns[end, k] - columns[first, k]) ** 2
            if squared_gap > squared_radius:
                break
            end += 1
        at_an_end = first * frame_ms < MAX_END_REST_MS or (count - end) * frame_ms < MAX_END_REST_MS
        allowed = int((MAX_END_REST_MS if at_an_end else MAX_REST_MS) / frame_ms) + 1
        for i in range(first, end):
            if not first + allowed // 2 <= i < end - (allowed + 1) // 2:
                for k in range(columns.shape[1]):
                    kept_columns[kept, k] = columns[i, k]
                kept_contact[kept] = contact[i]
                kept += 1
        first = end
    return (kept_columns[:kept], kept_contact[:kept]) if kept >= fewest else (columns, contact)
