"""The 15 rigid segments, and the three markers that each carries (sections 2.2 and 2.54).

Markers are (..., segments, 3, 3): the segment's origin, a point along it, and one to its left.
The origins are the 15 point lights.
"""

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.space.geometry import across, unit

# A limb's segment is named for the joint at its origin, and comes after its parent.
_LIMB_PARENTS = {
    "hip": "pelvis",
    "knee": "hip",
    "ankle": "knee",
    "shoulder": "thorax",
    "elbow": "shoulder",
    "wrist": "elbow",
}
SIDES = ("left", "right")
_PARENTS = {"pelvis": "", "thorax": "pelvis", "head": "thorax"} | {
    f"{side} {joint}": f"{side} {parent}" if parent in _LIMB_PARENTS else parent
    for side in SIDES
    for joint, parent in _LIMB_PARENTS.items()
}
SEGMENTS = tuple(_PARENTS)
PARENTS = np.array([SEGMENTS.index(parent) if parent else -1 for parent in _PARENTS.values()])
PELVIS, THORAX, HEAD = range(3)
HIPS, KNEES, ANKLES, SHOULDERS, ELBOWS, WRISTS = (
    [SEGMENTS.index(f"{side} {joint}") for side in SIDES] for joint in _LIMB_PARENTS
)
UPPER_BODY = [THORAX, HEAD, *SHOULDERS, *ELBOWS, *WRISTS]
ORIGIN, ALONG, SIDE = range(3)


def basis(along: FloatArray, beside: FloatArray) -> FloatArray:
    """Rotation matrices with x `along`, and y towards `beside` (eq. 9)."""
    x, y = unit(along), across(beside, along)
    return np.stack([x, y, np.cross(x, y)], axis=-1)


def leftward(origins: FloatArray, pair: list[int]) -> FloatArray:
    """(frames, 3) from the right one of a pair of joints to the left one."""
    return np.asarray(origins[:, pair[0]] - origins[:, pair[1]])


def limb_lengths(origins: FloatArray) -> FloatArray:
    """Of both thighs, shanks, upper arms and forearms, and from each hip to the pelvis."""
    ends = KNEES + ANKLES + ELBOWS + WRISTS + HIPS
    bones = origins[:, ends] - origins[:, PARENTS[ends]]
    return np.asarray(np.median(np.linalg.norm(bones, axis=-1), axis=0))


def leg_length(origins: FloatArray) -> float:
    return float(limb_lengths(origins)[:4].sum() / 2)
