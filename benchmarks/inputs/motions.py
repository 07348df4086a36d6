"""A made-up walker, and its movement as each kind of motion file.

The kinematics here use SciPy's rotations and share nothing with the readers.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from infocap_core.arrays import FloatArray

FPS = 120
# Parent, and the bone at rest in metres. y is up, and the walker faces z.
BONES = {
    "lowerback": ("root", (0, 0.25, 0)),
    "thorax": ("lowerback", (0, 0.25, 0)),
    "head": ("thorax", (0, 0.25, 0.02)),
} | {
    side + name: (parent if parent in ("root", "thorax") else side + parent, (sign * x, y, z))
    for side, sign in (("l", 1), ("r", -1))
    for name, parent, (x, y, z) in [
        ("hipjoint", "root", (0.1, -0.08, 0)),
        ("femur", "hipjoint", (0.01, -0.42, 0)),
        ("tibia", "femur", (0, -0.42, 0)),
        ("foot", "tibia", (0, -0.05, 0.15)),
        ("clavicle", "thorax", (0.18, 0.02, 0)),
        ("humerus", "clavicle", (0.03, -0.3, 0)),
        ("radius", "humerus", (0, -0.25, 0.03)),
        ("hand", "radius", (0, -0.1, 0)),
    ]
}
MARKERS = ["root", *BONES]
_SWING_DEGREES = {"femur": 25, "tibia": 20, "foot": 10, "humerus": -20, "radius": -10}
_ASF_UNITS_PER_METRE = 0.45 / 0.0254


class Walk:
    """`points` is (frames, markers, 3) in metres: the root, and the far end of each bone."""

    def __init__(self, frames: int = 240, seed: int = 0) -> None:
        self.t = t = np.arange(frames) / FPS
        rng = np.random.default_rng(seed)
        self.root = np.column_stack(
            [0.3 + 0.02 * np.sin(2 * np.pi * t), 1 + 0.02 * np.cos(4 * np.pi * t), 1.2 * t + 0.5]
        )
        self.turns = {}
        for name in MARKERS:
            degrees = 3 * np.sin(2 * np.pi * (np.outer(t, rng.integers(1, 3, 3)) + rng.random(3)))
            swing = _SWING_DEGREES.get(name[1:], 0) * (1 if name[0] == "l" else -1)
            degrees[:, 0] += swing * np.sin(2 * np.pi * t)
            self.turns[name] = Rotation.from_euler("xyz", degrees, degrees=True)
        self.rotations, ends = {"root": self.turns["root"]}, {"root": self.root}
        for name, (parent, bone) in BONES.items():
            self.rotations[name] = self.rotations[parent] * self.turns[name]
            ends[name] = ends[parent] + self.rotations[name].apply(bone)
        self.points = np.stack(list(ends.values()), axis=1)
        self.frames = self.points.reshape(frames, -1)

    def amc(self) -> str:
        values = {}
        for index, (name, turn) in enumerate(self.turns.items()):
            axes = Rotation.from_euler("xyz", _axis_degrees(index), degrees=True)
            values[name] = (axes.inv() * turn * axes).as_euler("xyz", degrees=True)
        values["root"] = np.hstack([self.root * _ASF_UNITS_PER_METRE, values["root"]])
        lines = [[f"{name} {row}" for row in _rows(own)] for name, own in values.items()]
        frames = (f"{n}\n" + "\n".join(own) for n, own in enumerate(zip(*lines, strict=True), 1))
        return "#!OML:ASF walker.asf\n:FULLY-SPECIFIED\n:DEGREES\n" + "\n".join(frames) + "\n"

    def bvh(self, rest_pose: bool = False, positions: bool = False) -> str:
        """With `positions`, every joint has six channels, as Blender writes them."""
        columns = []

        def joint(name: str, offset: Sequence[float]) -> str:
            moves = name == "root" or positions
            if moves:
                columns.append(self.root if name == "root" else np.tile(offset, (len(self.t), 1)))
            columns.append(self.turns[name].as_euler("ZXY", degrees=True))
            bone = BONES[name][1] if name in BONES else (0, 0, 0)
            children = [joint(child, bone) for child, (p, _) in BONES.items() if p == name]
            return (
                f"{'ROOT' if name == 'root' else 'JOINT'} {name}\n{{\nOFFSET {_rows([offset])[0]}\n"
                f"CHANNELS {'6 Xposition Yposition Zposition' if moves else 3} "
                "Zrotation Xrotation Yrotation\n"
                + ("".join(children) or f"End Site\n{{\nOFFSET {_rows([bone])[0]}\n}}\n")
                + "}\n"
            )

        hierarchy, values = joint("root", (0, 0, 0)), np.hstack(columns)
        rows = _rows(np.vstack([0 * values[0], values]) if rest_pose else values)
        motion = f"MOTION\nFrames: {len(rows)}\nFrame Time: {1 / FPS:.7f}\n"
        return f"HIERARCHY\n{hierarchy}{motion}" + "\n".join(rows) + "\n"


def asf() -> str:
    bones = "".join(
        f"begin\n id {index}\n name {name}\n"
        f" direction {_rows([np.divide(bone, np.linalg.norm(bone))])[0]}\n"
        f" length {np.linalg.norm(bone) * _ASF_UNITS_PER_METRE}\n"
        f" axis {_rows([_axis_degrees(index)])[0]} XYZ\n dof rx ry rz\n"
        " limits (-180 180)\n (-180 180)\n (-180 180)\nend\n"
        for index, (name, (_, bone)) in enumerate(BONES.items(), 1)
    )
    links = "".join(f" {parent} {name}\n" for name, (parent, _) in BONES.items())
    return (
        ":version 1.10\n:units\n length 0.45\n angle deg\n"
        ":root\n order TX TY TZ RX RY RZ\n axis XYZ\n position 0 0 0\n orientation 0 0 0\n"
        f":bonedata\n{bones}:hierarchy\nbegin\n{links}end\n"
    )


def trc(points: FloatArray, labels: Sequence[str] = MARKERS, fps: float = FPS) -> str:
    """From (frames, markers, 3) in metres, with NaN for a gap."""
    rows = _rows(1000 * points.reshape(len(points), -1), "\t")
    return (
        "PathFileType\t4\t(X/Y/Z)\twalk.trc\nDataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\n"
        f"{fps}\t{fps}\t{len(rows)}\t{len(labels)}\tmm\nFrame#\tTime\t"
        + "\t\t\t".join(labels)
        + "\n\t"
        + "".join(f"\t{axis}{n + 1}" for n in range(len(labels)) for axis in "XYZ")
        + "\n\n"
        + "".join(f"{n + 1}\t{n / fps:.3f}\t{row}\n" for n, row in enumerate(rows))
    ).replace("nan", "")


def vicon_csv(points: FloatArray, labels: Sequence[str] = MARKERS, fps: float = FPS) -> str:
    rows = _rows(1000 * points.reshape(len(points), -1), ",")
    return (
        f"Trajectories\n{fps}\n,,{''.join(f'Ann:{label},,,' for label in labels)}\n"
        f"Frame,Sub Frame{',X,Y,Z' * len(labels)}\n,{',mm' * 3 * len(labels)}\n"
        + "".join(f"{n + 1},0,{row}\n" for n, row in enumerate(rows))
    ).replace("nan", "")


def write_c3d(
    path: Path,
    points: FloatArray,
    labels: Sequence[str] = MARKERS,
    fps: float = FPS,
    **lists: object,
) -> Path:
    """`lists` are more POINT parameters, such as ANGLES=["LKnee"]."""
    import ezc3d

    c3d = ezc3d.c3d()
    for name, value in {"RATE": [fps], "LABELS": list(labels), "UNITS": ["mm"], **lists}.items():
        c3d.add_parameter("POINT", name, value)
    c3d["data"]["points"] = np.vstack([1000 * points.T, np.ones((1, *points.T.shape[1:]))])
    c3d.write(str(path))
    return path


def kinect_log(points: FloatArray, t_ms: Iterable[float], labels: Sequence[str] = MARKERS) -> str:
    """A lost joint has zeros, and a tracking state of 0."""
    seen = ~np.isnan(points[:, :, :1])
    records = np.concatenate([np.nan_to_num(points), 2 * seen], axis=2).reshape(len(points), -1)
    header = ",".join(f"{label}_{field}" for label in labels for field in (*"XYZ", "State"))
    rows = zip(t_ms, _rows(records, ","), strict=True)
    return f"Timestamp,{header}\n" + "".join(f"{t:.0f},{row}\n" for t, row in rows)


def _axis_degrees(index: int) -> list[int]:
    return [40 * index, -7 * index, 20 * index]


def _rows(values: Any, delimiter: str = " ") -> list[str]:
    template = delimiter.join(["%.8g"] * len(values[0]))
    return [template % tuple(row) for row in np.asarray(values).tolist()]
