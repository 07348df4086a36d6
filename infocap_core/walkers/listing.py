"""A CSV list of walks: each one's file and, if wanted, its subject, window and labels."""

import csv
import io
import re
from dataclasses import dataclass, field
from pathlib import Path

from infocap_core.errors import InfocapError
from infocap_core.formats.checks import refusals_name
from infocap_core.formats.text import MIB, decoded, read_bytes

_FILE_COLUMN = re.compile(r'(?im)^(?:.*([,;\t]))?[ "]*file[ "]*(?:([,;\t]).*)?$')
_MOTION_FILE = re.compile(r"(?i)\.(amc|bvh|c3d|trc)\b")
_HEAD = 10_000
_EMPTY = {"", "NA", "N/A", "#N/A", "NaN"}
_FRAME = re.compile(r"(\d{1,9})([.,]0{1,2})?")


@dataclass(frozen=True, slots=True)
class Entry:
    """A walk to read. One that was only found in a folder was not `asked_for`."""

    path: Path
    subject: str = ""
    window: range | None = None
    labels: dict[str, str] = field(default_factory=dict)
    asked_for: bool = True


def column_name(text: str) -> str:
    return re.sub(r"[\s_-]+", "_", text.strip().casefold())


def looks_like_listing(path: Path) -> bool:
    """Whether a table is a list of files, and not the frames of a walk."""
    try:
        text = decoded(read_bytes(path, MIB))
    except InfocapError:  # The reader of motions will name the cause, if there is one.
        return False
    return len(_MOTION_FILE.findall(text)) > 1 or bool(_FILE_COLUMN.search(text, 0, _HEAD))


def read_listing(path: Path) -> list[Entry]:
    """Files are named from the list's own folder. Lines above the header are passed over."""
    with refusals_name(path):
        text = decoded(read_bytes(path, MIB))
        if not (header := _FILE_COLUMN.search(text)):
            raise InfocapError("invalid_listing", "A list of walks needs a column named `file`.")
        above, body = text.count("\n", 0, header.start()), io.StringIO(text[header.start() :])
        delimiter = header[2] or header[1] or ","
        reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
        entries = []
        try:
            names = list(map(column_name, next(reader)))
            for row in reader:
                if "".join(row).strip() and not row[0].startswith("#"):
                    entries.append(_entry(names, [cell.strip() for cell in row], path.parent))
        except (csv.Error, ValueError) as error:
            where = f"line {above + reader.line_num}"
            raise InfocapError("invalid_listing", f"{where}: {error}.") from None
    return entries


def _entry(names: list[str], row: list[str], folder: Path) -> Entry:
    cells = {
        name: cell for name, cell in zip(names, row, strict=False) if name and cell not in _EMPTY
    }
    if any(row[len(names) :]):
        raise ValueError("The row has more cells than the header")
    if "file" not in cells:
        raise ValueError("The row names no file")
    path, subject = folder / cells.pop("file").replace("\\", "/"), cells.pop("subject", "")
    ends = [cells.pop(name, "") for name in ("window_start", "window_end")]
    frames = [int(match[1]) for match in map(_FRAME.fullmatch, ends) if match]
    if any(ends) and (len(frames) < 2 or frames[0] >= frames[1]):
        raise ValueError("`window_start` and `window_end` must be rising frame numbers, or empty")
    return Entry(path, subject, range(*frames) if frames else None, cells)
