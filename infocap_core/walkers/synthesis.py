"""Made-up people who walk, as BVH files, for examples, tests and benchmarks."""

import io
from dataclasses import dataclass

import numpy as np

from infocap_core.arrays import FloatArray

# Name: parent, and offset in centimetres with x to the left, y up and z forward.
_TRUNK = {"Hips": ("", (0, 0, 0)), "Spine": ("Hips", (0, 12, 0)), "Head": ("Spine", (0, 46, 2))}
_LIMBS = {
    "Arm": ("Spine", (18, 32, 0)),
    "ForeArm": ("Arm", (0, -29, 0)),
    "Hand": ("ForeArm", (0, -25, 0)),
    "UpLeg": ("Hips", (9, -5, 0)),
    "Leg": ("UpLeg", (0, -42, 0)),
    "Foot": ("Leg", (0, -42, 0)),
    "Toe": ("Foot", (0, -6, 13)),
}
# Degrees about x, y or z: the mean, then each harmonic's amplitude and the share of the cycle at
# which it peaks. The left heel strikes at 0.
_CURVES: dict[tuple[str, int], tuple[float, list[tuple[float, float]]]] = {
    ("Hips", 1): (0, [(4, 0.5)]),
    ("Hips", 2): (0, [(3, 0.15)]),
    ("Spine", 0): (3, [(0, 0), (1, 0.1)]),
    ("Spine", 1): (0, [(7, 0)]),
    ("Spine", 2): (0, [(4, 0.65)]),
    ("Head", 0): (0, [(0, 0), (1, 0.35)]),
    ("Arm", 0): (3, [(16, 0)]),
    ("Arm", 2): (8, [(2, 0)]),
    ("ForeArm", 0): (-25, [(11, 0.05), (2, 0.3)]),
    ("Hand", 0): (-5, [(4, 0.1)]),
    ("UpLeg", 0): (-10, [(21, 0.46), (3, 0.5), (1, 0.3)]),
    ("UpLeg", 2): (0, [(3, 0.65)]),
    ("Leg", 0): (25, [(19, 0.76), (14, 0.7), (3, 0.75)]),
    ("Foot", 0): (0, [(6, 0.75), (7, 0.62), (4, 0.65)]),
    ("Foot", 1): (7, [(2, 0.6)]),
}
_TRAITS = 6


