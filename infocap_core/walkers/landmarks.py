"""The joints of one body, from any skeleton or marker set that has the usual names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from infocap_core.arrays import FloatArray
from infocap_core.errors import InfocapError
from infocap_core.motion.model import Motion, Skeleton
from infocap_core.walkers import body
from infocap_core.walkers.body import HEAD, PELVIS, SEGMENTS, SIDES, THORAX, basis

# Patterns for names without their side. The first that fits wins: where a skeleton has both,
# "LeftShoulder" is the collar bone and "LeftArm" starts at the shoulder.
_BONES = {
    "hip": "femur upp?e?r?leg thigh(bend)? hip",
    "knee": "tibia lowe?r?leg shin shank calf knee leg",
    "ankle": "ankle foot",
    "shoulder": "humerus upp?e?r?arm arm shldr(bend)? shoulder",
    "elbow": "radius elbow forearm(bend)? lowe?r?arm",
    "wrist": "wrist hand",
    "head": ".*head skull .*neck",
}
_MARKERS = {
    "hip": "hip|hjc",
    "waist": "asis?|fwt|ias",
    "knee": "kjc knee?(lat|med|out|in)?(eral|ial)?|f[lm]e",
    "ankle": "ajc ank(le)?(lat|med|out|in)?(eral|ial)?|fal|tam|[lm]mal",
    "toe": "(big)?toe(tip)? toe.*|mt\\d|fm\\d foot(index)?",
    "shoulder": "sjc sho(ulder(top)?)?|acr(om.*)?|sae",
    "elbow": "ejc elb(ow)?(lat|med|out|in)?(eral|ial)?|h[lm]e",
    "wrist": "wjc wr[ab]|wri(st.*)?|[ru]sp",
    "head": "[lr][fb]hd|[lr]temple|[lr]ear .*head.*",
    "thigh": "thigh.*|th\\d",
    "shank": "shank.*|s[hk]\\d",
    "foot": "heel?|.*foot.*|ft\\d",
}
_FILLER = re.compile(r".*:|^(bip\d+|cc_base|j_bip|def-)|#\d+$|[\W_]")
_BETWEEN = {"knee": ("thigh", "shank"), "ankle": ("shank", "foot")}
# Roughly from the skin to the joint: (forward, outward, up), in widths of the pelvis's front.
_DEPTHS = {"hip": (-0.2, -0.15, -0.3), "knee": (0, -0.2, 0), "ankle": (0, -0.15, 0)}
_DEPTHS |= {"shoulder": (0, 0, -0.15)}
_USUAL_TRUNK = 0.61  # leg lengths, from the hips to the shoulders


@dataclass(frozen=True, slots=True, eq=False)
class Landmarks:
    """(frames, segments, 3) origins, (frames, sides, 3) toes, and a skeleton's rotations."""

    origins: FloatArray
    toes: FloatArray
    rotations: FloatArray | None


def landmarks(motion: Motion) -> Landmarks:
    found = _of_skeleton(motion.skeleton) if motion.skeleton else _of_markers(motion)
    # Skeletons put their root and spine anywhere, but all agree on hips and shoulders.
    found.origins[:, PELVIS] = found.origins[:, body.HIPS].mean(axis=1)
    found.origins[:, THORAX] = found.origins[:, body.SHOULDERS].mean(axis=1)
    return found


def _of_skeleton(skeleton: Skeleton) -> Landmarks:
    joints = [0] * len(SEGMENTS)
    for index, segment in enumerate(SEGMENTS[HEAD:], HEAD):
        side, _, joint = segment.rpartition(" ")
        if not (named := _named(skeleton.names, _BONES[joint], side)):
            raise _missing(segment, "joint")
        joints[index] = named[0]
    for trunk, pair in ((PELVIS, body.HIPS), (THORAX, body.SHOULDERS)):
        left, right = (joints[index] for index in pair)
        while left != right:  # to where the two limbs branch
            left, right = min(left, right), skeleton.parents[max(left, right)]
        joints[trunk] = left
    origins, chest = skeleton.positions[:, joints], joints[THORAX]
    if chest and not skeleton.tips[chest].any():
        _restore_chest(
            origins, skeleton.rotations[:, chest] @ skeleton.tips[skeleton.parents[chest]]
        )
    toes = skeleton.ends[:, [joints[index] for index in body.ANKLES]]
    return Landmarks(origins, toes, skeleton.rotations[:, joints])


