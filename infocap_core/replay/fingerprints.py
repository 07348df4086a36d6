"""A movement's outlines, in few bytes: a login rewrites some fifty of them.

One outline is at even times. The other is at even distances, which no change of timing moves.
"""

from collections.abc import Sequence

import numpy as np

from infocap_core.arrays import Float32Array, FloatArray, Int8Array
from infocap_core.errors import InfocapError
from infocap_core.kernel import kernel
from infocap_core.signal.filters import derivative, smooth
from infocap_core.signal.movement import Movement
from infocap_core.signal.towing import evenly_along, towed

POINTS = 96
IN_TIME, IN_SPACE = 0, 1
_CONTACT = 3  # The column after x, y and z.

# Positions are stored as moves, in steps that the longest move just fills. A plain outline,
# which must be told from its repeats most finely, then has the finest steps.
_MOST_STEPS = 126
_STEP_UNIT = 2.0**-24
# All whole numbers, so that no bytes can hand the kernels a NaN.
_STORED = np.dtype(
    [
        ("span_ms", "<u4"),
        ("steps", "<u4", 2),
        ("contact", "i1", (2, POINTS)),
        ("moves", "i1", (3, 2, POINTS)),
    ]
)
# One finger has no z, and its fingerprint ends before that.
_FLAT_BYTES = _STORED.itemsize - 2 * POINTS
_SMOOTHING_MS = 30.0
_JITTER_SHARE = 0.02
_OVERSAMPLING = 4
# The outline spans the middle of the movement's energy, which no idle end can shift.
_END_ENERGY = 0.01


def fingerprint(movement: Movement) -> bytes:
    """A few hundred bytes. They reveal the gesture, so store them encrypted.

    Take the movement from `Template.movement`: what the matcher ignores cannot then hide a copy.
    """
    if not isinstance(movement, Movement):
        raise InfocapError("invalid_option", "fingerprint takes what `template.movement` gives.")
    path = movement.drawn
    if movement.fingers > 1:  # A pinch moves no centre, so add its span. Neither has an order.
        offsets = movement.positions - movement.positions.mean(axis=1, keepdims=True)
        spans = np.sqrt((offsets**2).sum(axis=(1, 2)))
        path = np.column_stack([movement.positions.sum(axis=1), spans])
    stored = np.array(_packed(path, movement.contact, movement.frame_ms), _STORED).tobytes()
    return stored[:_FLAT_BYTES] if path.shape[1] == 2 else stored


def unpacked(fingerprints: Sequence[bytes]) -> tuple[Float32Array, FloatArray, FloatArray]:
    """(fingerprints, 2, 3, POINTS) outlines of unit size, and the time that each spans.

    Then, for the first alone, its (2, POINTS) contact, from 0 lifted to 1 down.
    """
    if not set(map(len, fingerprints)) <= {_FLAT_BYTES, _STORED.itemsize}:
        raise InfocapError("invalid_fingerprint", "A stored fingerprint is damaged.")
    whole = b"".join([each.ljust(_STORED.itemsize, b"\0") for each in fingerprints])
    stored = np.frombuffer(whole, _STORED)
    return (
        _outlines(stored["moves"].copy(), stored["steps"] * _STEP_UNIT),
        np.maximum(stored["span_ms"], 1.0),
        stored["contact"][0] / _MOST_STEPS,
    )


@kernel
def _packed(
    path: FloatArray, contact: FloatArray, frame_ms: float
) -> tuple[int, tuple[int, int], Int8Array, Int8Array]:
    columns, variance = np.zeros((len(path), 4)), 1e-24
    for k in range(path.shape[1]):
        variance += path[:, k].var()
        for i in range(len(path)):
            columns[i, k], columns[i, _CONTACT] = path[i, k], contact[i]
    down, moves = np.empty((2, POINTS), np.int8), np.empty((3, 2, POINTS), np.int8)
    in_time = smooth(columns, max(_SMOOTHING_MS / frame_ms, len(path) / POINTS))
    frames, time_step = _pack(in_time, down[IN_TIME], moves[:, IN_TIME])
    _, travelled = towed(path, _JITTER_SHARE * np.sqrt(variance))
    in_space = evenly_along(columns, travelled, _OVERSAMPLING * POINTS)
    _, space_step = _pack(
        smooth(in_space, float(_OVERSAMPLING)), down[IN_SPACE], moves[:, IN_SPACE]
    )
    return round(frames * frame_ms), (time_step, space_step), down, moves


@kernel
def _pack(columns: FloatArray, down: Int8Array, moves: Int8Array) -> tuple[int, int]:
    """Fills `down` and `moves`. Returns how many rows they span, and the size of a step."""
    first, last = _energetic_span(derivative(columns))
    spanned = columns[first : last + 1]
    outline = evenly_along(spanned, np.arange(float(len(spanned))), POINTS).T
    power = step = 1e-24
    for k in range(3):
        power += outline[k].var()
        for n in range(1, POINTS):
            step = max(step, abs(outline[k, n] - outline[k, n - 1]) / _MOST_STEPS)
    for k in range(3):
        reached = 0
        for n in range(POINTS):
            moves[k, n] = round((outline[k, n] - outline[k, 0]) / step) - reached
            reached += moves[k, n]
    for n in range(POINTS):
        down[n] = round(outline[_CONTACT, n] * _MOST_STEPS)
    return last - first, round(step / np.sqrt(power) / _STEP_UNIT)


@kernel
def _energetic_span(velocity: FloatArray) -> tuple[int, int]:
    energy = np.zeros(len(velocity))
    for i in range(1, len(velocity)):
        energy[i] = energy[i - 1] + velocity[i, 0] ** 2 + velocity[i, 1] ** 2 + velocity[i, 2] ** 2
    first, last = 0, len(velocity) - 1
    while energy[first + 1] < _END_ENERGY * energy[-1]:
        first += 1
    while energy[last - 1] > (1 - _END_ENERGY) * energy[-1]:
        last -= 1
    return first, last


@kernel
def _outlines(moves: Int8Array, steps: FloatArray) -> Float32Array:
    outlines = np.empty((len(moves), 2, 3, POINTS), np.float32)
    for index in range(len(moves)):
        for kind in range(2):
            step, x, y, z = np.float32(steps[index, kind]), 0, 0, 0
            for n in range(POINTS):
                x += moves[index, 0, kind, n]
                y += moves[index, 1, kind, n]
                z += moves[index, 2, kind, n]
                outlines[index, kind, 0, n] = np.float32(x) * step
                outlines[index, kind, 1, n] = np.float32(y) * step
                outlines[index, kind, 2, n] = np.float32(z) * step
    return outlines
