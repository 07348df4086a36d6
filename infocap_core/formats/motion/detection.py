"""Tells the formats of movements apart by their content, and hands each to its reader."""

import re
from os import PathLike
from pathlib import Path

from infocap_core.errors import InfocapError
from infocap_core.formats.checks import refusals_name
from infocap_core.formats.column_names import role_of
from infocap_core.formats.csv_trace import is_trace_sheet, trace_from_sheet
from infocap_core.formats.delimited import parse_sheet
from infocap_core.formats.files import MAX_FILE_BYTES, trace_from_json, unpacked_text
from infocap_core.formats.json_text import looks_like_json
from infocap_core.formats.motion.amc import motion_from_amc
from infocap_core.formats.motion.asf import Rig, find_asf, parse_asf
from infocap_core.formats.motion.bounds import MAX_FRAMES, check_lines
from infocap_core.formats.motion.bvh import motion_from_bvh
from infocap_core.formats.motion.c3d import motion_from_c3d
from infocap_core.formats.motion.c3d_layout import is_c3d
from infocap_core.formats.motion.model import Motion
from infocap_core.formats.motion.table import motion_from_sheet, rate_in_title
from infocap_core.formats.motion.trc import motion_from_trc
from infocap_core.formats.sheet import Sheet
from infocap_core.formats.text import MIB, as_path, decoded, read_bytes
from infocap_core.signal.movement import movements
from infocap_core.trace import Trace

_SIGNATURES = {
    "bvh": r"^[ \t]*HIERARCHY\s+ROOT",
    "trc": r"\A\W*PathFileType|^DataRate\W+CameraRate",
    "asf": r"^[ \t]*:(bonedata|root)\b",
    "amc": r"^:(fully-specified|degrees|radians)|^[ \t]*\d+[ \t]*\n[ \t]*root[ \t]",
}
_SIGNATURE_CHARACTERS = 4096


def read_recording(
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
    check_lines(text)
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
