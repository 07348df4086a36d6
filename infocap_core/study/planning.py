"""Which recordings are compared with which (Modig 2016, section 5.4). Only names are read."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from pathlib import Path, PurePath
from typing import Literal, get_args

from infocap_core.errors import InfocapError
from infocap_core.information.options import check_choice
from infocap_core.study.outcomes import Comparison, Failure
from infocap_core.study.takes import by_movement, is_recording, natural_order

Layout = Literal["auto", "pairs", "repetitions"]
LAYOUTS = get_args(Layout)
MAX_COMPARISONS = 10_000


@dataclass(frozen=True, slots=True)
class Plan:
    """`failures` have no partner or cannot be listed, and `skipped` are not recordings."""

    comparisons: list[Comparison]
    failures: list[Failure]
    skipped: list[str]


def plan(paths: Sequence[str | os.PathLike[str]], layout: Layout = "auto") -> Plan:
    """The comparisons among files, and within each folder at any depth."""
    check_choice("layout", layout, LAYOUTS)
    given = [Path(path) for path in paths]
    folders = [path for path in given if path.is_dir()]
    if len(given) == 2 and not folders:
        return Plan([Comparison("", str(given[0]), str(given[1]))], [], [])
    root = folders[0] if len(given) == len(folders) == 1 else Path()
    found = Plan([], [], [])
    files = [path for path in given if path not in folders and path.suffix.lower() != ".asf"]
    sets = [("", list[PurePath](dict.fromkeys(files))), *_walk(folders, root, found)]
    for folder, recordings in sets:
        movements = {"": recordings} if layout == "repetitions" else by_movement(recordings)
        for movement, takes in movements.items():
            group = "/".join(filter(None, (folder, movement)))
            _pair(group, [str(take) for take in takes], layout, root, found)
    if not found.comparisons:
        raise InfocapError(
            "no_comparison",
            "There are no two recordings to compare. Give two files, or a folder that holds "
            "the repeats of a movement, with names that end in .csv, .c3d, .json or the like.",
        )
    return found


def _walk(folders: list[Path], root: Path, found: Plan) -> Iterator[tuple[str, list[PurePath]]]:
    """Each folder's name and recordings, from `root`. What else it holds is noted in `found`."""
    waiting, seen = folders[::-1], set()
    while waiting:
        folder = waiting.pop()
        if (real := folder.resolve()) in seen:  # Links can lead in a circle.
            continue
        seen.add(real)
        place = folder if root == Path() else folder.relative_to(root)
        try:
            entries = sorted(folder.iterdir(), key=natural_order)
            inner = {e: None for e in entries if e.is_dir() and not e.name.startswith((".", "__"))}
        except OSError as error:
            message = f"{place}: The folder cannot be read: {error.strerror}."
            found.failures.append(Failure(str(place), str(place), "", "unreadable_file", message))
            continue
        waiting += reversed(inner)
        rest = [PurePath(place, entry.name) for entry in entries if entry not in inner]
        found.skipped.extend(str(path) for path in rest if not is_recording(path.name))
        yield place.as_posix() * bool(place.parts), [p for p in rest if is_recording(p.name)]


def _pair(group: str, takes: list[str], layout: Layout, root: Path, found: Plan) -> None:
    in_twos = zip(takes[::2], takes[1::2], strict=False)
    pairs = islice(in_twos if layout == "pairs" else combinations(takes, 2), MAX_COMPARISONS + 1)
    found.comparisons.extend(Comparison(group, a, b, root) for a, b in pairs)
    if len(found.comparisons) > MAX_COMPARISONS:
        raise InfocapError(
            "too_many_comparisons",
            f"There are over {MAX_COMPARISONS:,} comparisons. Take fewer files at a time.",
        )
    if len(takes) == 1 or (layout == "pairs" and len(takes) % 2):
        message = f"{takes[-1]}: No other recording is its partner, going by names and folders."
        found.failures.append(Failure(group, takes[-1], "", "unpaired_file", message))
