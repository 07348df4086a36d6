"""CTW's spatial step: linear maps, fitted to the frames that a path pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from infocap_core.arrays import Float32Array, FloatArray, IntArray

# Beside frames of about unit variance, this only keeps a divisor above zero.
_TINY = 1e-10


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
