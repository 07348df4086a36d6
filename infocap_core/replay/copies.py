"""Telling a copy of a recording from a new drawing: people never repeat themselves that well.

The attacker assumed here has a captured trace, and moves, scales, tilts, resamples, retimes or
jitters it. One who bends its shape as much as a person varies is a forger, for the matcher to stop.
"""

from collections.abc import Sequence

import numpy as np

from infocap_core.arrays import Float32Array, FloatArray
from infocap_core.kernel import kernel
from infocap_core.replay.fingerprints import IN_SPACE, IN_TIME, POINTS, unpacked
from infocap_core.signal.filters import derivative

# How near a copy lies, as a share of the gesture's size. People repeat a plain line almost
# exactly, so the allowance grows with the path's length, in sizes, beyond a line's.
_LINE_LENGTH = 2.7
_ALLOWANCE_PER_LENGTH = 0.006
_LEAST_ALLOWANCE, _MOST_ALLOWANCE = 0.005, 0.03
# Timing apart, people repeat more closely still, and a short path tells nothing at all.
_SHORT_LENGTH = 4.0
_UNTIMED_ALLOWANCE_PER_LENGTH = 0.0025
_LEAST_OVERLAP = 0.6
_REFITS = 4
# No copy starts out this far away, so refitting would be wasted.
_HOPELESS = 0.3
# Most outlines are plainly no copy, which a few of their points show.
_STRIDE = 4
_PLAINLY_OTHER = 1.6
# The rows of a probe: an outline's x, y and z, their velocities, and each point's weight.
_VELOCITY, _WEIGHT = 3, 6


def is_copy(fingerprint: bytes, earlier: Sequence[bytes]) -> bool:
    return bool(min(departures(fingerprint, earlier).tolist(), default=1) < 1)


def copies_among(fingerprints: Sequence[bytes]) -> list[int]:
    """The places of those that copy an earlier one."""
    return [n for n, each in enumerate(fingerprints) if is_copy(each, fingerprints[:n])]


def departures(fingerprint: bytes, earlier: Sequence[bytes]) -> FloatArray:
    """How far the trace lies from each earlier one, where a copy lies under 1."""
    return _departures(*unpacked([fingerprint, *earlier]))


@kernel
def _departures(outlines: Float32Array, spans_ms: FloatArray, contact: FloatArray) -> FloatArray:
    timed = _probes(outlines[0, IN_TIME], contact[IN_TIME])
    untimed = _probes(outlines[0, IN_SPACE], contact[IN_SPACE])
    allowance = _ALLOWANCE_PER_LENGTH * (_length(timed[0]) - _LINE_LENGTH)
    allowance = min(max(allowance, _LEAST_ALLOWANCE), _MOST_ALLOWANCE)
    untimed_allowance = _UNTIMED_ALLOWANCE_PER_LENGTH * (_length(untimed[0]) - _SHORT_LENGTH)
    untimed_allowance = min(untimed_allowance, _MOST_ALLOWANCE)
    result, scratch = np.empty(len(outlines) - 1), np.empty((3, POINTS), np.float32)
    for index in range(1, len(outlines)):
        # A copy at another pace spans the same outline. One with its ends cut or padded does
        # not, but keeps the same pace. One that is retimed unevenly keeps only its path.
        old, same_pace = outlines[index, IN_TIME], spans_ms[0] / spans_ms[index]
        start = _likeliest_start(timed[0], old, same_pace)
        result[index - 1] = min(
            _departure(timed, old, 0.0, 1.0, allowance, scratch),
            _departure(timed, old, start, same_pace, allowance, scratch),
            _departure(untimed, outlines[index, IN_SPACE], 0.0, 1.0, untimed_allowance, scratch),
        )
    return result


@kernel
def _departure(
    probes: tuple[Float32Array, Float32Array],
    old: Float32Array,
    start: float,
    step: float,
    allowance: float,
    scratch: Float32Array,
) -> float:
    if allowance <= 0:
        return np.inf
    whole, sparse = probes
    distance = _distance(sparse, old, start, step * _STRIDE, scratch)
    if distance < _PLAINLY_OTHER * allowance:
        distance = _distance(whole, old, start, step, scratch)
    return distance / allowance


@kernel
def _length(probe: Float32Array) -> float:
    length = 0.0
    for n in range(POINTS):
        x, y, z = probe[_VELOCITY, n], probe[_VELOCITY + 1, n], probe[_VELOCITY + 2, n]
        length += np.sqrt(x * x + y * y + z * z)
    return length


@kernel
def _probes(outline: Float32Array, contact: FloatArray) -> tuple[Float32Array, Float32Array]:
    return _probe(outline, contact, 1), _probe(outline, contact, _STRIDE)


