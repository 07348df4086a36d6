"""One enrolled gesture, and the verdict on an attempt at it."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from infocap_core.arrays import Float32Array, FloatArray
from infocap_core.errors import InfocapError
from infocap_core.matching import encoding
from infocap_core.matching.habits import LENGTH
from infocap_core.matching.model import DecisionModel, Level
from infocap_core.matching.profile import Evidence, Profile, mutual_bits, pca_basis
from infocap_core.matching.reference import References, align, align_together
from infocap_core.signal.bands import bands
from infocap_core.signal.movement import (
    FRAME_MS,
    Movement,
    finger_guide,
    hand_movement,
    sensor_mismatch,
    touch_movement,
)
from infocap_core.trace import Sensor, Trace, not_a_trace

RECENT_REFERENCES = 5
# The score of an attempt that cannot be the gesture at all.
LOWEST_SCORE = -100.0
# Warping can fold a second drawing into a few frames, where it costs little. That would let a
# recording played twice past the replay check, so a path this much longer is never the gesture.
_MAX_LENGTH_RATIO = 1.65


@dataclass(slots=True, eq=False, repr=False)
class Comparison:
    """An attempt aligned with a template, before any model has judged it."""

    template: "Template"
    attempt: References
    evidence: Evidence
    bits_per_frame: float


class _Grounds:
    """What `adapt` reuses. It reveals the gesture, so a copied or pickled match goes without."""

    def __init__(
        self, trace: Trace | Movement, comparison: Comparison, model: DecisionModel
    ) -> None:
        self.trace, self.comparison, self.model = trace, comparison, model

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        return type(None), ()


@dataclass(frozen=True, slots=True)
class Match:
    """A higher `score` is more alike. `throughput_bps` is the throughput that it rests on."""

    accepted: bool
    score: float
    threshold: float
    level: Level
    model: str
    throughput_bps: float
    _grounds: _Grounds | None = field(repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.accepted


@dataclass(frozen=True, eq=False)
class Template:
    """The user's PCA basis and references. The first `enrolled` of them never change."""

    sensor: Sensor
    names: tuple[str, ...]
    fingers: int
    enrolled: int
    duration_ms: float
    basis: Float32Array = field(repr=False)
    references: References = field(repr=False)
    own_bits: FloatArray = field(repr=False)

    @classmethod
    def of(cls, samples: list[Movement]) -> "Template":
        """From two or more movements with the same points. `enrol` is the checked way in."""
        first, references = samples[0], align_together(samples)
        basis = pca_basis(references)
        return cls(
            sensor=first.sensor,
            names=first.names,
            fingers=first.fingers,
            enrolled=len(samples),
            duration_ms=min(sample.duration_ms for sample in samples),
            basis=basis,
            references=references,
            own_bits=mutual_bits(references, basis),
        )

    def verify(
        self, trace: Trace | Movement, level: Level = "standard", model: DecisionModel | None = None
    ) -> Match:
        """Judge an attempt. This is pure: it counts no tries and does not notice a replay."""
        if model is None:
            model = DecisionModel.shipped()
        elif not isinstance(model, DecisionModel):
            raise InfocapError("invalid_option", "model must come from DecisionModel.load(path).")
        threshold = model.threshold(level)
        comparison = self.compare(trace if isinstance(trace, Movement) else self.movement(trace))
        if comparison is None:
            return Match(False, LOWEST_SCORE, threshold, level, model.name, 0.0, None)
        score = max(model.score(comparison.evidence), LOWEST_SCORE)
        bps = comparison.bits_per_frame * 1000 / FRAME_MS[self.sensor]
        grounds = _Grounds(trace, comparison, model)
        return Match(score >= threshold, score, threshold, level, model.name, bps, grounds)

    def adapt(self, trace: Trace | Movement, match: Match | None = None) -> "Template":
        """The next template: this one, unless `trace` is a confident match near the enrolment.

        Pass the `match` that `verify` gave for this trace to reuse its alignment, level and model.
        """
        if match is None:
            match = self.verify(trace)
        elif not isinstance(match, Match):
            raise InfocapError("invalid_option", "match must be what `verify` returned.")
        if not match.accepted or match._grounds is None:
            return self
        comparison, model = match._grounds.comparison, match._grounds.model
        if match._grounds.trace is not trace or comparison.template is not self:
            return self.adapt(trace, self.verify(trace, match.level, model))
        # Forgers who scrape in would teach the template too.
        if match.score < model.thresholds["confident"]:
            return self
        # Small steps add up, so each must also stay within reach of where they all began.
        anchored, _ = self._enrolment_profile.weigh(comparison.attempt)
        if model.score(anchored) < model.thresholds["anchor"]:
            return self
        return self._learn(comparison)

    def _learn(self, comparison: Comparison) -> "Template":
        """Take the attempt as the newest reference, in place of the oldest recent one if full."""
        enrolled = slice(self.enrolled)
        recent = slice(max(self.enrolled, len(self.references) + 1 - RECENT_REFERENCES), None)
        parts = self.references[enrolled], self.references[recent], comparison.attempt
        own_bits = self.own_bits[enrolled], self.own_bits[recent], [comparison.bits_per_frame]
        return replace(
            self, references=References.joined(*parts), own_bits=np.concatenate(own_bits)
        )

    def movement(self, trace: Trace) -> Movement:
        """The trace as this template reads it, or any refusal that `verify` would raise.

        `verify`, `adapt` and `fingerprint` all take the result, so a login reads its trace once.
        """
        if not isinstance(trace, Trace):
            raise not_a_trace(trace)
        if trace.sensor != self.sensor:
            raise sensor_mismatch(trace.sensor, self.sensor)
        if self.sensor == "leap":
            return hand_movement(trace, self.names, self.duration_ms)
        return touch_movement(trace, self._finger_guide() if self.fingers > 1 else None)

    def compare(self, movement: Movement) -> Comparison | None:
        """None for what cannot be the gesture: other fingers, or far too long a path."""
        if (movement.names, movement.fingers) != (self.names, self.fingers):
            return None
        profile = self._profile
        attempt = align(profile.guide, movement, bands(movement))
        if attempt.habits[0, LENGTH] - profile.habits[0, LENGTH] > math.log(_MAX_LENGTH_RATIO):
            return None
        return Comparison(self, attempt, *profile.weigh(attempt))

    def to_bytes(self) -> bytes:
        """A versioned encoding. It reveals the gesture, so store it encrypted."""
        return encoding.encode(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Template":
        """The template that `to_bytes` encoded, or `invalid_template`."""
        return cls(**encoding.decode(data))

    @cached_property
    def _profile(self) -> Profile:
        return self._profile_of(len(self.references))

    @cached_property
    def _enrolment_profile(self) -> Profile:
        adapted = len(self.references) > self.enrolled
        return self._profile_of(self.enrolled) if adapted else self._profile

    def _profile_of(self, count: int) -> Profile:
        return Profile.of(self.sensor, self.references[:count], self.basis, self.own_bits[:count])

    def _finger_guide(self) -> FloatArray:
        guide = self._profile.guide
        positions = guide[:, : 2 * self.fingers].reshape(-1, self.fingers, 2)
        return finger_guide(positions.astype(float), guide[:, len(self.basis)])
