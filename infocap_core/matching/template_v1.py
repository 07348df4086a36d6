"""Templates of format 1, which held each reference as bands, turned and warped onto their mean.

Each reference's movement is rebuilt from its positions, velocities and accelerations. Those have
unknown scales, and the warp took the time between frames with it: both follow from how each band
changes with the next. The habits were kept as measured, and give the size and the duration.
"""

from dataclasses import replace
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from infocap_core import limits
from infocap_core.arrays import FloatArray
from infocap_core.matching.habits import ASPECT, JERK, LENGTH, RHYTHM, SIZE, SLANT, SPEED, TREMOR
from infocap_core.matching.profile import RECENT_REFERENCES, Profile
from infocap_core.matching.reference import Reference
from infocap_core.signal.filters import smooth
from infocap_core.signal.movement import FRAME_MS, FRAME_RANGE, Movement
from infocap_core.trace import AXES, Sensor

_STEPS_PER_UNIT = 16
_HABITS = [SPEED, SIZE, LENGTH, RHYTHM, TREMOR, JERK, ASPECT, SLANT]  # in their stored order
# The gaps between frames and the bands' scales each depend on the other, and settle in this many.
_ROUNDS = 4
# Where the bands change by less than their rounding, a gap is taken to be one frame.
_ROUNDING = 0.02
# In frames. Summed velocities give the detail, and the coarser positions correct their drift.
_DRIFT_SMOOTHING, _POSTURE_SMOOTHING = 10.0, 2.0
# Warped onto one mean, the rebuilt references are more like each other than the drawings were, and
# less like a new one. At this share their owners get in about as often as after a new enrolment.
_OWN_BITS_SHARE = 0.97


class _Stored(msgspec.Struct, forbid_unknown_fields=True):
    sensor: Sensor
    names: tuple[str, ...]
    fingers: Annotated[int, Meta(ge=1, le=limits.MAX_FINGERS)]
    enrolled: Annotated[int, Meta(ge=2, le=limits.MAX_SAMPLES)]
    references: Annotated[int, Meta(ge=2, le=limits.MAX_SAMPLES + RECENT_REFERENCES)]
    duration_ms: float
    # The basis (channels, channels), own bits (references,) and habits (references, 8), float64.
    numbers: bytes
    # (references, channels + 1, frames) int8. The channels are every finger's position, velocity,
    # acceleration and direction, the offsets of a hand's other points, and three scalars for each
    # finger. The contact flag follows them.
    steps: bytes


def migrated(body: bytes) -> Profile:
    """Raises `ValueError` or `msgspec.DecodeError` if the parts do not fit together."""
    stored = msgspec.msgpack.decode(body, type=_Stored)
    axes, count = len(AXES[stored.sensor]), stored.references
    channels = stored.fingers * (4 * axes + 3) + axes * len(stored.names[1:])
    measured = np.frombuffer(stored.numbers, "<f8")[channels**2 + count :].reshape(count, 8)
    steps = np.frombuffer(stored.steps, np.int8).reshape(count, channels + 1, -1)
    is_hand = stored.sensor == "leap"
    if not (
        stored.enrolled <= count
        and FRAME_RANGE[0] <= steps.shape[2] <= FRAME_RANGE[1]
        and is_hand == bool(stored.names)
        and not (is_hand and stored.fingers > 1)
        and (np.abs(measured) < 100).all()
    ):
        raise ValueError
    frames = steps.transpose(0, 2, 1) / _STEPS_PER_UNIT
    rebuilt = [_movement(stored, *each) for each in zip(frames, measured, strict=True)]
    profile = Profile.of(rebuilt[: stored.enrolled])
    for movement in rebuilt[stored.enrolled :]:
        comparison = profile.compare(movement)
        assert comparison is not None
        profile = profile.learning(comparison.attempt)
    references = zip(profile.references, measured, strict=True)
    return replace(profile, references=tuple(_corrected(*each) for each in references))


def _corrected(reference: Reference, measured: FloatArray) -> Reference:
    habits = reference.habits.copy()
    habits[:, _HABITS] = measured
    return replace(reference, habits=habits, own_bits=_OWN_BITS_SHARE * reference.own_bits)


def _movement(stored: _Stored, frames: FloatArray, measured: FloatArray) -> Movement:
    """From one reference's (frames, channels + 1) bands, and its habits."""
    axes, (speed, size, length) = len(AXES[stored.sensor]), measured[:3]
    width, others = axes * stored.fingers, len(stored.names[1:])
    # Where the warp held a frame, it is there again, to the last digit.
    frames = frames[np.r_[True, np.diff(frames[:-1], axis=0).any(axis=1), True]]
    times, velocity = _timed(*np.split(frames[:, : 3 * width], 3, axis=1))
    down_share = np.trapezoid(frames[:, -1].clip(0.01, 1), times) / times[-1]
    duration_ms = min(np.exp(length + size - speed) / down_share, limits.MAX_DURATION_MS)
    count = int(np.clip(duration_ms / FRAME_MS[stored.sensor] + 1, *FRAME_RANGE))
    even, step = np.linspace(0, times[-1], count, retstep=True)
    frames, moves = _at(even, times, frames), _at(even - step / 2, times, velocity) * step
    path = moves.cumsum(axis=0)
    path += smooth(frames[:, :width] - path, _DRIFT_SMOOTHING)
    positions, contact = path.reshape(count, -1, axes), frames[:, -1].clip(0, 1)
    if others:  # A hand's own size was not kept, and no band depends on it.
        posture = smooth(frames[:, 4 * axes : (4 + others) * axes].copy(), _POSTURE_SMOOTHING)
        positions = np.hstack([positions, positions + posture.reshape(count, -1, axes)])
    # The position band had unit power in each of its channels.
    positions *= np.exp(size) / np.sqrt(width)
    frame_ms = float(duration_ms / (count - 1))
    return Movement(stored.sensor, stored.names, positions, contact, frame_ms, None)


def _at(wanted: FloatArray, times: FloatArray, rows: FloatArray) -> FloatArray:
    return np.column_stack([np.interp(wanted, times, column) for column in rows.T])


def _timed(
    position: FloatArray, velocity: FloatArray, acceleration: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Each frame's time, and its velocity in the position's units."""
    gaps = np.ones(len(position) - 1)
    changes = np.diff(np.hstack([position, velocity]), axis=0)
    for _ in range(_ROUNDS):
        scaled = _as_rate_of(position, velocity, gaps)
        rates = _midway(np.hstack([scaled, _as_rate_of(velocity, acceleration, gaps)]))
        fitted = (rates * changes).sum(axis=1) + _ROUNDING**2
        gaps = (fitted / ((rates * rates).sum(axis=1) + _ROUNDING**2)).clip(0.5)
    return np.r_[0, gaps.cumsum()], scaled


def _as_rate_of(band: FloatArray, rate: FloatArray, gaps: FloatArray) -> FloatArray:
    """`rate`, with the scale and the mean at which it adds up to the changes of `band`."""
    rate = rate - np.average(_midway(rate), axis=0, weights=gaps)
    changes, moves = np.diff(band, axis=0), _midway(rate) * gaps[:, np.newaxis]
    mean = changes.sum(axis=0) / gaps.sum()
    scale = np.vdot(changes - np.outer(gaps, mean), moves) / (np.vdot(moves, moves) + 1e-9)
    return np.asarray(scale * rate + mean)


def _midway(rows: FloatArray) -> FloatArray:
    return (rows[1:] + rows[:-1]) / 2
