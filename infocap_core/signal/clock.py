"""Repair of the timestamps that real devices report."""

from collections.abc import Sequence

import numpy as np

from infocap_core.arrays import FloatArray, IntArray
from infocap_core.errors import InfocapError
from infocap_core.kernel import kernel
from infocap_core.limits import MAX_DURATION_MS
from infocap_core.signal.strokes import Strokes
from infocap_core.trace import Trace

# Batched events arrive up to 25 ms out of step, and loggers leave a few stray stamps. When more
# lag far beyond that, the clock itself was reset.
MAX_STEP_BACK_MS = 100.0
_STRAY_SHARE = 0.05
# Strokes change course every 100 ms or so: a tick this long hides their rhythm.
COARSE_TICK_MS = 50.0
_DEFAULT_STEP_MS = 8.0
_POINTS_TO_JUDGE = 16
_SOUND, _GOES_BACK, _IN_SECONDS, _COARSE = range(4)


def steadied(trace: Trace, tracks: Sequence[int]) -> Strokes:
    """Those tracks with strictly rising times, or a refusal that names a clock's fault."""
    table, edges, fault, track, tick_ms = _steadied(trace.table, trace.edges, np.array(tracks))
    if fault == _GOES_BACK:
        raise InfocapError(
            "broken_clock",
            f"tracks[{track}].t goes back by over {MAX_STEP_BACK_MS:.0f} ms. Use a steady clock.",
        )
    if fault == _IN_SECONDS:
        raise InfocapError(
            "broken_clock",
            f"tracks[{track}].t seems to be in seconds, and must be in milliseconds.",
        )
    if fault == _COARSE:
        pace = "never advances" if np.isinf(tick_ms) else f"ticks only every {tick_ms:.0f} ms"
        raise InfocapError(
            "coarse_clock",
            f"The clock of tracks[{track}].t is too coarse: it {pace}. "
            "Record each point's own time, to 20 ms or better.",
        )
    return Strokes(table, edges)


@kernel
def _steadied(
    table: FloatArray, edges: IntArray, tracks: IntArray
) -> tuple[FloatArray, IntArray, int, int, float]:
    """The strokes, and the first fault with its track and that clock's tick."""
    steady, new_edges = _without_doubles(table, edges, tracks)
    for n in range(len(tracks)):
        fault, tick_ms = _mend(steady[0, new_edges[n] : new_edges[n + 1]])
        if fault != _SOUND:
            return steady, new_edges, fault, tracks[n], tick_ms
    return steady, new_edges, _SOUND, 0, 0.0


@kernel
def _without_doubles(
    table: FloatArray, edges: IntArray, tracks: IntArray
) -> tuple[FloatArray, IntArray]:
    """Drop each event that was delivered again, with the same time and place."""
    kept, count = np.empty(table.shape[1], np.int64), 0
    new_edges = np.zeros(len(tracks) + 1, np.int64)
    for n in range(len(tracks)):
        start = edges[tracks[n]]
        for i in range(start, edges[tracks[n] + 1]):
            is_new = i == start
            for k in range(len(table)):
                is_new |= table[k, i] != table[k, i - 1]
            kept[count] = i
            count += is_new
        new_edges[n + 1] = count
    new_table = np.empty((len(table), count))
    for k in range(len(table)):
        for i in range(count):
            new_table[k, i] = table[k, kept[i]]
    return new_table, new_edges


@kernel
def _mend(t_ms: FloatArray) -> tuple[int, float]:
    """Make one track's times rise. Returns the fault that forbids it, and the clock's tick."""
    count, span_ms = len(t_ms), t_ms[-1] - t_ms[0]
    lagging, tick_ms, ticks = _spread_ties(t_ms)
    if lagging > _STRAY_SHARE * count:
        return _GOES_BACK, tick_ms
    if count >= _POINTS_TO_JUDGE:
        if 0 < span_ms < min(count / 4, MAX_DURATION_MS / 1000):
            return _IN_SECONDS, tick_ms
        if tick_ms >= COARSE_TICK_MS and count >= 2 * ticks:
            return _COARSE, tick_ms
    return _SOUND, tick_ms


@kernel
def _spread_ties(t_ms: FloatArray) -> tuple[int, float, int]:
    """Space out, in place, the points whose time fails to advance.

    Returns how many points lag far, the shortest tick and the number of ticks.
    """
    count = len(t_ms)
    lagging, shortest_tick, last_step = 0, np.inf, _DEFAULT_STEP_MS
    first, ticks = 0, 0
    while first < count:
        following = first + 1
        while following < count and t_ms[following] <= t_ms[first]:
            lagging += t_ms[first] - t_ms[following] > MAX_STEP_BACK_MS
            following += 1
        tied = following - first
        if following < count:
            tick = t_ms[following] - t_ms[first]
            shortest_tick = min(shortest_tick, tick)
            # A tie before a rest belongs to the movement, not to the rest.
            last_step = min(tick / tied, max(2 * last_step, COARSE_TICK_MS / 2))
        for offset in range(1, tied):
            t_ms[first + offset] = t_ms[first] + offset * last_step
        first = following
        ticks += 1
    return lagging, shortest_tick, ticks
