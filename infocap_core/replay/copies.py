"""Telling a copy of a recording from a new drawing: people never repeat themselves that well.

The attacker assumed here has a captured trace. They apply any affine map and any retiming, crop or
pad it, resample it, or play a part again. One who bends its shape as much as a person varies is a
forger, for the matcher to stop.
"""

from collections.abc import Sequence
from operator import itemgetter

from infocap_core.replay.fingerprints import Outline, coarse_outline, fine_outlines
from infocap_core.replay.registration import gap, probes_of, typical
from infocap_core.signal.filters import smooth

# Gaps are shares of the gesture's size. These were chosen on the public corpora, where a real
# repeat's nearest gap is about 0.027, and an edited copy's 0.001.
# A copy lies far nearer to its original than to the person's other drawings. The third nearest is
# the measure of those, so that a longer history raises no more false alarms.
_SHARE_OF_OTHERS = 0.3
_LEAST_OTHERS, _MOST_OTHERS_ON_GLASS, _MOST_OTHERS_IN_AIR = 0.01, 0.03, 0.06
# Any two drawings in a few straight lines are affine images of each other, so there only an exact
# copy counts. The allowance grows with how far the path bends within this many of its points.
_BEND_POINTS = 3.0
_SHARE_OF_BEND = 0.25
_EXACT = 0.0004
# Format 1 has only a coarse outline, on which real repeats lie nearer by about this much.
_COARSE_TO_FINE = 1.5


def is_copy(fingerprint: bytes, earlier: Sequence[bytes]) -> bool:
    fingers = fine_outlines(fingerprint)
    fitted = sorted((_fitted(fingerprint, fingers, each) for each in earlier), key=itemgetter(0))
    if not fitted:
        return False
    (nearest, original), next_gaps = fitted[0], [each for each, _ in fitted[1:3]]
    most = _MOST_OTHERS_IN_AIR if original.points[:, 2].any() else _MOST_OTHERS_ON_GLASS
    # With no other drawing to go by, assume neither the steadiest hand nor the loosest.
    others = min(max(_LEAST_OTHERS, *(next_gaps or [(_LEAST_OTHERS + most) / 2])), most)
    if nearest >= _SHARE_OF_OTHERS * others:
        return False
    return nearest < max(_SHARE_OF_BEND * _bend(original), _EXACT)


def copies_among(fingerprints: Sequence[bytes]) -> list[int]:
    """The places of those that copy an earlier one."""
    originals: list[bytes] = []
    copies = []
    for place, each in enumerate(fingerprints):
        if is_copy(each, originals):
            copies.append(place)
        else:
            originals.append(each)
    return copies


def _fitted(new: bytes, new_fingers: list[Outline], old: bytes) -> tuple[float, Outline]:
    """The gap, and the old outline that it was measured on."""
    if not (new_fingers and (old_fingers := fine_outlines(old))):
        whole = coarse_outline(old)
        return _COARSE_TO_FINE * gap(coarse_outline(new).points, *whole), whole
    # Fingers have no order, so any of the new ones may be the counterpart.
    return min(gap(finger.points, *old_fingers[0]) for finger in new_fingers), old_fingers[0]


def _bend(outline: Outline) -> float:
    points = outline.points
    return typical(*probes_of(points - smooth(points, _BEND_POINTS), outline.down))
