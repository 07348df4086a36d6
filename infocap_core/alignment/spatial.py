"""CTW's spatial steps: each fits linear maps to the frames that a path pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from infocap_core.arrays import Float32Array, FloatArray, IntArray
from infocap_core.kernel import kernel

# Beside frames of about unit variance, this only keeps a divisor above zero.
_TINY = 1e-10


class SpatialStep(Protocol):
    def fit(self, a: Float32Array, b: Float32Array, path: IntArray) -> None: ...

    def apply(self, a: Float32Array, b: Float32Array) -> tuple[Float32Array, Float32Array]: ...


@kernel
def cross_moments(a: Float32Array, b: Float32Array, path: IntArray, channels: int) -> FloatArray:
    """The sum along the path of each of a's first `channels` times each of b's."""
    moments = np.zeros((channels, channels))
    for step in range(len(path)):
        i, j = path[step, 0], path[step, 1]
        for row in range(channels):
            for column in range(channels):
                moments[row, column] += a[i, row] * b[j, column]
    return moments


@dataclass(slots=True)
class CanonicalProjection:
    """Regularised CCA (Modig 2016, section 4.1.1): any linear map of either side is free.

    A smooth movement has few independent frames, so with many features a free map explains any
    path, right or wrong. `ridge`, in units of a typical variance, holds it near a rotation.
    `cautious` also holds it near no change, as far as that fits the frames. Without it, each
    canonical pair counts by its precision, which sharpens a path that is already about right.
    """

    ridge: float
    cautious: bool
    # The correlation of the two sides as last fitted, and the noise of a typical direction.
    agreement: float = 0.0
    noise: float = 0.0
    _centres: Sequence[Float32Array] = ()
    _maps: Sequence[Float32Array] = ()

    def fit(self, a: Float32Array, b: Float32Array, path: IntArray) -> None:
        paired = np.hstack([a[path[:, 0]], b[path[:, 1]]], dtype=float)
        paired -= (centre := paired.sum(axis=0) / len(path))
        moments, width = paired.T @ paired / len(path), a.shape[1]
        xx, xy, yy = moments[:width, :width], moments[:width, width:], moments[width:, width:]
        whiten_x, whiten_y = self._whitening(xx), self._whitening(yy)
        prior = _no_change(a, (xx + yy) / 2, xy) if self.cautious else 0
        left, _, right = np.linalg.svd(whiten_x.T @ (xy + prior) @ whiten_y)
        to_x, to_y = whiten_x @ left, whiten_y @ right.T
        difference = np.vstack([to_x, -to_y])
        errors = difference.T @ moments @ difference
        own, shared = errors.diagonal().clip(0) + _TINY, 2 * (to_x * (xy @ to_y)).sum(0).clip(0)
        self.agreement = float(shared.sum() / (shared + own).sum())
        weights = np.ones(width)
        if not self.cautious:  # Each pair's correlation over its error.
            weights = np.sqrt(shared / (shared + own) / (own + own.mean() / 10))
        self.noise = _typical_variance(errors * np.outer(weights, weights))
        self._centres = np.split(centre.astype(np.float32), 2)
        self._maps = [(side * weights).astype(np.float32) for side in (to_x, to_y)]

    def apply(self, a: Float32Array, b: Float32Array) -> tuple[Float32Array, Float32Array]:
        return (a - self._centres[0]) @ self._maps[0], (b - self._centres[1]) @ self._maps[1]

    def _whitening(self, covariance: FloatArray) -> FloatArray:
        variances, axes = np.linalg.eigh(covariance)
        ridge = self.ridge * _typical_variance(covariance) + _TINY
        return np.asarray(axes / np.sqrt(variances.clip(0) + ridge))


def _typical_variance(covariance: FloatArray) -> float:
    """Its eigenvalues' mean, weighted by themselves, so that empty directions do not count."""
    return float(np.vdot(covariance, covariance) / (abs(covariance.trace()) + _TINY))


def _no_change(frames: Float32Array, covariance: FloatArray, cross: FloatArray) -> FloatArray:
    """The cross-covariance of made-up frames that are alike on both sides.

    There are more of them the better the sides match as they stand, and the more dimensions
    there are for each independent frame, which is about one for each crossing of the mean.
    """
    variance = covariance.trace() + _TINY
    match = max(cross.trace(), 0) / variance
    dimensions = variance / (_typical_variance(covariance) + _TINY)
    steps = frames[1:] - frames[:-1]
    crossings = np.sqrt(len(steps) * np.vdot(steps, steps) / variance) / np.pi
    return np.asarray(covariance * (match / (1.001 - match) * dimensions / max(crossings, 1)))


@dataclass(slots=True)
class LimitedRotation:
    """CCA confined to a small rotation of b, so that it can never undo a mirror or a quarter turn.

    The first `vectors * axes` channels are vectors, and all turn by the same `matrix`.
    """

    axes: int
    vectors: int
    limit_rad: float
    matrix: FloatArray | None = None

    def fit(self, a: Float32Array, b: Float32Array, path: IntArray) -> None:
        moments = cross_moments(a, b, path, self.vectors * self.axes)
        self.matrix = _best_rotation(moments, self.axes, self.limit_rad)

    def apply(self, a: Float32Array, b: Float32Array) -> tuple[Float32Array, Float32Array]:
        assert self.matrix is not None
        return a, _rotated(b, self.matrix, self.vectors)


@kernel
def _best_rotation(moments: FloatArray, axes: int, limit_rad: float) -> FloatArray:
    """Turn each plane in turn by the angle that most raises the covariance, within the limit."""
    pooled, rotation = np.zeros((axes, axes)), np.zeros((axes, axes))
    for p in range(axes):
        rotation[p, p] = 1
        for q in range(axes):
            for first in range(0, len(moments), axes):
                pooled[q, p] += moments[first + p, first + q]
    so_far = np.zeros((axes, axes))
    for _ in range(1 if axes == 2 else 3):  # In space, each turn disturbs the other planes.
        for p in range(axes):
            for q in range(p + 1, axes):
                best = np.arctan2(pooled[p, q] - pooled[q, p], pooled[p, p] + pooled[q, q])
                angle = min(max(so_far[p, q] + best, -limit_rad), limit_rad) - so_far[p, q]
                so_far[p, q] += angle
                cos, sin = np.cos(angle), np.sin(angle)
                for turned in (pooled, rotation):
                    for k in range(axes):
                        along, across = turned[p, k], turned[q, k]
                        turned[p, k] = cos * along - sin * across
                        turned[q, k] = sin * along + cos * across
    return rotation


@kernel
def _rotated(frames: Float32Array, rotation: FloatArray, vectors: int) -> Float32Array:
    axes = len(rotation)
    turned = frames.copy()
    for first in range(0, vectors * axes, axes):
        for p in range(axes):
            for i in range(len(frames)):
                turned[i, first + p] = 0
            for q in range(axes):
                weight = np.float32(rotation[p, q])
                for i in range(len(frames)):
                    turned[i, first + p] += weight * frames[i, first + q]
    return turned
