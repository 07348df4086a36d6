"""Whose walk each one is, where no list says."""

import re
from collections.abc import Sequence
from os.path import realpath
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from infocap_core.arrays import BoolArray, FloatArray
from infocap_core.motion.asf import find_asf
from infocap_core.walkers import body
from infocap_core.walkers.schemes import Walk, point_lights

_TAKE = re.compile(r"(?i)[-_ ]*(walk|gait|trial|take)[-_ ]*\d*$|[-_ ]\d+$")
# After one of these words, a number is the subject's and not the take's.
_ANYONE = re.compile(
    r"(?i)(.*[-_ ])?(s|p|id|subj?|subject|participant|patient|person|walker|actor|user)[-_ ]\d+"
)
_SAME_PROPORTIONS = 1e-5  # what a skeleton file's rounding leaves
_SAME_RECORDING = 1e-3  # in metres and in seconds: two exports fill their gaps differently


def guess_subjects(paths: Sequence[Path], given: Sequence[str], walks: Sequence[Walk]) -> list[str]:
    """Walks are one subject's if their names agree or they are one recording. "" is unclear."""
    listed = np.array(list(map(bool, given)))
    names = [name or _name_of_subject(path) for name, path in zip(given, paths, strict=True)]
    lights = np.array([point_lights(walk.walker(harmonics=1)) for walk in walks])
    copies = _near(lights, _SAME_RECORDING) & ~np.outer(listed, listed)
    groups = connected_components((namesakes := _alike(names)) | copies)[1]
    # s1/slow_1.c3d and s2/slow_1.c3d are two people's, but day1/ann_1.c3d and day2/ann_1.c3d one's.
    unclear = namesakes & _alike([path.name for path in paths]) & np.outer(~listed, ~listed)
    unclear &= ~copies & ~_alike(list(map(realpath, paths)))
    called = dict.fromkeys(groups[unclear.any(axis=1)], "")
    for index in np.argsort(~listed, kind="stable"):
        called.setdefault(groups[index], names[index])
    return [name or called[group] for name, group in zip(given, groups, strict=True)]


def on_one_skeleton(subjects: Sequence[str], walks: Sequence[Walk]) -> list[list[str]]:
    """Subjects with exactly the same proportions: one person, or several retargeted to one rig."""
    limbs = np.array([body.limb_lengths(walk.markers[:, :, body.ORIGIN]) for walk in walks])
    same = _near(limbs / limbs.sum(axis=1, keepdims=True), _SAME_PROPORTIONS)
    groups: dict[int, set[str]] = {}
    for subject, group in zip(subjects, connected_components(same)[1], strict=True):
        groups.setdefault(group, set()).add(subject)
    return [sorted(names) for names in groups.values() if len(names) > 1]


def plain_name(path: Path) -> Path:
    """Without its folder, or .gz."""
    return Path(path.stem if path.suffix.lower() == ".gz" else path.name)


def _name_of_subject(path: Path) -> str:
    """ann-walk2.c3d is of ann, bob/trial3.trc of bob, and 02_slow.amc beside 02.asf of 02."""
    name = plain_name(path).stem
    if plain_name(path).suffix.lower() == ".amc":
        rig = plain_name(find_asf(path)).stem
        name = rig if name.casefold().startswith(f"{rig.casefold()}_") else name
    if not _ANYONE.fullmatch(name):
        name = _TAKE.sub("", name) or path.resolve().parent.name
    return name.encode(errors="replace").decode()  # A file's name need not be valid text.


def _alike(texts: Sequence[str]) -> BoolArray:
    codes = np.unique(texts, return_inverse=True)[1]
    return np.asarray(codes == codes[:, np.newaxis])


def _near(rows: FloatArray, tolerance: float) -> BoolArray:
    return np.asarray(cdist(rows, rows, "chebyshev") < tolerance)
