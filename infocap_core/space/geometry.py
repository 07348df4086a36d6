"""Positions in a norm-based space: direction is identity, and length is distinctiveness.

A caricature is a position times its level (section 4.1), so it needs no function.
"""

import numpy as np

from infocap_core.arrays import BoolArray, FloatArray
from infocap_core.errors import InfocapError


def unit(vectors: FloatArray) -> FloatArray:
    """Along the last axis. A vector of no length stays so."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def across(vectors: FloatArray, direction: FloatArray) -> FloatArray:
    """The unit vectors along what is left of `vectors` at right angles to `direction`."""
    along = unit(direction)
    return unit(vectors - np.vecdot(vectors, along)[..., np.newaxis] * along)


def angles_deg(positions: FloatArray, known: FloatArray) -> FloatArray:
    """(..., known) differences of identity (section 1.5). The norm is at 90 degrees to all."""
    return np.asarray(np.degrees(np.arccos(np.clip(unit(positions) @ unit(known).T, -1, 1))))


def rotated(position: FloatArray, towards: FloatArray, degrees: float) -> FloatArray:
    """Turned in the plane that it shares with `towards`, at the same length (appendix 3)."""
    sideways = np.linalg.norm(position) * across(towards, position)
    angle = np.radians(degrees)
    return np.asarray(np.cos(angle) * position + np.sin(angle) * sideways)


def attribute_axis(positions: FloatArray, has_attribute: BoolArray) -> FloatArray:
    """The linear discriminant, one deviation of the population's projections long (section 5.22).

    The covariance is shrunk, since a small population can be split along any chance direction.
    """
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    if min(has_attribute.sum(), (~has_attribute).sum()) < 2:
        raise InfocapError("invalid_label", "An axis needs two subjects or more on each side.")
    discriminant = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
    axis = unit(discriminant.fit(positions, has_attribute).coef_[0])
    return np.asarray(axis * np.std(positions @ axis))


def equiangular(
    count: int, axis: FloatArray, along: float, apart: float, rng: np.random.Generator
) -> FloatArray:
    """`count` random positions, each pair at one angle as near 90 degrees as can be (appendix 1).

    Each lies `along` the axis and `apart` from it, in units of its length. The thesis searches for
    the angle by whole degrees; it is that of a regular simplex around the axis, or else 90.
    """
    if not 0 < count < len(axis) or not apart > 0:
        raise InfocapError(
            "invalid_option",
            f"A space of {len(axis)} components holds 1 to {len(axis) - 1} positions at equal "
            "angles, some way apart from the axis.",
        )
    basis = np.linalg.qr(np.column_stack([axis, rng.normal(size=(len(axis), count))]))[0].T[1:]
    basis *= rng.choice([-1, 1], (count, 1))  # QR favours one sign
    cosine = -min((along / apart) ** 2, 1 / max(count - 1, 1))
    values, vectors = np.linalg.eigh(np.where(np.eye(count), 1, cosine))
    directions = vectors * np.sqrt(values.clip(0)) @ basis
    return np.asarray(along * axis + apart * np.linalg.norm(axis) * directions)
