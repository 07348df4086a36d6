"""A movement's outline in time, in few bytes: a login rewrites some fifty of them."""

from collections.abc import Sequence

import numpy as np

from infocap_core.arrays import Float32Array, FloatArray, Int8Array
from infocap_core.errors import InfocapError
from infocap_core.kernel import kernel
from infocap_core.signal.filters import derivative, smooth
from infocap_core.signal.movement import Movement

POINTS = 96
CONTACT = 3  # The row after x, y and z.

# Positions are stored as moves, in steps that the longest move just fills. A plain outline,
# which must be told from its repeats most finely, then has the finest steps.
_MOST_STEPS = 126
_STEP_UNIT = 2.0**-24
# All whole numbers, so that no bytes can hand the kernels a NaN.
_STORED = np.dtype([("span_ms", "<u4"), ("step", "<u4"), ("moves", "i1", (4, POINTS))])
_SMOOTHING_MS = 30.0
# The outline spans the middle of the movement's energy, which no idle end can shift.
_END_ENERGY = 0.01


def fingerprint(movement: Movement) -> bytes:
    """An outline in time, of fixed size. It reveals the gesture, so store it encrypted.

    Take the movement from `Template.movement`: what the matcher ignores cannot then hide a copy.
    """
    if not isinstance(movement, Movement):
        raise InfocapError("invalid_option", "fingerprint takes what `template.movement` gives.")
    path = movement.drawn
    if movement.fingers > 1:  # A pinch moves no centre, so add its span. Neither has an order.
        offsets = movement.positions - movement.positions.mean(axis=1, keepdims=True)
        spans = np.sqrt((offsets**2).sum(axis=(1, 2)))
        path = np.column_stack([movement.positions.sum(axis=1), spans])
    return np.array(_packed(path, movement.contact, movement.frame_ms), _STORED).tobytes()


def unpacked(fingerprints: Sequence[bytes]) -> tuple[Float32Array, FloatArray]:
    """(fingerprints, 4, POINTS) outlines of unit size, and the time that each spans."""
    if set(map(len, fingerprints)) != {_STORED.itemsize}:
        raise InfocapError("invalid_fingerprint", "A stored fingerprint is damaged.")
    stored = np.frombuffer(b"".join(fingerprints), _STORED)
    outlines = _outlines(stored["moves"].copy(), stored["step"] * _STEP_UNIT)
    return outlines, np.maximum(stored["span_ms"], 1.0)


@kernel
def _packed(path: FloatArray, contact: FloatArray, frame_ms: float) -> tuple[int, int, Int8Array]:
    columns = np.zeros((len(path), 4))
    for i in range(len(path)):
        columns[i, CONTACT] = contact[i]
        for k in range(path.shape[1]):
            columns[i, k] = path[i, k]
    columns = smooth(columns, max(_SMOOTHING_MS / frame_ms, len(path) / POINTS))
    first, last = _energetic_span(derivative(columns))
    outline, power, step = np.empty((4, POINTS)), 1e-24, 1e-24
    for n in range(POINTS):
        time = first + n * (last - first) / (POINTS - 1)
        i = min(int(time), len(columns) - 2)
        for k in range(4):
            outline[k, n] = columns[i, k] + (time - i) * (columns[i + 1, k] - columns[i, k])
    for k in range(3):
        power += outline[k].var()
        for n in range(1, POINTS):
            step = max(step, abs(outline[k, n] - outline[k, n - 1]) / _MOST_STEPS)
    moves = np.empty((4, POINTS), np.int8)
    for k in range(3):
        reached = 0
        for n in range(POINTS):
            moves[k, n] = round((outline[k, n] - outline[k, 0]) / step) - reached
            reached += moves[k, n]
    for n in range(POINTS):
        moves[CONTACT, n] = round(outline[CONTACT, n] * _MOST_STEPS)
    return round((last - first) * frame_ms), round(step / np.sqrt(power) / _STEP_UNIT), moves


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
    outlines = np.empty(moves.shape, np.float32)
    for index in range(len(moves)):
        for k in range(3):
            reached, step = 0, np.float32(steps[index])
            for n in range(POINTS):
                reached += moves[index, k, n]
                outlines[index, k, n] = np.float32(reached) * step
        for n in range(POINTS):
            outlines[index, CONTACT, n] = moves[index, CONTACT, n] / _MOST_STEPS
    return outlines
