"""A C3D file's structure, checked, and its points as plain files that ezc3d can be trusted with.

Given a damaged file, ezc3d crashes the process, loops or allocates gigabytes, and it reads a
truncated one as a shorter trial. So it sees only sizes that were checked here.
"""

import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from infocap_core.errors import InfocapError
from infocap_core.motion.bounds import check_shape

_BLOCK = 512
_KEY = 0x50
_INTEL, _DEC, _MIPS = 84, 85, 86
_TEXT = -1
_FULL_COUNTER = 0xFFFF
# A count is a signed word, and ezc3d keeps hundreds of bytes for each point of each frame.
_PIECE_FRAMES, _PIECE_POINTS = 30_000, 200_000


@dataclass(frozen=True, slots=True)
class Parameter:
    kind: int
    shape: bytes
    data: bytes

    @property
    def texts(self) -> list[str]:
        if self.kind != _TEXT or not self.data:
            return []
        width = self.shape[0] if self.shape else 1
        cells = (self.data[at : at + width] for at in range(0, len(self.data), width))
        return [cell.decode(errors="replace").strip("\0 ") for cell in cells]


def is_c3d(content: bytes) -> bool:
    # The first byte is the block that holds the parameters, which is nearly always 2.
    return b"\0" in content[:24] and 0 < content[0] < 32 and content[1:2] == bytes([_KEY])


def point_parameters(content: bytes) -> dict[str, Parameter]:
    """POINT's and TRIAL's. Each record is a name, the distance to the next record, and a body."""
    order, at = _byte_order(content), _section(content) + 4
    end = min(len(content), at + 255 * _BLOCK)
    groups: dict[int, dict[str, Parameter]] = {}
    numbers: dict[str, int] = {}
    try:
        while at < end and content[at]:
            length, group = struct.unpack_from("bb", content, at)
            link = at + 2 + abs(length)
            name = content[at + 2 : link].decode("latin-1").upper()
            step, kind, rank = struct.unpack_from(f"{order}HbB", content, link)
            if group < 0:
                numbers[name] = -group
            elif group > 0:
                shape = content[link + 4 : link + 4 + rank]
                start, size = link + 4 + rank, abs(kind) * math.prod(shape)
                if kind not in (_TEXT, 1, 2, 4) or (step and start + size > link + step):
                    raise _damaged("a parameter does not fit its record")
                data = content[start : min(start + size, end)]
                groups.setdefault(group, {})[name] = Parameter(kind, shape, data)
            at = link + step if step else end
    except struct.error:
        raise _damaged("it ends among its parameters") from None
    point, trial = (groups.get(numbers.get(name, 0), {}) for name in ("POINT", "TRIAL"))
    if not point:
        raise _damaged("it has no POINT parameters")
    return {f"TRIAL:{name}": value for name, value in trial.items()} | point


def plain_pieces(content: bytes, point: dict[str, Parameter]) -> Iterator[bytes]:
    """The points alone, as consecutive C3D files of four parameters each."""
    order, processor = _byte_order(content), content[_section(content) + 3]
    points, analogs, first, last, scale, block, rate = struct.unpack_from(
        f"{order}4H2x4sH2x4s", content, 2
    )
    scale, rate = (
        point[name].data if name in point and len(point[name].data) == 4 else stated
        for name, stated in (("SCALE", scale), ("RATE", rate))
    )
    if "USED" in point and point["USED"].data[:2] != content[2:4]:
        raise _damaged("its header and its parameters differ on the number of points")
    if not points:
        raise InfocapError("missing_column", "The C3D file has no markers.")
    if processor == _MIPS:  # which ezc3d does not read, and which differs only in byte order
        scale, rate, processor = scale[::-1], rate[::-1], _INTEL
    size = 4 if scale[1 if processor == _DEC else 3] & 0x80 else 2  # Negative means floats.
    start, stride = (block - 1) * _BLOCK, 4 * points + analogs
    held = max(len(content) - start, 0) // (size * stride)
    frames = _stated_frames(point, first, last, content[_section(content) + 3])
    if last == _FULL_COUNTER:  # The true count may be stated nowhere.
        frames = max(frames, held)
    if start <= _section(content) or not 0 < frames <= held:
        raise _damaged(f"it declares {frames} frames, and holds {held}")
    check_shape(frames, 3 * points)
    words = np.frombuffer(content, f"{order}u{size}", frames * stride, start).reshape(frames, -1)
    step = min(_PIECE_FRAMES, _PIECE_POINTS // points)
    for at in range(0, frames, step):
        piece = words[at : at + step, : 4 * points].astype(f"<u{size}")
        yield _head(processor, points, len(piece), scale, rate) + piece.tobytes() + bytes(_BLOCK)


def _stated_frames(parameters: dict[str, Parameter], first: int, last: int, processor: int) -> int:
    """The most that the header or a parameter states. A long trial's count fits in no one word."""
    counts = [last - first + 1]
    order = ">" if processor == _MIPS else "<"
    for name in ("FRAMES", "LONG_FRAMES"):
        match parameters.get(name):
            case Parameter(2, _, data) if len(data) == 2:
                counts += struct.unpack(f"{order}H", data)
            case Parameter(4, _, data) if len(data) == 4 and processor != _DEC:
                counts += [int(n) for n in struct.unpack(f"{order}f", data) if math.isfinite(n)]
    ends = [parameters.get(f"TRIAL:ACTUAL_{end}_FIELD") for end in ("START", "END")]
    words = b"".join(end.data for end in ends if end and end.kind == 2)
    if last == _FULL_COUNTER and len(words) == 8:
        start_low, start_high, end_low, end_high = struct.unpack(f"{order}4H", words)
        counts.append(end_low - start_low + ((end_high - start_high) << 16) + 1)
    # Some writers put the last frame's number in place of the count.
    return max(count for count in counts if count != last or count == counts[0])


def _head(processor: int, points: int, frames: int, scale: bytes, rate: bytes) -> bytes:
    header = struct.pack("<BB5H4sHH4s", 2, _KEY, points, 0, 1, frames, 0, scale, 3, 0, rate)
    section = bytes([1, _KEY, 1, processor]) + struct.pack("<bb5sHB", 5, -1, b"POINT", 3, 0)
    counts = {b"USED": struct.pack("<H", points), b"FRAMES": struct.pack("<H", frames)}
    for name, data in (counts | {b"SCALE": scale, b"RATE": rate}).items():
        body = bytes([len(data), 0]) + data + b"\0"
        section += bytes([len(name), 1]) + name + struct.pack("<H", 2 + len(body)) + body
    return header.ljust(_BLOCK, b"\0") + section.ljust(_BLOCK, b"\0")


def _section(content: bytes) -> int:
    return (content[0] - 1) * _BLOCK


def _byte_order(content: bytes) -> str:
    at = _section(content) + 3
    if not _BLOCK < at < len(content) or content[at] not in (_INTEL, _DEC, _MIPS):
        raise _damaged("its parameters are not where its header says")
    return ">" if content[at] == _MIPS else "<"


def _damaged(cause: str) -> InfocapError:
    return InfocapError("malformed_file", f"The C3D file is damaged or cut short: {cause}.")
