"""In which ways a rejected attempt differed, for support. It would teach a forger, so hide it."""

from dataclasses import replace
from typing import Literal

import numpy as np

from infocap_core.matching.components import Components
from infocap_core.matching.habits import AS_DRAWN, LENGTH, SIZE, SPEED
from infocap_core.matching.profile import Comparison, Profile
from infocap_core.matching.sharing import shared
from infocap_core.matching.sketch import sketch, turn_onto
from infocap_core.signal.movement import FRAME_RANGE, Movement

Cause = Literal[
    "other_gesture",
    "smaller",
    "larger",
    "slower",
    "faster",
    "turned",
    "cut_short",
    "other_fingers",
    "detail",
]

# The matcher makes up the rest of each turn, and warping the rest of each share.
_TURNS_DEGREES = range(30, 360, 30)
_SHARES_DRAWN = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.88)
# These were chosen on svc2004_task2, biotouch and airsig. In bits for each sample: what the same
# gesture shares at least, and the lead that a turn or a cut needs over the attempt as it stands.
_SAME_GESTURE_BITS, _LEAD_BITS = 0.62, 0.04
# As logs of a ratio, beyond the references' median.
_SIZE_CHANGE, _PACE_CHANGE = 0.18, 0.14
_TURNED_DEGREES = 11


def causes(comparison: Comparison | None) -> tuple[Cause, ...]:
    """Tries the attempt as it stands, turned back, and as only the gesture's beginning."""
    if comparison is None:
        return ("other_fingers",)
    profile, movement = comparison.profile, comparison.attempt.movement
    upright = _turned_back(profile, movement)
    as_drawn, turned = (float(each.bits.max()) for each in (comparison, upright))
    cut = _as_beginning(profile, movement)
    if max(as_drawn, turned, cut) < _SAME_GESTURE_BITS:
        return ("other_gesture",)
    if cut > max(as_drawn, turned) + _LEAD_BITS:
        return ("cut_short",)
    needs_turning = turned > as_drawn + _LEAD_BITS
    found = _changed_habits(upright if needs_turning else comparison)
    turn = comparison.attempt.turn
    angle = np.degrees(np.arccos(min((np.trace(turn) - len(turn) + 2) / 2, 1)))
    if needs_turning or angle > _TURNED_DEGREES:
        found.append("turned")
    return tuple(found) or ("detail",)


def _turned_back(profile: Profile, movement: Movement) -> Comparison:
    """In the screen's plane, or for a hand in the upright one that faces the person."""
    candidates = []
    for angle in np.radians(_TURNS_DEGREES):
        turn = np.eye(movement.positions.shape[2])
        turn[:2, :2] = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
        candidates.append(replace(movement, positions=movement.positions @ turn))
    comparison = profile.compare(min(candidates, key=lambda each: profile.fit(each)[1]))
    assert comparison is not None  # since it has the same fingers
    return comparison


def _as_beginning(profile: Profile, movement: Movement) -> float:
    """The most bits that it shares with a beginning of the typical or the latest reference."""
    most = 0.0
    for share in _SHARES_DRAWN:
        frames = max(round(share * profile.frames), 4 * FRAME_RANGE[0])
        own = sketch(movement, frames)
        for reference in {profile.references[profile.typical], profile.references[-1]}:
            whole = reference.movement
            end = max(round(share * len(whole.positions)), FRAME_RANGE[0])
            start = replace(whole, positions=whole.positions[:end], contact=whole.contact[:end])
            turn = reference.turn @ turn_onto(sketch(start, frames), own)[0]
            sides = (start, reference.turn), (movement, turn)
            bits, _ = shared(*(Components.of(*side, profile.basis, frames) for side in sides))
            most = max(most, bits)
    return most


def _changed_habits(comparison: Comparison) -> list[Cause]:
    usual = np.array([reference.habits[AS_DRAWN] for reference in comparison.profile.references])
    change = comparison.attempt.habits[AS_DRAWN] - usual
    # Length is in sizes, so this is the log of the time that the drawing took.
    duration = change[:, LENGTH] + change[:, SIZE] - change[:, SPEED]
    habits: list[tuple[Cause, bool]] = [
        ("smaller", np.median(change[:, SIZE]) < -_SIZE_CHANGE),
        ("larger", np.median(change[:, SIZE]) > _SIZE_CHANGE),
        ("slower", np.median(duration) > _PACE_CHANGE),
        ("faster", np.median(duration) < -_PACE_CHANGE),
    ]
    return [cause for cause, holds in habits if holds]
