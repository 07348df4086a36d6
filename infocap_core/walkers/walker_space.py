"""cmPC and etsPC: walkers as positions around the mean walker (sections 2.53 and 2.56)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import msgspec
import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.errors import InfocapError
from infocap_core.space.geometry import angles_deg, attribute_axis, equiangular, unit
from infocap_core.space.norm import NormSpace, extrapolated
from infocap_core.space.perception import Observer
from infocap_core.walkers.listing import column_name
from infocap_core.walkers.population import MAX_WALKS, MIN_SUBJECTS, Trial, by_subject
from infocap_core.walkers.schemes import RESOLUTION, Family, Walk, Walker, point_lights

_MIN_PERIOD_S = 0.2
_ALONG_AXIS, _APART_FROM_AXIS = 1.3, 1.8


class Subject(msgspec.Struct, frozen=True):
    """`vector` is the mean of their walks. `labels` are those on which all of the walks agree."""

    name: str
    labels: dict[str, str]
    vector: list[Annotated[float, msgspec.Meta(ge=-1e3, le=1e3)]]


@dataclass(frozen=True, eq=False)
class WalkerSpace:
    family: Family
    harmonics: Annotated[int, msgspec.Meta(ge=1)]
    components: Annotated[int, msgspec.Meta(ge=1)]
    subjects: Annotated[list[Subject], msgspec.Meta(min_length=MIN_SUBJECTS, max_length=MAX_WALKS)]

    @classmethod
    def fit(
        cls,
        trials: Sequence[Trial],
        family: Family = "cm",
        harmonics: int = 2,
        components: int = 10,
    ) -> "WalkerSpace":
        """With fewer `components` where the subjects span no more."""
        subjects = []
        for name, own in by_subject(trials).items():
            mean = np.mean([trial.walk.walker(family, harmonics).vector for trial in own], axis=0)
            given = {label for trial in own for label in trial.labels.items()}
            keys = [key for key, _ in given]
            labels = dict(sorted(label for label in given if keys.count(label[0]) == 1))
            subjects.append(Subject(name, labels, mean.tolist()))
        if np.ptp([subject.vector for subject in subjects], axis=0).max() <= RESOLUTION:
            raise InfocapError("too_few_walkers", "Every subject has the same walk.")
        return cls(family, harmonics, min(components, len(subjects) - 1), subjects)

    @cached_property
    def members(self) -> FloatArray:
        return np.array([subject.vector for subject in self.subjects])

    @cached_property
    def norm_space(self) -> NormSpace:
        return NormSpace.fit(self.members, resolution=RESOLUTION)

    @cached_property
    def _positions(self) -> FloatArray:
        return self.norm_space.project(self.members)[:, : self.components]

    @cached_property
    def positions(self) -> dict[str, FloatArray]:
        """Each subject's, by name."""
        return {each.name: row for each, row in zip(self.subjects, self._positions, strict=True)}

    @property
    def radius(self) -> float:
        """A typical subject's distance from the mean walker."""
        return float(np.linalg.norm(self._positions, axis=1).mean())

    def position(self, walk: Walk) -> FloatArray:
        """cm to cmPC or etsPC (eq. 7)."""
        vector = walk.walker(self.family, self.harmonics).vector
        return self.norm_space.project(vector)[: self.components]

    def walker(self, position: FloatArray) -> Walker:
        """cmF or etsF (eq. 8). A caricature is a position times its level."""
        walker = Walker(self.family, self.norm_space.reconstruct(position))
        if not walker.period_s > _MIN_PERIOD_S:
            raise InfocapError("invalid_option", "So far out, no gait is left. Lower the level.")
        return walker

    def identify(self, walk: Walk) -> list[tuple[str, float]]:
        """Each subject and their angle to the walk in degrees, nearest first (section 1.5)."""
        angles = angles_deg(self.position(walk), self._positions)
        return sorted(zip(self.positions, angles.tolist(), strict=True), key=lambda pair: pair[1])

    def axis(self, label: str, value: str) -> FloatArray:
        """Towards the subjects whose `label` is `value`, from those with any other value."""
        key = column_name(label)
        given = {s.name: s.labels[key].casefold() for s in self.subjects if key in s.labels}
        if value.casefold() not in given.values():
            raise InfocapError("invalid_label", f"No subject's {label!r} is {value!r}.")
        positions = np.array([self.positions[name] for name in given])
        return attribute_axis(positions, np.array(list(given.values())) == value.casefold())

    def random(
        self, count: int, rng: np.random.Generator, axis: FloatArray | None = None
    ) -> FloatArray:
        """Positions at equal angles: around `axis` as in section 5.22, or else at right angles."""
        if axis is not None:
            return equiangular(count, axis, _ALONG_AXIS, _APART_FROM_AXIS, rng)
        return equiangular(count, unit(rng.normal(size=self.components)), 0, self.radius, rng)

    def accuracy(self, noise: float) -> FloatArray:
        """The share identified at each of `LEVELS`, through an error of `noise` radii."""
        deviations = np.full(self.components, noise * self.radius / np.sqrt(self.components))
        return Observer(deviations, np.random.default_rng(0)).accuracy(self._positions)

    def extrapolate(self, lights: FloatArray) -> Walker:
        """All 45 markers in cmF, from `point_lights` of the 15 origins alone (appendix 2)."""
        wholes = [Walker(self.family, vector) for vector in self.members]
        if self.family != "cm":
            wholes = [walker.converted("cm", self.harmonics) for walker in wholes]
        parts = np.array([point_lights(walker) for walker in wholes])
        guess = Walker("cm", extrapolated(lights, parts, np.array([w.vector for w in wholes])))
        # The lights must come out unchanged (5.22), and few subjects cannot mix to them exactly.
        miss = lights - point_lights(guess)
        shifts = miss[1:].reshape(-1, 3).repeat(3, axis=0)
        return Walker("cm", guess.vector + np.r_[miss[0], shifts.ravel()])
