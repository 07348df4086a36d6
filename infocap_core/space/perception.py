"""Just-noticeable differences (JNDs), and an observer who sees through noise (chapters 4, 5)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.errors import InfocapError
from infocap_core.space.geometry import angles_deg

LEVELS = (0.5, 1.0, 1.7, 2.4, 3.1, 3.8)  # of caricature, section 5.22
MAX_ANGLE_DEG = 30.0  # past which `infocap walkers identify` names nobody
_STEP_DOWN = 0.74  # of the step up, which makes the staircase settle at 83% correct
_MAX_TRIALS = 80
_MAX_TURNS = 25
_UNSETTLED_TURNS = 2


@dataclass(slots=True)
class Staircase:
    """3-down/1-up with fixed steps, and 1-down/1-up until its first turn (section 4.23)."""

    level: float
    step_up: float
    turns: list[float] = field(default_factory=list)
    trials: int = 0
    _correct_in_a_row: int = 0
    _last_step: float = 0.0

    @property
    def finished(self) -> bool:
        return self.trials >= _MAX_TRIALS or len(self.turns) >= _MAX_TURNS

    @property
    def threshold(self) -> float:
        if len(self.turns) <= _UNSETTLED_TURNS:
            raise InfocapError(
                "unsettled_staircase",
                "The staircase hardly turned. Start it nearer the threshold, or lengthen its step.",
            )
        return float(np.mean(self.turns[_UNSETTLED_TURNS:]))

    def record(self, correct: bool) -> None:
        self.trials += 1
        self._correct_in_a_row += 1
        if correct and self.turns and self._correct_in_a_row < 3:
            return
        step = -_STEP_DOWN * self.step_up if correct else self.step_up
        if step * self._last_step < 0:
            self.turns.append(self.level)
        self.level = max(self.level + step, 0.0)
        self._correct_in_a_row, self._last_step = 0, step


def measure_jnds(
    tells_apart: Callable[[FloatArray], bool],
    starts: FloatArray,
    steps_up: FloatArray,
    rng: np.random.Generator,
) -> FloatArray:
    """Each component's JND, from staircases interleaved at random (section 4.23).

    `tells_apart(position)` is one trial: was the sample matched, between it and its opposite?
    """
    staircases = list(map(Staircase, starts, steps_up))
    while running := [index for index, each in enumerate(staircases) if not each.finished]:
        index = rng.choice(running)
        staircases[index].record(tells_apart(staircases[index].level * np.eye(len(starts))[index]))
    return np.array([2 * each.threshold for each in staircases])


def distinctiveness(positions: FloatArray, jnds: FloatArray) -> FloatArray:
    """The distance from the norm, in JNDs."""
    return np.asarray(np.linalg.norm(positions / jnds, axis=-1))


def equally_distinctive(positions: FloatArray, jnds: FloatArray) -> FloatArray:
    """Each scaled to one length in JNDs, which keeps their mean length (section 5.22)."""
    scaled = positions / distinctiveness(positions, jnds)[:, np.newaxis]
    before, after = (np.linalg.norm(each, axis=1).mean() for each in (positions, scaled))
    return np.asarray(scaled * before / after)


@dataclass(frozen=True, slots=True, eq=False)
class Observer:
    """Sees a position with Gaussian error, whose deviation on each component is `noise`.

    The error is the same at any distance from the norm, as section 1.5 assumes.
    """

    noise: FloatArray
    rng: np.random.Generator

    def tells_apart(self, position: FloatArray) -> bool:
        return bool(self.rng.normal(position, self.noise) / self.noise**2 @ position > 0)

    def accuracy(
        self,
        familiar: FloatArray,
        strangers: FloatArray | None = None,
        max_angle_deg: float = 180.0,
        levels: Sequence[float] = LEVELS,
        showings: int = 200,
    ) -> FloatArray:
        """The share identified by angle at each caricature level (section 5.23).

        Past `max_angle_deg` from all who are familiar, the answer is "other": right for strangers.
        """
        shown = familiar if strangers is None else np.vstack([familiar, strangers])
        other = len(familiar)
        right = np.zeros(len(levels))
        for index, position in enumerate(shown):
            errors = self.rng.normal(0, self.noise, (showings, len(levels), len(position)))
            seen = np.outer(levels, position) + errors
            angles = angles_deg(seen / self.noise, familiar / self.noise)
            answers = np.where(angles.min(axis=-1) > max_angle_deg, other, angles.argmin(axis=-1))
            right += (answers == min(index, other)).mean(axis=0)
        return right / len(shown)
