"""Fourier linearisation: a harmonic means the same thing in every movement (section 2.52)."""

import numpy as np

from infocap_core.arrays import FloatArray


def harmonic_waves(times: FloatArray, period: float, harmonics: int) -> FloatArray:
    """(1 + 2 harmonics, times): the constant, then each harmonic's sine and cosine (eq. 2)."""
    phases = np.outer(np.arange(1, harmonics + 1), times) * (2 * np.pi / period)
    waves = np.stack([np.sin(phases), np.cos(phases)], axis=1).reshape(-1, len(times))
    return np.vstack([np.ones(len(times)), waves])


def fit_harmonics(series: FloatArray, period: float, harmonics: int) -> FloatArray:
    """(1 + 2 harmonics, coordinates) nearest to (samples, coordinates), `period` samples a cycle.

    It is a least-squares fit, so the samples need not span whole cycles (eq. 2).
    """
    waves = harmonic_waves(np.arange(len(series), dtype=float), period, harmonics)
    # At two samples a period the sine is zero but for rounding, which must not be inverted.
    return np.asarray(np.linalg.pinv(waves.T, rtol=1e-9) @ series)


def delayed(coefficients: FloatArray, phase: float) -> FloatArray:
    """The harmonics of the same movement, `phase` radians of its cycle later (eq. 6)."""
    turns = np.exp(-1j * phase * np.arange(1, len(coefficients) // 2 + 1))[:, np.newaxis]
    turned = (coefficients[1::2] + 1j * coefficients[2::2]) * turns
    result = coefficients.copy()
    result[1::2], result[2::2] = turned.real, turned.imag
    return result


def open_path_waves(points: int, harmonics: int) -> FloatArray:
    """(harmonics, points) waves, from the constant up, whose coefficients' squares sum to power.

    A path that is walked there and back is periodic and even, so only its cosines are needed.
    """
    cosines = harmonic_waves(np.arange(0.5, points, dtype=float), 2 * points, harmonics - 1)[::2]
    return np.asarray(cosines / np.linalg.norm(cosines, axis=1, keepdims=True) / np.sqrt(points))
