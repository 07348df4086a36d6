"""Walks as people keep them: files, folders and lists, and whose walk each one is."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from os.path import realpath
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from infocap_core.errors import InfocapError
from infocap_core.formats import read_motion
from infocap_core.formats.checks import refusals_name
from infocap_core.walkers import body
from infocap_core.walkers.listing import Entry, read_listing
from infocap_core.walkers.preparation import prepare
from infocap_core.walkers.schemes import Walk

MAX_WALKS = 2000
MIN_SUBJECTS = 3
_SUFFIXES = {".amc", ".bvh", ".c3d", ".trc"}
_TAKE = re.compile(r"[-_ ]*(walk|gait|trial|take)[-_ ]*\d*$|[-_ ]\d+$", re.IGNORECASE)
_SAME_PROPORTIONS = 1e-5  # what a skeleton file's rounding leaves
_SAME_RECORDING = 5e-4  # in proportions and in seconds: two exports fill their gaps differently


@dataclass(frozen=True, slots=True, eq=False)
class Trial:
    """A walk, and the 0-based `frames` of the file that it came from."""

    path: Path
    subject: str
    labels: dict[str, str]
    walk: Walk
    frames: range


def read_walks(
    paths: Iterable[str | PathLike[str]], left_out: Callable[[InfocapError], object] | None = None
) -> list[Trial]:
    """From motion files, folders of them, and CSV lists.

    A folder's file that holds no walk is handed to `left_out`, if given. Any other stops it all.
    """
    entries = _entries(map(Path, paths))
    if len(entries) > MAX_WALKS:
        raise InfocapError("too_many_walks", f"There are over {MAX_WALKS:,} walks, the limit.")
    trials = []
    for entry in entries:
        try:
            motion = read_motion(entry.path, cutoff_hz=None)
            with refusals_name(entry.path):
                walk, frames = prepare(motion, entry.window)
            trials.append(Trial(entry.path, entry.subject, entry.labels, walk, frames))
        except InfocapError as error:
            if entry.asked_for or left_out is None or error.code == "missing_extra":
                raise
            left_out(error)
    if not trials:
        raise InfocapError("too_few_walkers", "There is no walk in an AMC, BVH, C3D or TRC file.")
    return _with_subjects(trials)


def by_subject(trials: Sequence[Trial]) -> dict[str, list[Trial]]:
    """Each subject's walks, of which there must be enough to span a space."""
    subjects: dict[str, list[Trial]] = {}
    for trial in trials:
        subjects.setdefault(trial.subject, []).append(trial)
    if len(subjects) < MIN_SUBJECTS:
        raise InfocapError(
            "too_few_walkers",
            f"A space needs {MIN_SUBJECTS} subjects, and these walks are of {list(subjects)}. If "
            "they are of more, list them in a CSV file with the columns `file` and `subject`.",
        )
    return subjects


def _entries(paths: Iterable[Path]) -> list[Entry]:
    """Each file once, unless lists give it several windows. A list has the last word on it."""
    found: dict[str, Entry] = {}
    listed: dict[tuple[str, range | None], Entry] = {}
    for path in paths:
        if path.is_dir():
            for file in sorted(path.rglob("[!.]*")):
                if Path(file.name.lower().removesuffix(".gz")).suffix in _SUFFIXES:
                    found.setdefault(realpath(file), Entry(file, asked_for=False))
        elif path.suffix.lower() in (".csv", ".tsv"):
            listed |= {(realpath(each.path), each.window): each for each in read_listing(path)}
        elif path.suffix.lower() != ".asf":  # A shell's * brings the skeletons too.
            found[realpath(path)] = Entry(path)
    for name, _ in listed:
        found.pop(name, None)
    return [*listed.values(), *found.values()]


def _with_subjects(trials: list[Trial]) -> list[Trial]:
    """Where no list says, walks are one subject's if their names or their limbs are the same."""
    listed = np.array([bool(trial.subject) for trial in trials])
    names = np.array([trial.subject or _name_of_subject(trial.path) for trial in trials])
    limbs = np.array([body.limb_lengths(t.walk.markers[:, :, body.ORIGIN]) for t in trials])
    limbs /= limbs.sum(axis=1, keepdims=True)
    timed = np.column_stack([limbs, [trial.walk.period_s for trial in trials]])
    same = cdist(limbs, limbs, "chebyshev") < _SAME_PROPORTIONS
    same |= cdist(timed, timed, "chebyshev") < _SAME_RECORDING
    same &= ~np.outer(listed, listed)
    groups = connected_components(same | (names == names[:, np.newaxis]))[1]
    called: dict[int, str] = {}
    for index in np.argsort(~listed, kind="stable"):
        called.setdefault(groups[index], str(names[index]))
    return [replace(t, subject=t.subject or called[g]) for t, g in zip(trials, groups, strict=True)]


def _name_of_subject(path: Path) -> str:
    """02_01.amc is of 02, ann-walk2.c3d of ann, and bob/trial3.trc of bob."""
    name = _TAKE.sub("", Path(path.name.removesuffix(".gz")).stem) or path.resolve().parent.name
    return name.encode(errors="replace").decode()  # A file's name need not be valid text.
