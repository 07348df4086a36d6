"""A space whose origin is the mean of a population, and whose axes are how it varies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from infocap_core.arrays import FloatArray, IntArray

_NO_VARIANCE = 1e-10  # of the first component's


@dataclass(frozen=True, slots=True, eq=False)
class NormSpace:
    """Whitened PCA (section 2.53). `components` is (coordinates, components), greatest first."""

    norm: FloatArray
    deviations: FloatArray
    components: FloatArray

    @classmethod
    def fit(
        cls, members: FloatArray, weights: FloatArray | None = None, resolution: float = 0.0
    ) -> "NormSpace":
        """From (members, coordinates). `weights` says how usual each member is.

        A coordinate that varies by `resolution` or less is a constant, and is not magnified.
        """
        shares = np.ones(len(members)) if weights is None else weights
        shares = shares / shares.sum()
        norm, deviations = _whitening(members, shares, resolution)
        whitened = (members - norm) / deviations * np.sqrt(shares)[:, np.newaxis]
        components = np.linalg.svd(whitened, full_matrices=False)[2][: len(members) - 1]
        return cls(norm, deviations, components.T.copy())

    def project(self, vectors: FloatArray) -> FloatArray:
        """A position in the space, whose length is the distance from the norm (eq. 7)."""
        return (vectors - self.norm) / self.deviations @ self.components

    def reconstruct(self, positions: FloatArray) -> FloatArray:
        """The vector at a position given on the leading components (eq. 8)."""
        kept = self.components[:, : positions.shape[-1]]
        return positions @ kept.T * self.deviations + self.norm


def approximations(
    members: FloatArray,
    vectors: FloatArray,
    widths: Sequence[int],
    counts: IntArray,
    resolution: float,
) -> Iterator[FloatArray]:
    """For each rising width, (vectors, counts, width) as rebuilt from that many components.

    It equals `project` and `reconstruct` in a space of the members' first `width` coordinates.
    Only the members' Gram matrix is decomposed, and each width adds its own columns to it.
    """
    size = len(members)
    norm, deviations = _whitening(members, np.full(size, 1 / size), resolution)
    centred = np.vstack([members, vectors]) - norm
    whitened = centred / deviations
    gram = np.zeros((len(centred), len(centred)))
    for start, width in zip([0, *widths], widths, strict=False):
        added = whitened[:, start:width]
        gram += added @ added.T
        variances, mixtures = np.linalg.eigh(gram[:size, :size])
        variances, mixtures = variances[::-1], mixtures[:, ::-1]
        variances[variances <= _NO_VARIANCE * variances[0]] = np.inf
        loads = gram[size:, :size] @ mixtures / variances
        kept = loads[:, np.newaxis] * (np.arange(size) < counts[:, np.newaxis])
        yield kept @ mixtures.T @ centred[:size, :width] + norm[:width]


def extrapolated(part: FloatArray, parts: FloatArray, wholes: FloatArray) -> FloatArray:
    """The mixture of `wholes` that the same mixture of their `parts` makes `part` (appendix 2)."""
    centre = parts.mean(axis=0)
    mixture = np.linalg.lstsq((parts - centre).T, part - centre, rcond=_NO_VARIANCE)[0]
    return np.asarray(mixture @ (wholes - wholes.mean(axis=0)) + wholes.mean(axis=0))


def _whitening(
    members: FloatArray, shares: FloatArray, resolution: float
) -> tuple[FloatArray, FloatArray]:
    norm = shares @ members
    deviations = np.sqrt(shares @ (members - norm) ** 2)
    deviations[np.ptp(members, axis=0) <= resolution] = 1
    return norm, deviations
