"""What an attempt, compared with every reference, gives the decision model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from infocap_core.arrays import BoolArray, FloatArray
from infocap_core.kernel import kernel
from infocap_core.matching.habits import AS_DRAWN, JERK, ON_SURFACE, TOLERANCE, charge
from infocap_core.matching.reference import Reference

# People drift, so each reference outweighs the one before it. 0.6 to 0.9 measured alike.
_MEMORY = 0.75
# The closest reference's share of the information, beside the mean. 0 and 0.5 were both worse.
_CLOSEST_SHARE = 0.25
# Real repeats seldom share this many bits more than the references do among themselves, and no
# more count. So a forgery that was learned by mistake cannot carry its own like for long.
_MOST_OVER_OWN = 0.2
# The bar rises more slowly than the references' own bits, so a steadier hand gets a wider margin.
# Few real hands are steadier than this, and from there this gain stops the margin from widening.
_STEADY_BITS, _STEADY_GAIN = 1.05, 0.65
# Bounded both ways: a slow day costs little, and shaking the finger buys a forger little.
_MAX_JERK_CHANGE = 0.2


class Evidence(NamedTuple):
    """The decision model's input. Nothing here depends on a device's units or rate."""

    information: float
    """The throughput with the references, in bits for each sample of each component."""
    own_information: float
    """The same, as the references reach it among themselves. More for the steadiest hands."""
    habit_change: float
    """From 0: what its size, pace and proportions cost, beside the nearer references'."""
    jerk_change: float
    """Signed: a forger's careful drawing is slower to change course than the owner's."""


def weigh(
    attempt: Reference, bits: FloatArray, references: Sequence[Reference], enrolled: int
) -> Evidence:
    """`bits` holds what the attempt shares with each of the references, oldest first."""
    own_information = _own_information([each.own_bits for each in references], enrolled)
    surface = attempt.movement.surface
    habit_change, jerk_change = _habit_evidence(
        attempt.habits - np.array([each.habits for each in references]),
        np.array([bool(surface and each.movement.surface) for each in references]),
        TOLERANCE[attempt.movement.sensor],
    )
    information = _information(bits, enrolled, own_information + _MOST_OVER_OWN)
    own_information += _STEADY_GAIN * max(own_information - _STEADY_BITS, 0)
    return Evidence(information, own_information, habit_change, jerk_change)


def _own_information(own_bits: list[float], enrolled: int) -> float:
    """What is learned may raise the bar a little, but a careless drawing never lowers it."""
    at_first = sum(own_bits[:enrolled]) / enrolled
    gain = sum(min(bits - at_first, _MOST_OVER_OWN) for bits in own_bits[enrolled:])
    return at_first + max(gain, 0) / len(own_bits)


@kernel
def _information(bits: FloatArray, enrolled: int, most: float) -> float:
    """The mean, and a share of the closest reference's lead, which fades for a learned one."""
    bits = np.minimum(bits, most)
    mean, lead = recent_mean(bits), 0.0
    for r in range(len(bits)):
        age = 0 if r < enrolled else len(bits) - 1 - r
        lead = max(lead, (bits[r] - mean) * _MEMORY**age)
    return mean + _CLOSEST_SHARE * lead


@kernel
def recent_mean(values: FloatArray) -> float:
    """Of a value for each reference, oldest first."""
    total = weights = 0.0
    for value in values:
        total, weights = _MEMORY * total + value, _MEMORY * weights + 1
    return total / weights


@kernel
def _habit_evidence(
    changes: FloatArray, on_surfaces: BoolArray, tolerance: float
) -> tuple[float, float]:
    """Each reference is one way in which the owner draws, so a phone's and a tablet's both hold."""
    likelihoods, jerks = np.empty(len(changes)), np.empty(len(changes))
    for r in range(len(changes)):
        cost = charge(changes[r, AS_DRAWN], tolerance)
        if on_surfaces[r]:  # On a larger pad some people draw larger, and some do not.
            cost = min(cost, charge(changes[r, ON_SURFACE], tolerance))
        likelihoods[r], jerks[r] = np.exp(-cost), changes[r, AS_DRAWN, JERK]
    jerk_change = min(max(recent_mean(jerks), -_MAX_JERK_CHANGE), _MAX_JERK_CHANGE)
    return -np.log(recent_mean(likelihoods)), jerk_change
