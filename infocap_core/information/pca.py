"""Principal components, plain and probabilistic (Modig 2016, sections 4.2.1 and 4.2.2)."""

import numpy as np

from infocap_core.arrays import FloatArray

EXPLAINED_VARIANCE = 0.9
_EM_ROUNDS = 30
_EM_TOLERANCE = 1e-3
# Keeps the model's covariance invertible where features copy each other.
_LEAST_VARIANCE = 1e-6


def principal_scores(a: FloatArray, b: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Both sides, standardised, on the fewest components of a that explain 90% of it.

    Where values are NaN, the components are probabilistic PCA's, and each missing value is that
    model's expectation from the rest of its frame. The scores are then its posterior means but
    for each one's scale, which no correlation sees.
    """
    a, b = standardised(a), standardised(b)
    if np.isnan(a).any() or np.isnan(b).any():
        covariance = _expected_covariance(a)
        precision = _precision(covariance)
        a, b = _completed(a, precision)[0], _completed(b, precision)[0]
    else:
        covariance = a.T @ a
    variances, components = principal_axes(covariance)
    basis = components[:, : enough(variances)]
    return a @ basis, b @ basis


def principal_axes(covariance: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Variances and their components, as columns, from the largest down."""
    variances, components = np.linalg.eigh(covariance)
    return variances[::-1], components[:, ::-1]


def enough(variances: FloatArray) -> int:
    """How many of these, from the first, explain 90% of them all."""
    explained = variances.cumsum()
    return int((explained < EXPLAINED_VARIANCE * explained[-1]).sum()) + 1


def standardised(columns: FloatArray) -> FloatArray:
    """Each column at zero mean and unit deviation, over what is not NaN."""
    known = ~np.isnan(columns)
    counts = known.sum(axis=0).clip(1)
    centred = columns - np.where(known, columns, 0).sum(axis=0) / counts
    deviation = np.sqrt(np.where(known, centred**2, 0).sum(axis=0) / counts)
    return np.asarray(centred / np.where(deviation > 0, deviation, 1))


def _expected_covariance(frames: FloatArray) -> FloatArray:
    """Expectation maximisation, whose hidden variables are the missing values."""
    zeroed = np.nan_to_num(frames)
    covariance = zeroed.T @ zeroed / len(frames)
    for _ in range(_EM_ROUNDS):
        completed, doubt = _completed(frames, _precision(covariance))
        earlier, covariance = covariance, (completed.T @ completed + doubt) / len(frames)
        if np.abs(covariance - earlier).max() < _EM_TOLERANCE:
            break
    return covariance


def _precision(covariance: FloatArray) -> FloatArray:
    """The inverse of the likeliest W W' + s I (eq. 4.9): s is the mean variance left out."""
    variances, components = principal_axes(covariance)
    left_out = variances[enough(variances) :]
    left_out[:] = left_out.sum() / max(len(left_out), 1)
    return np.asarray(components / variances.clip(_LEAST_VARIANCE) @ components.T)


def _completed(frames: FloatArray, precision: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The frames with each NaN at its expectation, and the summed covariance of those guesses."""
    missing, completed = np.isnan(frames), np.nan_to_num(frames)
    pull, doubt = completed @ precision, np.zeros(precision.size)
    counts = missing.sum(axis=1)
    # Frames that miss equally many are solved together, some million numbers at a time.
    for count in np.unique(counts[counts > 0]):
        alike = np.flatnonzero(counts == count)
        for rows in np.array_split(alike, -(-len(alike) * count**2 // 2**20)):
            columns = missing[rows].nonzero()[1].reshape(-1, count)
            patterns, which = np.unique(columns, axis=0, return_inverse=True)
            cells = patterns[:, :, None] * len(precision) + patterns[:, None, :]
            spread = np.linalg.inv(precision.take(cells))
            at = rows[:, None], columns
            completed[at] = -np.einsum("nij,nj->ni", spread[which], pull[at])
            spread *= np.bincount(which)[:, None, None]
            doubt += np.bincount(cells.ravel(), spread.ravel(), precision.size)
    return completed, doubt.reshape(precision.shape)