def _restore_chest(origins: FloatArray, bone: FloatArray) -> None:
    """The usual BVH conversion of CMU's skeletons keeps the chest's turns but drops its length.

    That length is the bone's below it. It is put back only where the trunk is short without it.
    """
    trunk = origins[:, body.SHOULDERS].mean(axis=1) - origins[:, body.HIPS].mean(axis=1)
    lengths = np.linalg.norm([trunk, trunk + bone], axis=-1).mean(axis=1)
    if np.abs(lengths - _USUAL_TRUNK * body.leg_length(origins)).argmin():
        origins[:, body.UPPER_BODY] += bone[:, np.newaxis]


def _of_markers(motion: Motion) -> Landmarks:
    columns = {name: axes for name, axes in motion.markers.items() if len(axes) == 3}
    names, points = list(columns), motion.frames[:, list(columns.values())]

    def named(part: str, side: str) -> list[int]:
        return _named(names, _MARKERS[part], side)

    def place(part: str, side: str) -> FloatArray:
        if found := named(part, side) or (part == "hip" and named("waist", side)):
            return np.asarray(points[:, found].mean(axis=1))
        clusters = [named(segment, side)[:3] for segment in _BETWEEN.get(part, ())]
        if sum(map(len, clusters)) < 6:
            raise _missing(f"{side} {part}", "marker")
        return _pivot(*(points[:, cluster] for cluster in clusters))

    origins = np.zeros((len(motion), len(SEGMENTS), 3))
    limbs = {index: name.split() for index, name in enumerate(SEGMENTS) if index > HEAD}
    for index, (side, joint) in limbs.items():
        origins[:, index] = place(joint, side)
    neck, width = origins[:, body.SHOULDERS].mean(axis=1), body.leftward(origins, body.HIPS)
    trunk = neck - origins[:, body.HIPS].mean(axis=1)
    # A skeleton's head turns about the base of the skull, which is under the markers on it.
    crown = place("head", "") if named("head", "") else neck + 0.5 * trunk
    origins[:, HEAD] = neck + 0.7 * (crown - neck)
    if not named("hip", "left"):  # so these are markers on the skin, and not joint centres
        axes = np.roll(basis(width, trunk), 1, axis=-1) * np.linalg.norm(width, axis=1).mean()
        for index, (side, joint) in limbs.items():
            if joint == "hip" or (joint in _DEPTHS and len(named(joint, side)) == 1):
                outward = 1 if side == "left" else -1
                origins[:, index] += axes @ np.multiply(_DEPTHS[joint], (1, outward, 1))
    return Landmarks(origins, np.stack([place("toe", side) for side in SIDES], axis=1), None)


def _pivot(upper: FloatArray, lower: FloatArray) -> FloatArray:
    """The joint between two (frames, 3, 3) clusters: the point that is still in both."""
    centres = [cluster.mean(axis=1) for cluster in (upper, lower)]
    first, second = (basis(c[:, 1] - c[:, 0], c[:, 2] - c[:, 0]) for c in (upper, lower))
    system = np.concatenate([first, -second], axis=2).reshape(-1, 6)
    # Any point on a hinge's axis would do, so the cut-off takes the one nearest to the clusters.
    arms = np.linalg.lstsq(system, (centres[1] - centres[0]).ravel(), rcond=0.04)[0]
    return np.asarray((centres[0] + first @ arms[:3] + centres[1] + second @ arms[3:]) / 2)


def _named(names: Sequence[str], patterns: str, side: str) -> list[int]:
    """The names that fit the first pattern that any does, with `side` before or after it."""
    plain = [re.sub(r"waist([lr])front", r"\1fwt", _FILLER.sub("", name.lower())) for name in names]
    for part in patterns.split():
        sided = rf"(.*{side}|{side[:1]})({part})|({part})({side}|{side[:1]})" if side else part
        if found := [index for index, name in enumerate(plain) if re.fullmatch(sided, name)]:
            return found
    return []


def _missing(part: str, kind: str) -> InfocapError:
    return InfocapError(
        "missing_landmark",
        f"No {kind} is named as the {part}, or it is seldom seen. A walker needs both arms and "
        "both legs.",
    )
