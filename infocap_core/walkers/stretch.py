"""Finds the gait cycles in a recording, and the longest stretch of steady, straight walking.

A step ends when the ankles pass each other. Nothing here asks for travel, so a treadmill will do.
"""

from dataclasses import dataclass

import numpy as np

from infocap_core.arrays import BoolArray, FloatArray
from infocap_core.errors import InfocapError
from infocap_core.space.geometry import unit
from infocap_core.walkers.body import ANKLES, HIPS, PELVIS, leftward, leg_length

# The thesis's walks had two to four cycles. Over many more, one period no longer fits them all.
MAX_CYCLES = 4
_PERIODS_S = (0.6, 3.0)
_MIN_STEP = 0.12  # leg lengths
_MAX_BOUNCE = 0.02  # leg lengths
_MAX_LIMP = 1.6  # one step's time over the other's
_MAX_TURN = np.radians(12)
_MAX_CHANGE = np.log(1.25)
_PASSING_S = 0.08


@dataclass(frozen=True, slots=True, eq=False)
class _Cycles:
    """One for each step, from its start to the same foot's next.

    `changes` is (cycles, 2 ends, measures), scaled so that a steady walk keeps each within 1.
    """

    starts: FloatArray
    stops: FloatArray
    walked: BoolArray
    changes: FloatArray


def walking_stretch(
    origins: FloatArray, fps: float, window: range | None = None
) -> tuple[range, float]:
    """The frames to use of (frames, segments, 3) with z up, and the gait period in seconds.

    A `window` is kept as it is given, unless it is too long and is searched instead.
    """
    cycles = _cycles(origins / leg_length(origins), fps)
    periods, chosen = cycles.stops - cycles.starts, cycles.walked
    if window is not None:
        ends = np.clip([cycles.starts, cycles.stops], window.start, window.stop)
        inside = (ends[1] - ends[0]) / periods * chosen
        chosen = inside > max(0.5, 0.9 * inside.max())
        if not chosen.any():
            raise _refusal("has no cycle of walking in the window given")
        period = periods[chosen].mean()
        stop = max(window.stop, window.start + round(period))
        if len(window) < 0.9 * period or stop > len(origins):
            raise InfocapError(
                "invalid_window", f"The window is shorter than a gait cycle of {period:.0f} frames."
            )
        if len(window) < (MAX_CYCLES + 1) * period:
            return range(window.start, stop), float(period / fps)
        chosen = inside == 1
    run = _steadiest(cycles, chosen)
    frames = range(int(cycles.starts[run][0]), int(cycles.stops[run][-1]) + 2)
    return frames, float(periods[run].mean() / fps)


def _cycles(origins: FloatArray, fps: float) -> _Cycles:
    left_x, left_y = unit(leftward(origins, HIPS)[:, :2]).T
    apart = leftward(origins, ANKLES)
    lead = apart[:, 0] * left_y - apart[:, 1] * left_x  # how far the left foot is ahead
    passes = _passes(lead)
    if len(passes) < 3:
        raise _refusal("has no whole gait cycle, in which the feet pass each other three times")

    def at(series: FloatArray, times: FloatArray = passes) -> FloatArray:
        return np.interp(times, np.arange(len(series)), series)

    def paired(values: FloatArray) -> FloatArray:
        return np.asarray((values[:-1] + values[1:]) / 2)

    swings = at(lead, passes + _PASSING_S * fps) - at(lead, passes - _PASSING_S * fps)
    steps, height = np.diff(passes), origins[:, PELVIS, 2]
    periods_s = 2 * paired(steps) / fps
    tests = {
        "has steps too quick, slow or uneven for walking": (periods_s > _PERIODS_S[0])
        & (periods_s < _PERIODS_S[1])
        & (np.abs(np.diff(np.log(steps))) < np.log(_MAX_LIMP)),
        # The foot that swings is the higher one.
        "goes backwards": paired(paired(np.sign(swings) * at(apart[:, 2]))) > 0,
        # A walker vaults over the standing leg, and a runner sinks onto it.
        "is a run": paired(at(height, paired(passes)) - paired(at(height))) < _MAX_BOUNCE,
    }
    walked = np.ones(len(passes) - 2, bool)
    for fault, passed in tests.items():
        if not (walked := walked & passed).any():
            raise _refusal(fault)
    headings = at(np.unwrap(np.arctan2(left_y, left_x)))
    measures = np.column_stack([headings / _MAX_TURN, np.log(abs(swings) + 1e-9) / _MAX_CHANGE])
    return _Cycles(passes[:-2], passes[2:], walked, np.stack([measures[:-2], measures[2:]], 1))


def _passes(lead: FloatArray) -> FloatArray:
    """When the lead changes between two real steps, to a fraction of a frame."""
    clear = np.flatnonzero(np.abs(lead) > _MIN_STEP)
    last_clear = clear[:-1][np.diff(lead[clear] > 0)]
    crossings = np.flatnonzero(np.diff(lead > 0))
    before = crossings[np.searchsorted(crossings, last_clear)]
    return np.asarray(before + lead[before] / (lead[before] - lead[before + 1]))


def _steadiest(cycles: _Cycles, chosen: BoolArray) -> slice:
    """The most cycles in a row that keep their heading and pace, and of those the evenest."""
    for count in range(min(2 * MAX_CYCLES - 1, len(chosen)), 0, -1):
        runs = np.arange(len(chosen) - count + 1)[:, np.newaxis] + np.arange(count)
        # Like is compared with like: the passes of one foot, and then those of the other.
        feet = [cycles.changes[runs[:, foot::2]] for foot in range(min(count, 2))]
        change = np.max([np.ptp(foot, axis=(1, 2)).max(axis=1) for foot in feet], axis=0)
        periods = np.log((cycles.stops - cycles.starts)[runs])
        change = np.maximum(change, 2 * np.ptp(periods, axis=1) / _MAX_CHANGE)
        change[~chosen[runs].all(axis=1)] = np.inf
        if change[best := int(change.argmin())] < 1:
            return slice(best, best + count)
    raise _refusal("never keeps its heading and pace for a whole gait cycle")


def _refusal(fault: str) -> InfocapError:
    return InfocapError("not_a_walk", f"This is not a straight walk: the movement {fault}.")