@kernel
def _probe(outline: Float32Array, contact: FloatArray, stride: int) -> Float32Array:
    probe = np.empty((7, POINTS // stride), np.float32)
    velocity = derivative(outline.T.astype(np.float64))
    for n in range(POINTS // stride):
        for k in range(3):
            probe[k, n] = outline[k, n * stride]
            probe[_VELOCITY + k, n] = velocity[n * stride, k] * stride
        # Resampling moves the ends of a stroke, and with them the whole bridge to the next.
        probe[_WEIGHT, n] = contact[n * stride] ** 2 + 0.01
    return probe


@kernel
def _likeliest_start(new: Float32Array, old: Float32Array, step: float) -> float:
    """The time in `old` at which the new outline starts, by cross-correlating their velocities."""
    retimed, agreement = np.zeros((3, 2 * POINTS), np.float32), np.zeros(POINTS, np.float32)
    count = min(int((POINTS - 1) / step), 3 * POINTS // 2 - 1) + 1
    _read(old, 0.0, step, retimed, POINTS // 2, POINTS // 2 + count)
    for k in range(3):
        for m in range(POINTS // 2, POINTS // 2 + count - 1):
            retimed[k, m] = retimed[k, m + 1] - retimed[k, m]
        retimed[k, POINTS // 2 + count - 1] = 0
        for n in range(0, POINTS, 2):
            weight = new[_VELOCITY + k, n]
            if weight != 0:  # A screen has no z.
                for lag in range(POINTS):
                    agreement[lag] += weight * retimed[k, n + lag]
    best = 0
    for lag in range(POINTS):
        if agreement[lag] > agreement[best]:
            best = lag
    return float((best - POINTS // 2 + 0.5) * step)


@kernel
def _read(
    old: Float32Array, start: float, step: float, into: Float32Array, first: int, end: int
) -> None:
    """Fill columns `first` to `end` with the outline's positions from `start` on."""
    for n in range(np.uint64(first), np.uint64(end)):
        i = np.uint64(min(max(start, 0.0), POINTS - 2.0))
        done = np.float32(start - i)
        for k in range(3):
            into[k, n] = old[k, i] + done * (old[k, i + np.uint64(1)] - old[k, i])
        start += step


@kernel
def _distance(
    new: Float32Array, old: Float32Array, start: float, step: float, gaps: Float32Array
) -> float:
    """The mean gap where the outlines overlap, with `old` read from `start` in steps of `step`.

    Both of those are refined by Gauss-Newton for as long as that pays.
    """
    best, points = np.inf, new.shape[1]
    for _ in range(_REFITS):
        if not step > 0:
            break
        first = max(0, int(np.ceil(-start / step)))
        end = min(points, int((POINTS - 1 - start) / step) + 1)
        if end - first < _LEAST_OVERLAP * points:
            break
        _read(old, start + first * step, step, gaps, first, end)
        _subtract_fitted(new, gaps, first, end)
        total = on_shift = on_stretch = cross_power = 0.0
        weights = shift_power = stretch_power = 1e-12
        for n in range(np.uint64(first), np.uint64(end)):
            x, y, z, weight = gaps[0, n], gaps[1, n], gaps[2, n], new[_WEIGHT, n]
            u, v, w = new[_VELOCITY, n], new[_VELOCITY + 1, n], new[_VELOCITY + 2, n]
            weights += weight
            total += weight * np.sqrt(x * x + y * y + z * z)
            lag, power = weight * (x * u + y * v + z * w), weight * (u * u + v * v + w * w)
            on_shift, on_stretch = on_shift + lag, on_stretch + lag * n
            shift_power, cross_power = shift_power + power, cross_power + power * n
            stretch_power += power * n * n
        paid, best = total / weights < 0.9 * best, min(best, total / weights)
        if not paid or best > _HOPELESS:
            break
        scale = step / (shift_power * stretch_power - cross_power**2 + 1e-12)
        start += scale * (stretch_power * on_shift - cross_power * on_stretch)
        step += scale * (shift_power * on_stretch - cross_power * on_shift)
    return float(best)


@kernel
def _subtract_fitted(new: Float32Array, old: Float32Array, first: int, end: int) -> None:
    """Leave in `old` what remains of `new` once `old` is moved, scaled and tilted onto it."""
    span = range(np.uint64(first), np.uint64(end))  # Unsigned indices need no checks.
    weights = x0 = y0 = z0 = u0 = v0 = w0 = np.float32(0)
    for n in span:
        weight = new[_WEIGHT, n]
        weights += weight
        x0, y0, z0 = x0 + weight * old[0, n], y0 + weight * old[1, n], z0 + weight * old[2, n]
        u0, v0, w0 = u0 + weight * new[0, n], v0 + weight * new[1, n], w0 + weight * new[2, n]
    x0, y0, z0 = x0 / weights, y0 / weights, z0 / weights
    u0, v0, w0 = u0 / weights, v0 / weights, w0 / weights
    along = across = deep = power = np.float32(1e-24)
    for n in span:
        x, y, z, weight = old[0, n] - x0, old[1, n] - y0, old[2, n] - z0, new[_WEIGHT, n]
        along += weight * (x * new[0, n] + y * new[1, n])
        across += weight * (x * new[1, n] - y * new[0, n])
        deep += weight * z * new[2, n]
        power += weight * (x * x + y * y + z * z)
    flat = np.hypot(along, across)
    scale = (flat + deep) / power
    cos, sin = scale * along / flat, scale * across / flat
    for n in span:
        x, y, z = old[0, n] - x0, old[1, n] - y0, old[2, n] - z0
        old[0, n] = new[0, n] - u0 - (cos * x - sin * y)
        old[1, n] = new[1, n] - v0 - (sin * x + cos * y)
        old[2, n] = new[2, n] - w0 - scale * z