@dataclass(frozen=True, slots=True)
class Person:
    """A build and a gait, both mostly mixed from a few traits, as real people's are."""

    seed: int

    @property
    def broad(self) -> bool:
        """An attribute to find an axis for: wide shoulders, narrow hips and elbows held out."""
        return self.seed % 2 == 0

    @property
    def period_s(self) -> float:
        return float(1.1 * np.exp(0.07 * self._quirks(0, 1)[0]))

    def bvh(self, take: int = 0, cycles: float = 3, rest_s: float = 0, fps: float = 60) -> str:
        """A straight walk of `cycles`. With `rest_s`, they stand first and turn away at the end."""
        rng = np.random.default_rng([self.seed, take])
        period_s = self.period_s * rng.normal(1, 0.01)
        straight_s = cycles * period_s
        times = np.arange(-rest_s - bool(rest_s), straight_s + rest_s, 1 / fps)
        phases = 2 * np.pi * (times / period_s + rng.random())
        vigour = np.clip(times + 1, 0, 1) * rng.normal(1, 0.02)
        joints = self._joints()
        angles = {name: np.zeros((len(times), 3)) for name in joints}
        for index, ((part, axis), (mean, waves)) in enumerate(_CURVES.items()):
            for side, name in enumerate([part] if part in _TRUNK else _both(part)):
                quirks = self._quirks(10 + index, 7) + 0.2 * self._quirks(50 + 2 * index + side, 7)
                curve = mean + 2 * quirks[0] + 5 * self.broad * ((part, axis) == ("Arm", 2))
                for order, (amplitude, peak) in enumerate(waves, 1):
                    turn = phases - 2 * np.pi * (peak + side / 2 + 0.01 * quirks[order])
                    spread = 0.07 if part.endswith("Leg") else 0.25  # Legs have a job to do.
                    curve += amplitude * np.exp(spread * quirks[3 + order]) * np.cos(order * turn)
                curve += 0.3 * np.sin(rng.uniform(1, 4) * times + rng.uniform(0, 7))
                angles[name][:, axis] = vigour * curve * (-1 if side and axis else 1)
        heading = rng.uniform(0, 360) + 60 * np.clip(times - straight_s, 0, None)
        angles["Hips"][:, 1] += heading
        channels = np.hstack([_root_path(joints, angles, np.radians(heading)), *angles.values()])
        # Turns about y come first, so that the heading is about the vertical.
        columns = np.arange(channels.shape[1]).reshape(-1, 3)
        columns[1:] = columns[1:, [1, 0, 2]]
        np.savetxt(rows := io.StringIO(), channels[:, columns.ravel()], "%.4f")
        return (
            f"HIERARCHY\n{_hierarchy(joints, 'Hips')}MOTION\nFrames: {len(times)}\n"
            f"Frame Time: {1 / fps:.9f}\n{rows.getvalue()}"
        )

    def _quirks(self, feature: int, count: int) -> FloatArray:
        """Numbers of about unit variance across people, and the same for one person each time."""
        strengths = 0.7 ** np.arange(1, _TRAITS + 1)
        loadings = np.random.default_rng(feature).normal(size=(count, _TRAITS)) * strengths
        traits = np.random.default_rng([self.seed, 0, 1]).normal(size=_TRAITS)
        own = np.random.default_rng([self.seed, feature, 2]).normal(size=count)
        return np.asarray(loadings @ traits + 0.4 * own)

    def _joints(self) -> dict[str, tuple[str, FloatArray]]:
        """In the file's order, each after its parent."""
        scales = dict(zip(_TRUNK | _LIMBS, np.exp(0.04 * self._quirks(1, 10)), strict=True))
        joints = {name: (up, scales[name] * np.array(at)) for name, (up, at) in _TRUNK.items()}
        for limb, widening in ((list(_LIMBS)[:3], 1.12), (list(_LIMBS)[3:], 0.9)):
            for side, sign in enumerate((1, -1)):
                for part in limb:
                    parent, at = _LIMBS[part]
                    joints[_both(part)[side]] = (
                        parent if parent in _TRUNK else _both(parent)[side],
                        scales[part] * np.array(at) * (sign * widening**self.broad, 1, 1),
                    )
        return joints


def _both(part: str) -> list[str]:
    return [f"Left{part}", f"Right{part}"]


def _root_path(
    joints: dict[str, tuple[str, FloatArray]], angles: dict[str, FloatArray], heading: FloatArray
) -> FloatArray:
    """The hips' place, such that the lower foot stays nearly still on the floor."""
    ankles = np.zeros((2, len(heading)), complex)  # down + forward * 1j
    for side, (hip, knee, ankle) in enumerate(
        zip(*map(_both, ("UpLeg", "Leg", "Foot")), strict=True)
    ):
        thigh = np.exp(-1j * np.radians(angles[hip][:, 0]))
        shank = thigh * np.exp(-1j * np.radians(angles[knee][:, 0]))
        ankles[side] = -joints[knee][1][1] * thigh - joints[ankle][1][1] * shank
    height = np.logaddexp(*ankles.real / 2) * 2  # a soft maximum
    advance = np.maximum(-np.min(np.gradient(ankles.imag, axis=1), axis=0), 0)
    x, z = np.cumsum(advance * [np.sin(heading), np.cos(heading)], axis=1)
    return np.column_stack([x, height + 12, z])


def _hierarchy(joints: dict[str, tuple[str, FloatArray]], name: str) -> str:
    parent, (x, y, z) = joints[name]
    kind, channels = ("JOINT", "3") if parent else ("ROOT", "6 Xposition Yposition Zposition")
    children = "".join(_hierarchy(joints, each) for each, (up, _) in joints.items() if up == name)
    return (
        f"{kind} {name}\n{{\nOFFSET {x:.4f} {y:.4f} {z:.4f}\n"
        f"CHANNELS {channels} Yrotation Xrotation Zrotation\n"
        + (children or "End Site\n{\nOFFSET 0 0 5\n}\n")
        + "}\n"
    )
