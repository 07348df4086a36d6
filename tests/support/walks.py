"""Made-up people's walks, and the same body as other kinds of file."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.spatial.transform import Rotation

from infocap_core.motion import Motion, read_motion
from infocap_core.motion.markers import coordinates
from infocap_core.walkers.population import Trial
from infocap_core.walkers.preparation import prepare
from infocap_core.walkers.synthesis import Person

_ACCLAIM = {"UpLeg": "femur", "Leg": "tibia", "Foot": "foot", "Toe": "toes", "Arm": "humerus"}
_ACCLAIM |= {"ForeArm": "radius", "Hand": "hand"}
_MARKERS = {"UpLeg": "HJC", "Leg": "KNE", "Foot": "ANK", "Toe": "TOE", "Arm": "SHO"}
_MARKERS |= {"ForeArm": "ELB", "Hand": "WRA"}


@cache
def motion_of(seed, take=0, **options):
    with TemporaryDirectory() as folder:
        path = Path(folder, "walk.bvh")
        path.write_text(Person(seed).bvh(take, **options))
        return read_motion(path, cutoff_hz=None)


@cache
def trial_of(seed, take=0, **options):
    labels = {"build": "broad" if Person(seed).broad else "slight"}
    return Trial(Path(), f"p{seed}", labels, *prepare(motion_of(seed, take, **options)))


def crowd(size, **options):
    return [trial_of(seed, **options) for seed in range(size)]


def marker_points(motion):
    """(frames, markers, 3) at the joints in metres, y up, and their Plug-in Gait names."""
    skeleton = motion.skeleton
    points = skeleton.positions[:, 2:] / 100
    neck = skeleton.positions[:, [3, 6]].mean(axis=1) / 100
    points[:, 0] = neck + (points[:, 0] - neck) / 0.7
    return points, [_renamed(name, _MARKERS) for name in skeleton.names[2:]]


def marker_motion(points, names, fps=60):
    return Motion(points.reshape(len(points), -1), fps, coordinates(names))


def write_amc(path, motion):
    """With Acclaim's names and a rest pose in which every bone points somewhere at random."""
    skeleton = motion.skeleton
    names = ["root", *(_renamed(name, _ACCLAIM).lower() for name in skeleton.names[1:])]
    rests = Rotation.random(len(names), 0)
    worlds = [Rotation.from_matrix(skeleton.rotations[:, j]) * rest for j, rest in enumerate(rests)]
    bones, links, channels = "", "", {}
    for joint, (name, parent) in enumerate(zip(names, skeleton.parents, strict=True)):
        turn = worlds[joint] if parent < 0 else worlds[parent].inv() * worlds[joint]
        channels[name] = turn.as_euler("xyz", degrees=True)
        if parent < 0:
            continue
        # An Acclaim bone starts at its parent's end, so a fixed bone leads from there to the joint.
        start = skeleton.ends[0, parent] if parent else skeleton.positions[0, 0]
        gap = worlds[parent][0].inv().apply(skeleton.positions[0, joint] - start)
        tip = rests[joint].inv().apply(skeleton.tips[joint])
        for bone, vector, dof in ((f"to{joint}", gap, ""), (name, tip, "dof rx ry rz\n")):
            length = np.linalg.norm(vector)
            direction = _row(vector / max(length, 1e-9))
            bones += f"begin\nname {bone}\ndirection {direction}\nlength {length}\n"
            bones += f"axis 0 0 0 XYZ\n{dof}end\n"
        links += f"{names[parent]} to{joint}\nto{joint} {name}\n"
    channels["root"] = np.hstack([skeleton.positions[:, 0], channels["root"]])
    path.with_suffix(".asf").write_text(
        f":units\nlength 2.54\n:root\norder TX TY TZ RX RY RZ\n:bonedata\n{bones}"
        f":hierarchy\nbegin\n{links}end\n"
    )
    frames = (
        f"{frame + 1}\n" + "".join(f"{name} {_row(own[frame])}\n" for name, own in channels.items())
        for frame in range(len(motion))
    )
    path.write_text(":FULLY-SPECIFIED\n:DEGREES\n" + "".join(frames))
    return path


def _renamed(name, parts):
    part = name.removeprefix("Left").removeprefix("Right")
    return name[0] + parts[part] if part in parts else name


def _row(values):
    return " ".join(f"{value:.9g}" for value in values)
