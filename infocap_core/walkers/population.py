"""Walks as people keep them: files, folders and lists."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from os.path import realpath
from pathlib import Path

from infocap_core.errors import InfocapError
from infocap_core.formats.checks import refusals_name
from infocap_core.motion import read_motion
from infocap_core.walkers.listing import Entry, looks_like_listing, read_listing
from infocap_core.walkers.preparation import prepare
from infocap_core.walkers.schemes import Walk
from infocap_core.walkers.subjects import guess_subjects, plain_name

MAX_WALKS = 2000
MIN_SUBJECTS = 3
_TABLES = {".csv", ".tsv"}
_SUFFIXES = {".amc", ".bvh", ".c3d", ".trc", *_TABLES}
_LIST_THEM = "list them in a CSV file with the columns `file` and `subject`"


@dataclass(frozen=True, slots=True, eq=False)
class Trial:
    """A walk, and the 0-based `frames` of the file that it came from.

    `subject` is empty where no list gives it and the file's name leaves it open.
    """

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
                if not motion.timed:
                    raise InfocapError("missing_column", "A table of a walk needs a time column.")
                walk, frames = prepare(motion, entry.window)
            trials.append(Trial(entry.path, entry.subject, entry.labels, walk, frames))
        except InfocapError as error:
            if entry.asked_for or left_out is None or error.code == "missing_extra":
                raise
            left_out(error)
    if not trials:
        raise InfocapError("too_few_walkers", "No AMC, BVH, C3D, TRC, CSV or TSV file is a walk.")
    subjects = guess_subjects(*zip(*((t.path, t.subject, t.walk) for t in trials), strict=True))
    return [replace(trial, subject=name) for trial, name in zip(trials, subjects, strict=True)]


def by_subject(trials: Sequence[Trial]) -> dict[str, list[Trial]]:
    """Each subject's walks, of which there must be enough to span a space."""
    subjects: dict[str, list[Trial]] = {}
    for trial in trials:
        subjects.setdefault(trial.subject, []).append(trial)
    if unknown := subjects.get(""):
        raise InfocapError(
            "ambiguous_subject",
            f"{unknown[0].path} has the name of a file in another folder, so either its name or "
            f"its folder could be the subject's. To say whose each walk is, {_LIST_THEM}.",
        )
    if len(subjects) < MIN_SUBJECTS:
        raise InfocapError(
            "too_few_walkers",
            f"A space needs {MIN_SUBJECTS} subjects, and these walks are of {list(subjects)}. If "
            f"they are of more, {_LIST_THEM}.",
        )
    return subjects


def _entries(paths: Iterable[Path]) -> list[Entry]:
    """Each file once, unless lists give it several windows. A list has the last word on it."""
    found: dict[str, Entry] = {}
    listed: dict[tuple[str, range | None], Entry] = {}
    for path in paths:
        if path.is_dir():
            for file in sorted(path.rglob("[!.]*")):
                if plain_name(file).suffix.lower() in _SUFFIXES and not _is_list(file):
                    found.setdefault(realpath(file), Entry(file, asked_for=False))
        elif _is_list(path):
            listed |= {(realpath(each.path), each.window): each for each in read_listing(path)}
        elif path.suffix.lower() != ".asf":  # A shell's * brings the skeletons too.
            found[realpath(path)] = Entry(path)
    for name, _ in listed:
        found.pop(name, None)
    return [*listed.values(), *found.values()]


def _is_list(path: Path) -> bool:
    return plain_name(path).suffix.lower() in _TABLES and looks_like_listing(path)
