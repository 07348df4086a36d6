"""What a set of references says about their owner, and the evidence that an attempt gives."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from infocap_core.arrays import Float32Array, FloatArray, Int8Array
from infocap_core.information.gaussian import bits_per_sample, correlations
from infocap_core.information.pca import principal_axes
from infocap_core.kernel import kernel
from infocap_core.matching.envelope import agreement, envelope
from infocap_core.matching.habits import JERK
from infocap_core.matching.reference import References, as_channels, mean_guide
from infocap_core.trace import Sensor

# People drift, in pace faster than in shape, so each reference outweighs the one before it.
_SHAPE_MEMORY = 0.8
_HABIT_MEMORY = 0.65
# A few samples say little about a habit's variance, so most of it is what people usually have.
_HABIT_SPREAD: dict[Sensor, float] = {"touch": 0.07, "leap": 0.1}
_HABIT_TRUST = 0.25
_HABIT_TOLERANCE = 4.0
_MAX_JERK_CHANGE = 0.2
# The bridge over a lift is our own line, while how people land and leave is very much theirs.
_LIFTED_WEIGHT = 0.1
_END_SHARE = 0.1
_MAX_CORRELATION = 0.9995
_INFORMATION_FLOOR = 0.025
_OUTLINE_COMPONENTS = 4
# Keeps a component that barely moves from being blown up into noise.
_DEVIATION_FLOOR = 0.1


class Evidence(NamedTuple):
    """The decision model's input. Nothing here depends on a device's units or rate."""

    information: float
    """Log throughput, in bits per frame and component of the user's PCA basis."""
    own_information: float
    """The same, as the references reach it among themselves."""
    outline_information: float
    """The same over the leading components: the outline, which anybody who has seen it can copy."""
    stability: float
    """From 0 to 1: how much of the attempt stays within the references' spread, band by band."""
    component_stability: float
    """The same for its standardised scores in the PCA basis."""
    own_precision: float
    """Minus the log of the references' spread."""
    habit_agreement: float
    """At most 0: the log likelihood of the attempt's habits, with heavy tails."""
    habit_spread: float
    """The mean log variance of the references' habits."""
    jerk_change: float
    """Signed: a forger's careful drawing is slower to change course than the owner's."""


@dataclass(slots=True, eq=False, repr=False)
class Profile:
    """`guide` is the mean to align with, and `basis` is (components, channels).

    `bands` and `components` are envelopes. `habits` is (2, habits): each mean, and its variance.
    """

    basis: Float32Array
    guide: Float32Array
    bands: Float32Array
    components: Float32Array
    frame_weights: Float32Array
    habits: FloatArray
    own_information: float
    own_precision: float

    @classmethod
    def of(
        cls, sensor: Sensor, references: References, basis: Float32Array, own_bits: FloatArray
    ) -> "Profile":
        """From two or more references, and the bits per frame that each shared."""
        spread = _HABIT_SPREAD[sensor]
        return cls(basis, *_summary(references.steps, references.habits, basis, own_bits, spread))

    def weigh(self, attempt: References) -> tuple[Evidence, float]:
        """One attempt's evidence, and the bits per frame that it shares with the references."""
        bits, information, outline, stability, component_stability = _shape_evidence(
            attempt.steps, self.basis, self.bands, self.components, self.frame_weights
        )
        return Evidence(
            information,
            self.own_information,
            outline,
            stability,
            component_stability,
            self.own_precision,
            *_habit_evidence(attempt.habits, self.habits),
        ), bits


def pca_basis(references: References) -> Float32Array:
    """The user's PCA basis. Its components are uncorrelated, so their information adds up."""
    pooled = np.concatenate(as_channels(references.steps), axis=1)
    return np.ascontiguousarray(principal_axes(np.cov(pooled))[1].T, np.float32)


def mutual_bits(references: References, basis: Float32Array) -> FloatArray:
    """The bits per frame that each reference shares with the mean of the others."""
    scores = _scores(as_channels(references.steps), basis)
    return np.array([_shared_bits(own, scores.sum(axis=0) - own).sum() for own in scores])


