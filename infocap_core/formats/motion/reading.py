"""Tells the formats of movements apart by their content, and prepares what each reader gives."""

import re
from os import PathLike
from pathlib import Path
from typing import Literal

from infocap_core.errors import InfocapError
from infocap_core.formats.checks import refusals_name
from infocap_core.formats.column_names import role_of
from infocap_core.formats.csv_trace import is_trace_sheet, trace_from_sheet
from infocap_core.formats.delimited import Sheet, parse_sheet
from infocap_core.formats.files import MAX_FILE_BYTES, trace_from_json, unpacked_text
from infocap_core.formats.json_text import looks_like_json
from infocap_core.formats.motion.amc import motion_from_amc
from infocap_core.formats.motion.asf import Rig, find_asf, parse_asf
from infocap_core.formats.motion.bounds import MAX_FRAMES, checked_hz
from infocap_core.formats.motion.bvh import motion_from_bvh
from infocap_core.formats.motion.c3d import motion_from_c3d
from infocap_core.formats.motion.c3d_layout import is_c3d
from infocap_core.formats.motion.model import Motion
from infocap_core.formats.motion.preparation import prepared
from infocap_core.formats.motion.table import motion_from_sheet, rate_in_title
from infocap_core.formats.motion.traces import motions_from_traces
from infocap_core.formats.motion.trc import motion_from_trc
from infocap_core.formats.text import MIB, as_path, decoded, read_bytes
from infocap_core.signal.movement import movements
from infocap_core.signal.published import CUTOFF_HZ, RATE_HZ
from infocap_core.trace import Trace

# For choosing files from a folder. Any of them may be followed by .gz.
MOTION_SUFFIXES = frozenset(
    {
        ".amc",
        ".bvh",
        ".c3d",
        ".trc",
        ".csv",
        ".tsv",
        ".txt",
        ".dat",
        ".json",
        ".jsonl",
        ".ldj",
        ".lz",
    }
)
_ASSUMED_FPS = 120.0
_SIGNATURES = {
    "bvh": r"^[ \t]*HIERARCHY\s+ROOT",
    "trc": r"\A\W*PathFileType|^DataRate\W+CameraRate",
    "asf": r"^[ \t]*:(bonedata|root)\b",
    "amc": r"^:(fully-specified|degrees|radians)|^[ \t]*\d+[ \t]*\n[ \t]*root[ \t]",
}
_SIGNATURE_CHARACTERS = 4096


def read_motion(
    path: str | PathLike[str],
    *,
    fps: float | None = None,
    skeleton: str | PathLike[str] | None = None,
    cutoff_hz: float | Literal["auto"] | None = "auto",
    fill_gaps: bool = True,
) -> Motion:
    """The movement in a file of any format in docs/formats.md. Every refusal names the file.

    `fps` is the rate of the result: a file that shows its own is resampled, and one that does not
    is taken to be recorded at it. `skeleton` is an AMC file's ASF. `cutoff_hz` is the low-pass
    filter's, or None for no filter; "auto" is 7 Hz, but None for a table that shows no rate.
    """
    fps = None if fps is None else checked_hz(fps, "fps")
    is_auto = isinstance(cutoff_hz, str) and cutoff_hz == "auto"
    cutoff = (
        CUTOFF_HZ if is_auto else None if cutoff_hz is None else checked_hz(cutoff_hz, "cutoff_hz")
    )
    with refusals_name(file := as_path(path)):
        recording, has_rate = _recording(file, skeleton, fps or _ASSUMED_FPS)
        if isinstance(recording, Trace):
            return motions_from_traces([recording], fps or RATE_HZ, [cutoff])[0]
        return prepared(recording, fps, None if is_auto and not has_rate else cutoff, fill_gaps)


def _recording(
    file: Path, skeleton: str | PathLike[str] | None, assumed_fps: float
) -> tuple[Motion | Trace, bool]:
    """The file as it was recorded, and whether its rate is known."""
    content = read_bytes(file, MAX_FILE_BYTES)
    if is_c3d(content):
        return motion_from_c3d(content), True
    text = unpacked_text(file, content)
    del content
    if looks_like_json(text):
        return trace_from_json(text), True
    head = text[:_SIGNATURE_CHARACTERS]
    match next((kind for kind, sign in _SIGNATURES.items() if re.search(f"(?im){sign}", head)), ""):
        case "bvh":
            return motion_from_bvh(text), True
        case "trc":
            return motion_from_trc(text), True
        case "amc":
            return motion_from_amc(text, _rig(file, skeleton), assumed_fps), True
        case "asf":
            raise InfocapError("unknown_format", "This is a skeleton. Give its AMC file.")
    sheet = parse_sheet(text, MAX_FRAMES)
    if trace := _gesture(sheet):
        return trace, True
    rate = rate_in_title("\n".join(head.split("\n")[: sheet.lines[0] - 1]))
    motion, is_timed = motion_from_sheet(sheet, rate or assumed_fps)
    return motion, is_timed or bool(rate)


def _gesture(sheet: Sheet) -> Trace | None:
    """A log of a mouse or of joints may have a gesture's columns, and break a gesture's rules."""
    if not is_trace_sheet(sheet):
        return None
    if not {"pressure", "stroke"}.isdisjoint(map(role_of, sheet.names)):
        return trace_from_sheet(sheet)
    try:
        movements([trace := trace_from_sheet(sheet)])
    except InfocapError:
        return None
    return trace


def _rig(amc: Path, skeleton: str | PathLike[str] | None) -> Rig:
    with refusals_name(asf := find_asf(amc) if skeleton is None else as_path(skeleton)):
        return parse_asf(decoded(read_bytes(asf, MIB)))
