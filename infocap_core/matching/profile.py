"""A person's references in their PCA basis, and an attempt's comparison with each of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean

import numpy as np

from infocap_core.arrays import Float32Array, FloatArray
from infocap_core.matching.components import Components, pca_basis
from infocap_core.matching.evidence import Evidence, recent_mean, weigh
from infocap_core.matching.habits import AS_DRAWN, RHYTHM, habits
from infocap_core.matching.reference import Reference, rounded
from infocap_core.matching.sharing import shared
from infocap_core.matching.sketch import sketch, turn_onto
from infocap_core.signal.movement import Movement, hand_movement, sensor_mismatch, touch_readings
from infocap_core.signal.pacing import natural_frames
from infocap_core.trace import Sensor, Trace

# As many as an enrolment has. Each costs an alignment at every login.
RECENT_REFERENCES = 5
# Every movement is stretched over the same frames, which takes its pace out. They are as many as
# the samples have, and enough for a quick gesture's coarse path.
COMPARED_FRAMES = (64, 1600)
# An end of the path may be left over by a share of it and by about one stroke. On glass, people
# add or drop a flourish; in the air they do not. Past that the information fades to about what
# chance gives. Chosen where first three quarters and scribbles fail, and 99% of real repeats pass.
_FORGIVEN_SHARE: dict[Sensor, float] = {"touch": 0.1, "leap": 0.02}
_FORGIVEN_SAMPLES = 4.0
_LOSS_PER_EXCESS, _LEAST_KEPT = 7.0, 0.6


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Comparison:
    """An attempt beside a profile, before any model has judged it.

    `bits` and `left_over` are what `shared` gives for each reference.
    """

    profile: "Profile"
    attempt: Reference
    bits: FloatArray
    left_over: FloatArray

    def evidence(self, references: int | None = None) -> Evidence:
        """Beside all the references, or beside that many of the first."""
        profile, some = self.profile, slice(references)
        sensor = profile.guide.sensor
        forgiven = _FORGIVEN_SHARE[sensor] + _FORGIVEN_SAMPLES / profile.independent_samples
        excess = max(min(self.left_over[some].tolist()) - forgiven, 0)
        bits = self.bits[some] * max(1 - _LOSS_PER_EXCESS * excess, _LEAST_KEPT)
        return weigh(self.attempt, bits, profile.references[some], profile.enrolled)


@dataclass(frozen=True, eq=False)
class Profile:
    """The first `enrolled` references never change. The rest are turned onto the `typical` one."""

    references: tuple[Reference, ...] = field(repr=False)
    enrolled: int
    typical: int
    frames: int
    basis: Float32Array = field(repr=False)

    @classmethod
    def of(cls, samples: Sequence[Movement]) -> "Profile":
        """From two or more movements with the same points."""
        samples = [rounded(sample) for sample in samples]
        frames = round(fmean(map(natural_frames, samples)))
        frames = min(max(frames, COMPARED_FRAMES[0]), COMPARED_FRAMES[1])
        sketches = [sketch(sample, frames) for sample in samples]
        fits = [[turn_onto(guide, other) for other in sketches] for guide in sketches]
        typical = int(np.argmin([sum(cost for _, cost in row) for row in fits]))
        turns = [turn for turn, _ in fits[typical]]
        basis = pca_basis(samples, turns, frames)
        every = [Components.of(*each, basis, frames) for each in zip(samples, turns, strict=True)]
        references = []
        for sample, turn, own in zip(samples, turns, every, strict=True):
            bits = fmean(shared(other, own)[0] for other in every if other is not own)
            references.append(Reference(sample, turn, habits(sample, turn), bits))
        return cls(tuple(references), len(references), typical, frames, basis)

    @property
    def guide(self) -> Movement:
        return self.references[self.typical].movement

    def read(self, trace: Trace) -> Movement:
        """The movement in a trace. Of several readings, the one that is most like the gesture."""
        guide = self.guide
        if trace.sensor != guide.sensor:
            raise sensor_mismatch(trace.sensor, guide.sensor)
        if guide.sensor == "leap":
            enrolled = self.references[: self.enrolled]
            return hand_movement(trace, guide.names, min(r.movement.duration_ms for r in enrolled))
        readings = touch_readings(trace, guide)
        alike = [each for each in readings if each.fingers == guide.fingers] or readings[:1]
        return alike[0] if len(alike) == 1 else min(alike, key=lambda each: self.fit(each)[1])

    def compare(self, movement: Movement) -> Comparison | None:
        """None for what cannot be the gesture, as it has other fingers or points."""
        if (movement.names, movement.fingers) != (self.guide.names, self.guide.fingers):
            return None
        turn, _ = self.fit(movement)
        attempt = Components.of(movement, turn, self.basis, self.frames)
        bits, left_over = np.array([shared(each, attempt) for each in self._components]).T.copy()
        reference = Reference(movement, turn, habits(movement, turn), recent_mean(bits))
        return Comparison(self, reference, bits, left_over)

    def learning(self, attempt: Reference) -> "Profile":
        """With the attempt as the newest reference, in place of the oldest recent one if full."""
        enrolled, recent = self.references[: self.enrolled], self.references[self.enrolled :]
        recent += (replace(attempt, movement=rounded(attempt.movement)),)
        return replace(self, references=enrolled + recent[-RECENT_REFERENCES:])

    @cached_property
    def independent_samples(self) -> float:
        """How many independent numbers the gesture holds, over all its axes.

        A flat spectrum up to B hertz has a root mean square frequency of B / sqrt(3), which is
        what the rhythm measures, and takes 2B samples a second (Nyquist).
        """
        radians_per_ms = math.exp(self.references[self.typical].habits[AS_DRAWN, RHYTHM])
        cycles = radians_per_ms * self.guide.duration_ms / math.tau
        return max(2 * math.sqrt(3) * cycles, 1) * int(self.guide.drawn.shape[1])

    def fit(self, movement: Movement) -> tuple[FloatArray, float]:
        """The turn onto the guide, and what their rough path costs."""
        return turn_onto(self._sketch, sketch(movement, self.frames))

    @cached_property
    def _sketch(self) -> Float32Array:
        return sketch(self.guide, self.frames)

    @cached_property
    def _components(self) -> list[Components]:
        return [Components.of(r.movement, r.turn, self.basis, self.frames) for r in self.references]