@kernel
def _summary(
    steps: Int8Array,
    habits: FloatArray,
    basis: Float32Array,
    own_bits: FloatArray,
    habit_spread: float,
) -> tuple[Float32Array, Float32Array, Float32Array, Float32Array, FloatArray, float, float]:
    weights = _recency(len(steps), _SHAPE_MEMORY).astype(np.float32)
    guide, channels = mean_guide(steps, weights), as_channels(steps)
    bands, spread = envelope(channels, weights)
    own_information = 0.0
    for bits in own_bits:
        own_information += _information(bits, len(basis)) / len(own_bits)
    return (
        guide,
        bands,
        envelope(_scores(channels, basis), weights)[0],
        _frame_weights(guide[:, len(basis)]),
        _habit_statistics(habits, habit_spread),
        own_information,
        -math.log(spread),
    )


@kernel
def _shape_evidence(
    steps: Int8Array,
    basis: Float32Array,
    bands: Float32Array,
    components: Float32Array,
    frame_weights: Float32Array,
) -> tuple[float, float, float, float, float]:
    channels = as_channels(steps)
    scores = _scores(channels, basis)[0]
    bits = _shared_bits(scores, components[0])
    return (
        bits.sum(),
        _information(bits.sum(), len(bits)),
        _information(bits[:_OUTLINE_COMPONENTS].sum(), _OUTLINE_COMPONENTS),
        agreement(channels[0], bands, frame_weights),
        agreement(scores, components, frame_weights),
    )


@kernel
def _information(bits: float, channels: int) -> float:
    return math.log(_INFORMATION_FLOOR + bits / channels)


@kernel
def _recency(count: int, memory: float) -> FloatArray:
    weights: FloatArray = memory ** np.arange(count - 1.0, -1.0, -1.0)
    weights /= weights.sum()
    return weights


@kernel
def _habit_statistics(habits: FloatArray, usual_spread: float) -> FloatArray:
    count, weights = len(habits), _recency(len(habits), _HABIT_MEMORY)
    statistics = np.zeros((2, habits.shape[1]))
    for k in range(habits.shape[1]):
        for r in range(count):
            statistics[0, k] += weights[r] * habits[r, k]
        statistics[1, k] = usual_spread**2 + _HABIT_TRUST * habits[:, k].var() * count / (count - 1)
    return statistics


@kernel
def _frame_weights(contact: Float32Array) -> Float32Array:
    weights, count = contact + np.float32(_LIFTED_WEIGHT), len(contact)
    extra, fading = 1.0, np.exp(-1 / (_END_SHARE * count))
    for i in range(count // 2):
        weights[i] *= 1 + extra
        weights[count - 1 - i] *= 1 + extra
        extra *= fading
    return weights


@kernel
def _scores(bands: Float32Array, basis: Float32Array) -> Float32Array:
    """(drawings, components, frames) in the basis, each row at zero mean and about unit size."""
    drawings, channels, frames = bands.shape
    scores = np.zeros_like(bands)
    for drawing in range(drawings):
        for k in range(channels):
            row, total, squares = scores[drawing, k], np.float32(0), np.float32(0)
            for channel in range(channels):
                weight = basis[k, channel]
                for i in range(frames):
                    row[i] += weight * bands[drawing, channel, i]
            for i in range(frames):
                total += row[i]
                squares += row[i] * row[i]
            centre = total / np.float32(frames)
            deviation = np.sqrt(max(squares / frames - centre * centre, 0.0))
            scale = np.float32(1 / (deviation + _DEVIATION_FLOOR))
            for i in range(frames):
                row[i] = (row[i] - centre) * scale
    return scores


@kernel
def _shared_bits(a: Float32Array, b: Float32Array) -> FloatArray:
    # A negative correlation is information too, but about a mirror image.
    positive = np.minimum(np.maximum(correlations(a, b), 0.0), _MAX_CORRELATION)
    return bits_per_sample(positive)


@kernel
def _habit_evidence(attempt: FloatArray, statistics: FloatArray) -> tuple[float, float, float]:
    habits, usual, variance = attempt[0], statistics[0], statistics[1]
    likelihood = log_variance = 0.0
    for k in range(len(habits)):
        likelihood -= np.log1p((habits[k] - usual[k]) ** 2 / (_HABIT_TOLERANCE * variance[k]))
        log_variance += np.log(variance[k])
    # Capped, so that shaking the finger buys a forger little.
    jerk_change = min(habits[JERK] - usual[JERK], _MAX_JERK_CHANGE)
    return likelihood, log_variance / len(habits), jerk_change
