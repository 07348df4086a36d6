"""Movements in the user's PCA basis, each stretched over the same frames."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from infocap_core.alignment.dtw import coarsen
from infocap_core.arrays import Float32Array, FloatArray
from infocap_core.information.pca import principal_axes
from infocap_core.kernel import kernel
from infocap_core.signal.bands import bands, channel_count
from infocap_core.signal.movement import Movement
from infocap_core.signal.pacing import paced
from infocap_core.trace import Sensor

# All that one finger has. Keeping 16 made 4% more errors.
COMPONENTS = 24
# A path is first sought on frames this many times as long. From 3 to 6 measured alike.
COARSENESS = 5
# Every component is scaled up to count alike, so that detail weighs as much as outline. This floor
# under their deviations holds back the faintest, which in the air are mostly the tracker's noise.
# From half to one and a half times each, lookalikes got in about as often.
DEVIATION_FLOOR: dict[Sensor, float] = {"touch": 0.2, "leap": 0.5}


class Components(NamedTuple):
    """`scores` is (frames, COMPONENTS), at unit power, and `coarse` the same on longer frames.

    For each frame, `weights` gives its share of the movement, and `progress` the share of the path
    that has been drawn.
    """

    scores: Float32Array
    coarse: Float32Array
    weights: Float32Array
    progress: Float32Array

    @classmethod
    def of(
        cls, movement: Movement, turn: FloatArray, basis: Float32Array, frames: int
    ) -> "Components":
        positions, weights = paced(movement, frames)
        channels = bands(positions, movement.fingers, turn, weights)
        scores = _scores(channels, basis, DEVIATION_FLOOR[movement.sensor])
        progress = _progress(positions, movement.fingers, weights)
        return cls(scores, coarsen(scores, COARSENESS), weights, progress)


def pca_basis(
    samples: Sequence[Movement], turns: Sequence[FloatArray], frames: int
) -> Float32Array:
    """(COMPONENTS, channels). The components are uncorrelated, so their information adds up."""
    (_, points, axes), fingers, pooled = samples[0].positions.shape, samples[0].fingers, []
    for sample, turn in zip(samples, turns, strict=True):
        positions, weights = paced(sample, frames)
        pooled.append(bands(positions, fingers, turn, weights))
    drawn = channel_count(axes, fingers, fingers)
    posture = channel_count(axes, fingers, points) - drawn
    _, principal = principal_axes(np.cov(np.concatenate(pooled, axis=1)[:drawn]))
    basis = np.zeros((COMPONENTS, drawn + posture), np.float32)
    basis[: COMPONENTS - posture, :drawn] = principal.T[: COMPONENTS - posture]
    # A hand's posture follows its fingertip, so PCA would drop just what a wrong one changes.
    basis[COMPONENTS - posture :, drawn:] = np.eye(posture)
    return basis


@kernel
def _scores(channels: Float32Array, basis: Float32Array, floor: float) -> Float32Array:
    frames = channels.shape[1]
    rows, scales = np.zeros((COMPONENTS, frames), np.float32), np.empty(COMPONENTS, np.float32)
    power = 1e-12
    for k in range(COMPONENTS):
        for c in range(0, len(channels), 3):  # Three to a pass: every layout has a multiple of 3.
            u, v, w = basis[k, c], basis[k, c + 1], basis[k, c + 2]
            for i in range(frames):
                rows[k, i] += u * channels[c, i] + v * channels[c + 1, i] + w * channels[c + 2, i]
        total = squares = np.float32(0)
        for i in range(frames):
            total += rows[k, i]
        mean = total / np.float32(frames)
        for i in range(frames):
            rows[k, i] -= mean
            squares += rows[k, i] * rows[k, i]
        # The movement's own deviation, so that one that is shakier all over is not charged twice.
        scales[k] = 1 / (np.sqrt(squares / frames) + floor)
        power += squares / frames * scales[k] ** 2 / COMPONENTS
    scores = np.empty((frames, COMPONENTS), np.float32)
    gain = np.float32(1 / np.sqrt(power))
    for i in range(frames):
        for k in range(COMPONENTS):
            scores[i, k] = rows[k, i] * scales[k] * gain
    return scores


@kernel
def _progress(positions: FloatArray, fingers: int, weights: Float32Array) -> Float32Array:
    progress = np.zeros(len(positions), np.float32)
    travelled = np.zeros(len(positions))
    for i in range(1, len(positions)):
        squares = 1e-24
        for finger in range(fingers):
            for k in range(positions.shape[2]):
                squares += (positions[i, finger, k] - positions[i - 1, finger, k]) ** 2
        travelled[i] = travelled[i - 1] + weights[i] * np.sqrt(squares)
    for i in range(len(positions)):
        progress[i] = travelled[i] / travelled[-1]
    return progress
