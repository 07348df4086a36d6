"""Decision models of format 1, which were fitted on evidence that this matcher does not have.

What such a model says of its operator's users is how high the bar should be. So its thresholds
stand, and today's shipped judge takes its own judges' place, made as much more lenient or strict
as they were.
"""

import math
from collections.abc import Callable, Sequence

EVIDENCE = (
    "information,own_information,outline_information,stability,component_stability,"
    "own_precision,habit_agreement,habit_spread,jerk_change"
)
# Format 1 had no `near` threshold. This is where today's lies.
NEAR_UNDER_STANDARD = 5.5
_SHIPPED_STANDARD = 1.25
# The mean evidence of real owners' borderline attempts, on glass and in the air, and the score that
# format 1's shipped model gave them. A model is seldom fitted on both, and is strict on the other.
_BORDERLINE = (
    (0.195, 0.405, 0.585, 0.56, 0.555, 1.64, -2.705, -5.165, 0.02),
    (-0.53, -0.35, 0.41, 0.6, 0.57, 1.57, -2.28, -4.4, -0.02),
)
_BORDERLINE_SCORE = 1.4
# Models fitted on single public corpora came within the first of the shipped one, or within their
# sum. More than that is a fit on few people, judging evidence unlike theirs.
_IGNORED, _MOST = 0.75, 1.0


def shift(score: Callable[[Sequence[float]], float], todays_standard: float) -> float:
    """What to add to today's scores, to stand in for the model that gives `score`."""
    leniency = max(map(score, _BORDERLINE)) - _BORDERLINE_SCORE
    leniency = math.copysign(min(max(abs(leniency) - _IGNORED, 0), _MOST), leniency)
    return leniency + _SHIPPED_STANDARD - todays_standard
