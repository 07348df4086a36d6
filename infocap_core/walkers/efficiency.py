"""The efficiency experiment: how well each scheme holds a walker it has not seen (chapter 3)."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from infocap_core.arrays import FloatArray, IntArray
from infocap_core.errors import InfocapError
from infocap_core.space.norm import approximations
from infocap_core.walkers.population import Trial, by_subject
from infocap_core.walkers.preparation import centred
from infocap_core.walkers.schemes import FAMILIES, RESOLUTION, Family, Walk, Walker, vector_length

HARMONICS = (1, 2, 3, 4, 8, 12, 16, 20)
MAX_SUBJECTS = 500


@dataclass(frozen=True, slots=True, eq=False)
class Efficiency:
    """One family's relative RMS errors, as (harmonics, components).

    `decomposition` is in the family's own Fourier scheme (eq. 21), and `overall` in cm (eq. 22).
    `fourier` is the part of `overall` that the harmonics alone leave, as (harmonics,).
    """

    harmonics: list[int]
    components: IntArray
    fourier: FloatArray
    decomposition: FloatArray
    overall: FloatArray

    def area(self, errors: FloatArray) -> FloatArray:
        """Each curve's sum over every number of components: less is more efficient."""
        every = np.arange(self.components[-1] + 1)
        return np.array([np.interp(every, self.components, curve).sum() for curve in errors])

    @property
    def best_harmonics(self) -> int:
        return self.harmonics[self.area(self.overall).argmin()]

    def to_dict(self) -> dict[str, object]:
        figures = asdict(self) | {"area": self.area(self.overall)}
        return {name: np.asarray(values).tolist() for name, values in figures.items()}


def compare(trials: Sequence[Trial]) -> dict[Family, Efficiency]:
    """Leaves out each subject in turn, with all of their walks. Every subject counts once."""
    subjects = by_subject(trials)
    if len(subjects) > MAX_SUBJECTS:
        raise InfocapError("too_many_walks", f"At most {MAX_SUBJECTS} subjects can be compared.")
    cycles = [[_first_cycle(trial.walk) for trial in own] for own in subjects.values()]
    shortest = min(trial.walk.cycle_frames for trial in trials)
    harmonics = [count for count in HARMONICS if count <= shortest // 2]
    return {family: _efficiency(cycles, family, harmonics) for family in FAMILIES}


def _first_cycle(walk: Walk) -> Walk:
    """Whole frames make the fit a DFT, so fewer harmonics are the start of more (section 3.2)."""
    frames = walk.cycle_frames
    return centred(Walk(walk.markers[:frames], walk.fps, frames / walk.fps)).rigid()


def _efficiency(cycles: list[list[Walk]], family: Family, harmonics: list[int]) -> Efficiency:
    walkers = [[walk.walker(family, harmonics[-1]) for walk in own] for own in cycles]
    vectors = [np.array([walker.vector for walker in own]) for own in walkers]
    members = np.array([own.mean(axis=0) for own in vectors])
    widths = [vector_length(family, count) for count in harmonics]
    units = walkers[0][0].units
    counts = _component_counts(len(members) - 2)
    fourier = np.zeros(len(widths))
    decomposition, overall = np.zeros((2, len(widths), len(counts)))
    for subject, own in enumerate(vectors):
        others = np.delete(members, subject, axis=0)
        variances = others.var(axis=0)
        share = 1 / len(own) / len(members)
        for row, rebuilt in enumerate(approximations(others, own, widths, counts, RESOLUTION)):
            whole, unit = own[:, : widths[row]], units[: widths[row]]
            usual = np.bincount(unit, variances[: len(unit)]) / np.bincount(unit)
            # Subjects who all share one period leave nothing to scale its error by.
            weights = np.divide(1, usual, out=np.zeros_like(usual), where=usual > RESOLUTION**2)
            squares = (rebuilt - whole[:, np.newaxis]) ** 2
            decomposition[row] += share * squares.sum(axis=0) @ weights[unit] / len(unit)
            for index, walk in enumerate(cycles[subject]):
                candidates = np.vstack([whole[index], rebuilt[index]])
                errors = share * _frame_errors(walk, walkers[subject][index], candidates)
                fourier[row] += errors[0]
                overall[row] += errors[1:]
    return Efficiency(harmonics, counts, *map(np.sqrt, (fourier, decomposition, overall)))


def _frame_errors(walk: Walk, walker: Walker, vectors: FloatArray) -> FloatArray:
    """Each vector's squared relative error in cm, frame for frame with the walk (eq. 22)."""
    candidates = [Walker(walker.family, vector) for vector in vectors]
    waves = candidates[0].waves(walker.start_cycles + walk.times_s / walk.period_s)
    misses = (candidate.placed(waves) - walk.markers for candidate in candidates)
    movement = walk.markers - walk.markers.mean(axis=0)
    return np.array([np.vdot(miss, miss) for miss in misses]) / float(np.vdot(movement, movement))


def _component_counts(most: int) -> IntArray:
    """Every count up to 12, then each a quarter more than the last: the curves are flat there."""
    counts = [0]
    while counts[-1] < most:
        counts.append(min(most, counts[-1] + (1 if counts[-1] < 12 else counts[-1] // 4)))
    return np.array(counts)
