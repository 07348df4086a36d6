"""Fitts's throughputs of a tapping task, beside its trajectories' (Modig 2016, section 6.2)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median
from typing import get_args

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.errors import InfocapError
from infocap_core.information.fitts import Form, Law, difficulty_bits, effective_width, fit_law
from infocap_core.motion import spacing, throughput
from infocap_core.motion.bounds import check_shape
from infocap_core.motion.resampling import frame_count
from infocap_core.study.tapping_log import Move

MIN_MOVES = 3
# Targets on a circle or on whole pixels are not all exactly as far apart.
_SAME_DISTANCE = 1.05
# A move this many times as long as its condition's median holds a break.
_PAUSE = 4
_LEAST_RATE_HZ = 10


@dataclass(frozen=True, slots=True)
class Condition:
    """One distance and width. The indices of difficulty are by form.

    `trajectory_bps` is the mean published throughput between neighbouring laps of the targets.
    """

    distance: float
    width: float
    effective_width: float
    moves: int
    time_s: float
    miss_rate: float
    bits: dict[Form, float]
    effective_bits: dict[Form, float] | None
    trajectory_bps: float | None


@dataclass(frozen=True, slots=True)
class Tapping:
    """`fps` is the trajectories' rate, if there are any. `left_out` moves are in no condition."""

    conditions: list[Condition]
    laws: list[Law]
    fps: float | None
    trajectory_bps: float | None
    left_out: int


def tapping(moves: Sequence[Move]) -> Tapping:
    rates = [spacing.usual_rate(t) for m in moves if len(t := np.unique(m.t_s)) > MIN_MOVES]
    fps = round(median(rates)) if rates and median(rates) >= _LEAST_RATE_HZ else None
    groups = [numbers for numbers in _alike(moves) if len(numbers) >= MIN_MOVES]
    if not groups:
        raise InfocapError("too_few_taps", f"No distance and width has {MIN_MOVES} moves.")
    conditions = [_condition({number: moves[number] for number in each}, fps) for each in groups]
    times = np.array([condition.time_s for condition in conditions])
    laws = []
    for form in get_args(Form):
        laws.append(fit_law(form, "nominal", np.array([c.bits[form] for c in conditions]), times))
        effective = [c.effective_bits[form] for c in conditions if c.effective_bits]
        if len(effective) == len(conditions):
            laws.append(fit_law(form, "effective", np.array(effective), times))
    known = [c.trajectory_bps for c in conditions if c.trajectory_bps is not None]
    left_out = len(moves) - sum(map(len, groups))
    return Tapping(conditions, laws, fps, fmean(known) if known else None, left_out)


def _alike(moves: Sequence[Move]) -> Iterator[list[int]]:
    """The numbers of the moves of each width and distance, without those that hold a break."""
    groups: list[list[int]] = []
    first = None
    for number, move in sorted(enumerate(moves), key=lambda m: (m[1].width, m[1].distance)):
        if (
            not first
            or move.width != first.width
            or move.distance > _SAME_DISTANCE * first.distance
        ):
            groups.append([])
            first = move
        groups[-1].append(number)
    for numbers in groups:
        longest = _PAUSE * median(moves[number].time_s for number in numbers)
        yield sorted(number for number in numbers if 0 < moves[number].time_s <= longest)


def _condition(numbered: dict[int, Move], fps: float | None) -> Condition:
    moves = list(numbered.values())
    distance, width = fmean(move.distance for move in moves), moves[0].width
    spread = effective_width(np.array([move.overshoot for move in moves]))

    def bits(width: float) -> dict[Form, float]:
        return {form: difficulty_bits(distance, width, form) for form in get_args(Form)}

    return Condition(
        distance,
        width,
        spread,
        len(moves),
        fmean(move.time_s for move in moves),
        fmean(not move.is_hit for move in moves),
        bits(width),
        # Taps that do not scatter at all were logged as the targets' centres.
        bits(spread) if spread > 1e-9 * distance else None,
        _trajectory_bps(numbered, fps) if fps else None,
    )


def _trajectory_bps(numbered: dict[int, Move], fps: float) -> float | None:
    """With CTW, and as in section 6.2 with no filter and no reduction."""
    laps: list[list[Move]] = []
    for number, move in numbered.items():
        if not (move.follows and number - 1 in numbered) or move.start == laps[-1][0].start:
            laps.append([])
        laps[-1].append(move)
    by_route = defaultdict(list)
    for lap in laps:
        by_route[lap[0].start, *(move.target for move in lap)].append(lap)
    figures = []
    for repeats in by_route.values():
        for one, other in pairwise(repeats):
            with suppress(InfocapError):  # A lap may have too few samples.
                a, b = _frames(one, fps), _frames(other, fps)
                figures += [throughput(*pair, fps, "ctw", "none").bps for pair in ((a, b), (b, a))]
    return fmean(figures) if figures else None


def _frames(lap: list[Move], fps: float) -> FloatArray:
    t_s, rows = np.unique(np.concatenate([move.t_s for move in lap]), return_index=True)
    check_shape(count := frame_count(t_s[-1] - t_s[0], fps), 2)
    points = np.vstack([move.points for move in lap])[rows]
    return spacing.evenly(t_s, points, fps, count, rests=True)
