"""Whole-gesture habits, which the bands leave out, and what a change in them costs."""

import math

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.kernel import kernel
from infocap_core.signal.filters import derivative, smooth
from infocap_core.signal.movement import Movement
from infocap_core.trace import Sensor

# Up to the aspect they are logs, so that a difference is a ratio and no unit matters. The last
# three are the angles by which the movement had to be turned.
SIZE, SPEED, RHYTHM, TREMOR, JERK, LENGTH, ASPECT, SLANT, TILT = range(9)
HABITS = TILT + 3
# Habits come in two rows: in the trace's own units, and in those of its surface.
AS_DRAWN, ON_SURFACE = range(2)

# One cause moves several habits, which lie together between these edges: the size, the pace and
# the proportions. Each cause is charged once, and never more than its bound. Lower bounds let
# lookalikes in, and higher ones kept out owners who drew 30% smaller and slower.
_CAUSE_EDGES = (SIZE, SPEED, LENGTH, HABITS)
_CAUSE_BOUNDS = (1.5, 3.0, 4.0)
# About twice what an owner's habits stray from one day to another. A quarter more or less measured
# alike.
TOLERANCE: dict[Sensor, float] = {"touch": 0.2, "leap": 0.3}
# Slow enough that a sensor's own noise and rate do not pass for the person's.
_JERK_SMOOTHING_MS = 22.0


def habits(movement: Movement, turn: FloatArray) -> FloatArray:
    """(2, HABITS), once the movement is turned. With no surface, the two rows are the same."""
    rest = movement.contact, movement.frame_ms, turn
    as_drawn = _habits(movement.drawn, *rest)
    if movement.surface is None:
        return np.array([as_drawn, as_drawn])
    # The shorter side limits a drawing, and people spread only partly into a longer one.
    sides = movement.surface.width, movement.surface.height
    units = [math.sqrt(side * min(sides)) for side in sides]
    return np.array([as_drawn, _habits(movement.drawn / (units * movement.fingers), *rest)])


@kernel
def charge(change: FloatArray, tolerance: float) -> float:
    """What it costs that an attempt's habits exceed a reference's by `change`."""
    total = 0.0
    for cause, bound in enumerate(_CAUSE_BOUNDS):
        cost = 0.0
        for k in range(_CAUSE_EDGES[cause], _CAUSE_EDGES[cause + 1]):
            departure = abs(change[k])
            if (
                k == SPEED
            ):  # A smaller drawing at the usual pace is slower, which is no second cause.
                departure = min(departure, abs(change[SPEED] - change[SIZE]))
            cost += np.log1p((departure / tolerance) ** 2)
        total += bound * np.tanh(cost / bound)
    return total


@kernel
def _habits(
    drawn: FloatArray, contact: FloatArray, frame_ms: float, turn: FloatArray
) -> FloatArray:
    axes = len(turn)
    weights = (contact + 1e-6) / (contact + 1e-6).sum()
    velocity = derivative(drawn)
    speed = power = 1e-24
    x_travel = y_travel = lean = 0.0
    centre = np.zeros(axes)
    for i in range(len(drawn)):
        for first in range(0, drawn.shape[1], axes):
            x = y = squares = 0.0
            for k in range(axes):
                x += turn[0, k] * velocity[i, first + k]
                y += turn[1, k] * velocity[i, first + k]
                squares += velocity[i, first + k] ** 2
                centre[k] += weights[i] * drawn[i, first + k] * axes / drawn.shape[1]
            speed += weights[i] * np.sqrt(squares)
            power += weights[i] * squares
            x_travel += weights[i] * abs(x)
            y_travel += weights[i] * abs(y)
            lean += weights[i] * x * y
    offsets = np.empty_like(drawn)
    for k in range(drawn.shape[1]):
        for i in range(len(drawn)):
            offsets[i, k] = drawn[i, k] - centre[k % axes]
    acceleration = derivative(velocity)
    values = np.zeros(HABITS)
    values[SIZE] = _log_rms(offsets, weights)
    values[SPEED] = np.log(speed / frame_ms)
    values[LENGTH] = np.log(speed * (contact.sum() + 1)) - values[SIZE]
    values[RHYTHM] = _log_frequency(velocity, weights, frame_ms)
    values[TREMOR] = _log_frequency(acceleration, weights, frame_ms)
    slow_acceleration = smooth(acceleration, _JERK_SMOOTHING_MS / frame_ms)
    values[JERK] = _log_frequency(slow_acceleration, weights, frame_ms)
    values[ASPECT] = np.log((x_travel + 0.05 * speed) / (y_travel + 0.05 * speed))
    values[SLANT] = lean / power
    for p in range(1, axes):
        for q in range(p):
            values[TILT + p + q - 1] = (turn[p, q] - turn[q, p]) / 2
    return values


@kernel
def _log_frequency(frames: FloatArray, weights: FloatArray, frame_ms: float) -> float:
    """How fast a signal changes, relative to its size."""
    per_frame = _log_rms(derivative(frames), weights) - _log_rms(frames, weights)
    return float(per_frame - np.log(frame_ms))


@kernel
def _log_rms(frames: FloatArray, weights: FloatArray) -> float:
    power = 1e-24
    for k in range(frames.shape[1]):
        for i in range(len(frames)):
            power += weights[i] * frames[i, k] ** 2
    return float(0.5 * np.log(power))
