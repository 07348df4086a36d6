"""Movements brought onto one time base by CTW."""

from functools import cache
from itertools import combinations

import msgspec
import numpy as np

from infocap_core.alignment.ctw import Alignment, Search, ctw
from infocap_core.alignment.dtw import warp
from infocap_core.alignment.spatial import LimitedRotation
from infocap_core.arrays import Float32Array, FloatArray, Int8Array, IntArray
from infocap_core.kernel import kernel
from infocap_core.matching.habits import habits
from infocap_core.signal.bands import Layout, bands, padded_width
from infocap_core.signal.movement import Movement

# Bands have unit power, so steps of 1/16 are far finer than anybody repeats themselves.
_STEPS_PER_UNIT = 16
TILT_LIMIT_RAD = np.radians(15).item()
_PENALTY_PER_CHANNEL = 0.27
_AVERAGING_ROUNDS = 2


class References(msgspec.Struct, frozen=True, eq=False):
    """Movements on the template's time base, oldest first.

    `steps` is (movements, channels + 1, frames): each band and then the contact flag, in whole
    steps. `habits` is (movements, habits).
    """

    steps: Int8Array
    habits: FloatArray

    @classmethod
    def joined(cls, *parts: "References") -> "References":
        steps, habits = [part.steps for part in parts], [part.habits for part in parts]
        return cls(np.concatenate(steps), np.concatenate(habits))

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, some: slice) -> "References":
        return References(self.steps[some], self.habits[some])

    def __repr__(self) -> str:
        return f"<{len(self)} references>"


@kernel
def as_channels(steps: Int8Array) -> Float32Array:
    """(movements, channels, frames) in the bands' own unit, without the contact flag."""
    count, rows, frames = steps.shape
    channels = np.empty((count, rows - 1, frames), np.float32)
    for r in range(count):
        for k in range(rows - 1):
            for i in range(frames):
                channels[r, k, i] = np.float32(steps[r, k, i]) * np.float32(1 / _STEPS_PER_UNIT)
    return channels


@kernel
def mean_guide(steps: Int8Array, weights: Float32Array) -> Float32Array:
    """The references' weighted mean, laid out as CTW takes it: (frames, padded width)."""
    count, rows, frames = steps.shape
    guide, mean = np.zeros((frames, padded_width(rows)), np.float32), np.empty(frames, np.float32)
    for k in range(rows):
        mean[:] = 0
        for r in range(count):
            weight = weights[r] * np.float32(1 / _STEPS_PER_UNIT)
            for i in range(frames):
                mean[i] += weight * np.float32(steps[r, k, i])
        for i in range(frames):
            guide[i, k] = mean[i]
    return guide


def align(guide: Float32Array, movement: Movement, frames: Float32Array) -> References:
    """Turn and warp the movement, whose bands are `frames`, onto the frames of `guide`."""
    layout = Layout.of(movement)
    alignment, rotation = _ctw(guide, frames, layout)
    steps = _in_steps(alignment.b, alignment.path, layout.channels + 1)
    return References(steps, habits(movement, rotation)[np.newaxis])


def align_together(samples: list[Movement]) -> References:
    """Align every sample with their mean, on the time base of the most typical one."""
    layout, own = Layout.of(samples[0]), [bands(sample) for sample in samples]

    def onto(guide: Float32Array) -> References:
        return References.joined(*(align(guide, *each) for each in zip(samples, own, strict=True)))

    costs = np.zeros(len(samples))
    for i, j in combinations(range(len(samples)), 2):
        costs[[i, j]] += _ctw(own[i], own[j], layout)[0].cost / (len(own[i]) + len(own[j]))
    references, even = onto(own[costs.argmin()]), np.full(len(own), 1 / len(own), np.float32)
    for _ in range(_AVERAGING_ROUNDS):
        references = onto(mean_guide(references.steps, even))
    return references


def _ctw(a: Float32Array, b: Float32Array, layout: Layout) -> tuple[Alignment, FloatArray]:
    rotation = LimitedRotation(layout.axes, layout.vectors, TILT_LIMIT_RAD)
    alignment = ctw(a, b, rotation, _search(layout.channels))
    assert rotation.matrix is not None
    return alignment, rotation.matrix


@cache
def _search(channels: int) -> Search:
    penalty = _PENALTY_PER_CHANNEL * channels
    return Search(rounds=1, band_share=0.3, coarseness=4, radius=3, penalty=penalty, squared=False)


@kernel
def _in_steps(frames: Float32Array, path: IntArray, rows: int) -> Int8Array:
    warped = warp(frames, path)
    steps, most = np.empty((1, rows, len(warped)), np.int8), np.float32(127)
    for k in range(rows):
        for i in range(len(warped)):
            value = np.rint(warped[i, k] * np.float32(_STEPS_PER_UNIT))
            steps[0, k, i] = min(max(value, -most), most)
    return steps
