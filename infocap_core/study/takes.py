"""Which files repeat one movement, going by their names."""

import re
from collections import defaultdict
from pathlib import PurePath

from infocap_core.motion import MOTION_SUFFIXES

_RECORDING = re.compile(rf"(.*?)({'|'.join(map(re.escape, MOTION_SUFFIXES))})+(\.gz)?", re.I)
_STRAY = re.compile(r"[.~].*|(readme|licen[cs]e|notes|index|results)\..*", re.I)
# What tells takes apart: a date and time, a number, or a lone last letter.
_MARK = re.compile(r"(\d{4}-?\d\d-?\d\d(?:[-_ T.:]?\d\d){2,3}|\d+|(?<![^\W\d_])[A-Za-z]$)")
_SEPARATORS = "-_ .()"


def is_recording(name: str) -> bool:
    return bool(_RECORDING.fullmatch(name) and not _STRAY.fullmatch(name))


def natural_order(path: PurePath) -> tuple[str, PurePath]:
    """Take 2 comes before take 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), str(path).lower()), path


def by_movement(paths: list[PurePath]) -> dict[str, list[PurePath]]:
    """Files whose names agree but for the last mark of a take that not all of them share.

    Where that leaves half or more alone, the names tell nothing, and all are one movement.
    """
    # Text stands at the even places, and marks at the odd ones.
    pieces = [_MARK.split(_RECORDING.sub(r"\1", path.name)) for path in paths]
    while pieces and all(len(each) > 3 and each[-2:] == pieces[0][-2:] for each in pieces):
        pieces = [each[:-2] for each in pieces]
    movements = defaultdict(list)
    for path, each in zip(paths, pieces, strict=True):
        around = (text.strip(_SEPARATORS) for text in ("".join(each[:-2]), each[-1]))
        movements["_".join(filter(None, around))].append(path)
    partnered = sum(len(takes) for takes in movements.values() if len(takes) > 1)
    return movements if len(movements) > 1 and 2 * partnered > len(paths) else {"": paths}
