"""A walk as frames (cm), and a walker as harmonics (cmF and etsF): sections 2.51 to 2.55."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from infocap_core.arrays import FloatArray, IntArray
from infocap_core.errors import InfocapError
from infocap_core.space.fourier import delayed, fit_harmonics, harmonic_waves
from infocap_core.walkers.body import ANKLES, ORIGIN, SEGMENTS
from infocap_core.walkers.segments import to_markers, to_segments

Family = Literal["cm", "ets"]
FAMILIES: tuple[Family, ...] = get_args(Family)
# Metres, radians or seconds. A rigid joint's play is rounding, which whitening must not magnify.
RESOLUTION = 1e-5
_SEGMENTS = len(SEGMENTS)
_CONSTANTS = {"cm": 1, "ets": 1 + 6 * _SEGMENTS}
_SERIES = {"cm": 9 * _SEGMENTS, "ets": 6 * _SEGMENTS}
_CONVERSION_FRAMES = 121


def vector_length(family: Family, harmonics: int) -> int:
    return _CONSTANTS[family] + _SERIES[family] * (1 + 2 * harmonics)


@dataclass(frozen=True, slots=True, eq=False)
class Walk:
    """cm: `markers` is (frames, segments, 3, 3), with x forward, y to the left and z up."""

    markers: FloatArray
    fps: float
    period_s: float

    @property
    def times_s(self) -> FloatArray:
        return np.arange(len(self.markers)) / self.fps

    @property
    def cycle_frames(self) -> int:
        return round(self.period_s * self.fps)

    @property
    def whole_cycles(self) -> int:
        """How many of the frames make up whole gait cycles, for means that favour no phase."""
        return round(max(len(self.markers) // self.cycle_frames, 1) * self.period_s * self.fps)

    def segments(self) -> tuple[FloatArray, FloatArray]:
        """ets: the poses and the markers' offsets, which `to_markers` takes."""
        return to_segments(self.markers, self.whole_cycles)

    def rigid(self) -> "Walk":
        """With each marker fixed to its segment, so that cm and ets hold the same (section 3.1)."""
        return replace(self, markers=to_markers(*self.segments()))

    def walker(self, family: Family = "cm", harmonics: int = 2) -> "Walker":
        """cmF or etsF, shifted so that the left foot is furthest forward at time 0 (eq. 6)."""
        if not 1 <= harmonics <= self.cycle_frames // 2:
            raise InfocapError(
                "invalid_option",
                f"A cycle of {self.cycle_frames} frames has 1 to {self.cycle_frames // 2} "
                "harmonics.",
            )
        period = self.period_s * self.fps
        sines, cosines = fit_harmonics(self.markers[:, ANKLES, ORIGIN, 0], period, harmonics)[1:3]
        left, right = np.exp(1j * np.arctan2(cosines, sines))
        phase = float(np.angle(left - right) - np.pi / 2)
        series, offsets = self.segments() if family == "ets" else (self.markers, np.empty(0))
        fitted = fit_harmonics(series.reshape(len(series), -1), period, harmonics)
        vector = np.r_[self.period_s, offsets.ravel(), delayed(fitted, phase).ravel()]
        return Walker(family, vector, phase / (2 * np.pi))


@dataclass(frozen=True, slots=True, eq=False)
class Walker:
    """cmF or etsF. `vector` is the period in seconds, ets's offsets, then each wave's weights.

    So the same walker with fewer harmonics is the start of it. `start_cycles` is where in the
    gait cycle the walk began, before it was shifted.
    """

    family: Family
    vector: FloatArray
    start_cycles: float = 0.0

    @property
    def period_s(self) -> float:
        return float(self.vector[0])

    @property
    def coefficients(self) -> FloatArray:
        """(1 + 2 harmonics, coordinates)"""
        return self.vector[_CONSTANTS[self.family] :].reshape(-1, _SERIES[self.family])

    @property
    def harmonics(self) -> int:
        return len(self.coefficients) // 2

    @property
    def units(self) -> IntArray:
        """Each coordinate's unit of measurement: 0 for seconds, 1 for metres and 2 for radians."""
        units = np.ones(len(self.vector), np.int64)
        units[0] = 0
        if self.family == "ets":
            units[_CONSTANTS["ets"] :].reshape(-1, 6)[:, :3] = 2
        return units

    def waves(self, cycles: FloatArray) -> FloatArray:
        return harmonic_waves(cycles, 1, self.harmonics).T

    def markers(self, cycles: FloatArray) -> FloatArray:
        """cm at any points of the gait cycle, of which 0 is the aligned start (eq. 4)."""
        return self.placed(self.waves(cycles))

    def placed(self, waves: FloatArray) -> FloatArray:
        """`markers`, for many walkers who share their `waves`."""
        series = (waves @ self.coefficients).reshape(len(waves), _SEGMENTS, -1)
        if self.family == "cm":
            return series.reshape(len(waves), _SEGMENTS, 3, 3)
        return to_markers(series, self.vector[1 : _CONSTANTS["ets"]].reshape(_SEGMENTS, 2, 3))

    def walk(self, frames: int, fps: float) -> Walk:
        """cm, with the shift undone, so that its frames match those of the walk that it was."""
        cycles = self.start_cycles + np.arange(frames) / fps / self.period_s
        return Walk(self.markers(cycles), fps, self.period_s)

    def converted(self, family: Family, harmonics: int) -> "Walker":
        """By way of cm (section 6.22). cm to ets is not linear, so it needs more harmonics."""
        cycle = self.walk(_CONVERSION_FRAMES, _CONVERSION_FRAMES / self.period_s)
        return cycle.walker(family, harmonics)


def point_lights(walker: Walker) -> FloatArray:
    """cmF in the 15-marker set: the period, then each wave's weights for the segments' origins."""
    if walker.family != "cm":
        walker = walker.converted("cm", walker.harmonics)
    origins = walker.coefficients.reshape(-1, _SEGMENTS, 3, 3)[:, :, ORIGIN]
    return np.asarray(np.r_[walker.period_s, origins.ravel()])
