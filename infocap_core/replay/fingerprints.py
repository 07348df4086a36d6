"""A movement's outlines, in few bytes. An outline is at even distances, which no timing moves."""

from typing import NamedTuple

import msgspec
import numpy as np

from infocap_core.arrays import BoolArray, FloatArray, Int8Array
from infocap_core.errors import InfocapError
from infocap_core.kernel import kernel
from infocap_core.signal.arc_length import evenly_along, steady_arc_length
from infocap_core.signal.filters import smooth
from infocap_core.signal.movement import Movement

POINTS = 192
_COARSE_POINTS = POINTS // 2
# An outline is traced at four times its points and then blurred over a few, so that none aliases.
_OVERSAMPLING = 4
_FINE_BLUR, _COARSE_BLUR = 2.0, 4.0
_LEAST_CONTACT = 0.7
# A movement is smoothed in time, so a faster copy has rounder corners. This much sharpening gave
# retimed copies of real traces their smallest gaps.
_SHARPENING = 1.6
_JITTER_SHARE = 0.02
_MOST_STEPS = 126

_VERSION = b"\x02"
# For each outline, the coarse one first: a bit a point for contact, and the moves along each axis.
_STORED = msgspec.msgpack.Decoder(list[tuple[bytes, bytes]])
# Format 1 had no version byte. Its second outline is our coarse one, and one finger had no z.
_V1 = np.dtype([("scales", "V12"), ("contact", "i1", (2, 96)), ("moves", "i1", (3, 2, 96))])
_V1_BYTES = (_V1.itemsize - 2 * 96, _V1.itemsize)


class Outline(NamedTuple):
    """`points` is (POINTS, 3), centred and of unit size. `down` is where the pen touches."""

    points: FloatArray
    down: BoolArray


def fingerprint(movement: Movement) -> bytes:
    """A few hundred bytes a finger. They reveal the gesture, so store them encrypted.

    Take the movement from `Template.movement`: what the matcher ignores cannot then hide a copy.
    """
    if not isinstance(movement, Movement):
        raise InfocapError("invalid_option", "fingerprint takes what `template.movement` gives.")
    whole, contact = movement.drawn, movement.contact
    fingers = [np.ascontiguousarray(movement.positions[:, n]) for n in range(movement.fingers)]
    if len(fingers) > 1:  # A pinch moves no centre, so add its span. Neither has an order.
        offsets = movement.positions - movement.positions.mean(axis=1, keepdims=True)
        whole = np.column_stack([sum(fingers), np.sqrt((offsets**2).sum(axis=(1, 2)))])
    traced = [_traced(whole, whole, contact, _COARSE_POINTS, _COARSE_BLUR)]
    for path in fingers:
        detail = path - smooth(path, movement.smoothing_ms / movement.frame_ms)
        traced.append(_traced(path, path + _SHARPENING * detail, contact, POINTS, _FINE_BLUR))
    stored = [(np.packbits(down).tobytes(), moves.tobytes()) for down, moves in traced]
    return _VERSION + msgspec.msgpack.encode(stored)


def coarse_outline(stored: bytes) -> Outline:
    """Of the gesture as a whole."""
    return _outline(*_parts(stored)[0])


def fine_outlines(stored: bytes) -> list[Outline]:
    """One for each finger. Format 1 has none."""
    return [_outline(*part) for part in _parts(stored)[1:]]


def _parts(stored: bytes) -> list[tuple[bytes, bytes]]:
    if len(stored) in _V1_BYTES:
        record = np.frombuffer(stored.ljust(_V1.itemsize, b"\0"), _V1)[0]
        down = np.packbits(record["contact"][1] > _LEAST_CONTACT * _MOST_STEPS)
        return [(down.tobytes(), record["moves"][:, 1].tobytes())]
    try:
        parts = _STORED.decode(stored[1:])
    except msgspec.DecodeError:
        parts = []
    if len(parts) < 2 or not stored.startswith(_VERSION):
        raise _damaged()
    return parts


def _outline(down: bytes, moves: bytes) -> Outline:
    count = 8 * len(down)
    if count not in (_COARSE_POINTS, POINTS) or len(moves) not in (2 * count, 3 * count):
        raise _damaged()
    bits = np.unpackbits(np.frombuffer(down, np.uint8)).view(bool).repeat(POINTS // count)
    return Outline(_points(np.frombuffer(moves, np.int8).reshape(-1, count)), bits)


def _damaged() -> InfocapError:
    return InfocapError("invalid_fingerprint", "A stored fingerprint is damaged.")


@kernel
def _traced(
    path: FloatArray, shown: FloatArray, contact: FloatArray, count: int, blur: float
) -> tuple[BoolArray, Int8Array]:
    """`shown` at even distances along `path`: its contact, and its (axes, count) moves.

    Those are in steps that the longest move just fills.
    """
    axes, variance = path.shape[1], 1e-24
    columns = np.empty((len(path), axes + 1))
    for k in range(axes):
        variance += path[:, k].var()
        for i in range(len(path)):
            columns[i, k], columns[i, axes] = shown[i, k], contact[i]
    _, travelled = steady_arc_length(path, _JITTER_SHARE * np.sqrt(variance))
    traced = smooth(evenly_along(columns, travelled, _OVERSAMPLING * count), blur)
    even, step = traced[_OVERSAMPLING // 2 :: _OVERSAMPLING], 1e-24
    for k in range(axes):
        for n in range(1, count):
            step = max(step, abs(even[n, k] - even[n - 1, k]) / _MOST_STEPS)
    down, moves = np.empty(count, np.bool_), np.empty((axes, count), np.int8)
    for k in range(axes):
        reached = 0
        for n in range(count):
            moves[k, n] = round((even[n, k] - even[0, k]) / step) - reached
            reached += moves[k, n]
            down[n] = even[n, axes] > _LEAST_CONTACT
    return down, moves


@kernel
def _points(moves: Int8Array) -> FloatArray:
    points, power = np.zeros((POINTS, 3)), 1e-24
    stride = POINTS // moves.shape[1]
    for k in range(len(moves)):
        for n in range(1, moves.shape[1]):
            points[n * stride, k] = points[(n - 1) * stride, k] + moves[k, n]
        if stride > 1:  # A cubic through each four points gives the one between the middle two.
            for n in range(1, POINTS, 2):
                near = points[n - 1, k] + points[min(n + 1, POINTS - 2), k]
                far = points[max(n - 3, 0), k] + points[min(n + 3, POINTS - 2), k]
                points[n, k] = (9 * near - far) / 16
        centre = points[:, k].mean()
        for n in range(POINTS):
            points[n, k] -= centre
            power += points[n, k] ** 2 / POINTS
    for n in range(POINTS):
        for k in range(3):
            points[n, k] /= np.sqrt(power)
    return points
