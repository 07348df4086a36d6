"""Fitts's law (Modig 2016, chapter 2)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from infocap_core.arrays import FloatArray

Form = Literal["fitts", "shannon"]
# A uniform spread this many deviations wide has a Gaussian's entropy. It holds 96% of the hits.
_DEVIATIONS_WIDE = float(np.sqrt(2 * np.pi * np.e))
# Conditions closer than this are one, and give no slope.
_LEAST_RANGE_BITS = 0.1


@dataclass(frozen=True, slots=True)
class Law:
    """MT = a + b ID over the conditions' means (eq. 2.5), and the two throughputs.

    `mean_bps` is the mean ID / MT (eq. 2.9), and `slope_bps` is 1 / b (eq. 2.8). The line needs
    two levels of difficulty, and its throughput a positive slope.
    """

    form: Form
    width: Literal["nominal", "effective"]
    mean_bps: float
    slope_bps: float | None = None
    a_s: float | None = None
    b_s_per_bit: float | None = None
    r_squared: float | None = None


def difficulty_bits(distance: float, width: float, form: Form) -> float:
    """Equations 2.3 and 2.10."""
    return float(np.log2(2 * distance / width if form == "fitts" else distance / width + 1))


def effective_width(overshoots: FloatArray) -> float:
    """From how far past the target's centre each tap lands, along the movement (section 2.2)."""
    return _DEVIATIONS_WIDE * float(overshoots.std(ddof=1))


def fit_law(
    form: Form, width: Literal["nominal", "effective"], bits: FloatArray, time_s: FloatArray
) -> Law:
    mean_bps = float((bits / time_s).mean())
    if np.ptp(bits) < _LEAST_RANGE_BITS:
        return Law(form, width, mean_bps)
    slope, intercept = map(float, np.polyfit(bits, time_s, 1))
    if np.ptp(time_s) < 1e-9:  # as with a metronome
        return Law(form, width, mean_bps, None, intercept, 0.0)
    r_squared = float(np.corrcoef(bits, time_s)[0, 1] ** 2)
    return Law(form, width, mean_bps, 1 / slope if slope > 0 else None, intercept, slope, r_squared)
