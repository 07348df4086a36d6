"""The part of a movement that its own past does not predict."""

import numpy as np

from infocap_core.arrays import BoolArray, FloatArray
from infocap_core.kernel import kernel

ORDER = 2
# Residuals this small, beside the feature itself, are rounding error.
_ROUNDING = 1e-11


def ar2_residuals(sequence: FloatArray) -> FloatArray:
    """(frames - 2, features) residuals of AR(2) with an intercept (Modig 2016, eq. 4.26).

    One is NaN, and no part of the fit, where its frame or either of the two before is NaN.
    """
    seen = ~np.isnan(sequence)
    known = seen[2:] & seen[1:-1] & seen[:-2]
    residuals = _fit(np.ascontiguousarray(np.where(seen, sequence, 0).T), known.T.copy()).T
    residuals[~known] = np.nan
    return residuals


@kernel
def _fit(features: FloatArray, known: BoolArray) -> FloatArray:
    """By Gram-Schmidt on a frame and its change, which unlike two frames are far from collinear."""
    residuals = np.empty(known.shape)
    terms = np.empty((4, known.shape[1]))
    for k in range(len(features)):
        x, floor = features[k], 0.0
        for i in range(known.shape[1]):
            weight = 1.0 if known[k, i] else 0.0
            terms[0, i], terms[1, i] = weight, weight * x[i + 1]
            terms[2, i], terms[3, i] = weight * (x[i + 1] - x[i]), weight * x[i + 2]
            floor += (_ROUNDING * terms[3, i]) ** 2
        for regressor in range(3):
            power = _dot(terms[regressor], terms[regressor])
            if power > (floor if regressor else 0.0):
                for later in range(regressor + 1, 4):
                    slope = _dot(terms[later], terms[regressor]) / power
                    for i in range(known.shape[1]):
                        terms[later, i] -= slope * terms[regressor, i]
        real = _dot(terms[3], terms[3]) > floor
        for i in range(known.shape[1]):
            residuals[k, i] = terms[3, i] if real else 0.0
    return residuals


@kernel
def _dot(x: FloatArray, y: FloatArray) -> float:
    total = 0.0
    for i in range(len(x)):
        total += x[i] * y[i]
    return total
