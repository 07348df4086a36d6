"""A walker space as JSON. It holds the subjects' mean walks, from which the components follow."""

import gzip
import zlib
from pathlib import Path

import msgspec

from infocap_core.errors import InfocapError
from infocap_core.formats.checks import refusals_name
from infocap_core.formats.text import MIB, read_bytes
from infocap_core.walkers.schemes import vector_length
from infocap_core.walkers.walker_space import WalkerSpace

_FORMAT, _VERSION = "infocap walker space", 1
_MAX_BYTES = 256 * MIB  # holds the most walks at 20 harmonics


class _Header(msgspec.Struct):
    format: str
    version: int


class _File(_Header):
    crc32: int
    space: WalkerSpace


def save_space(space: WalkerSpace, path: str | Path) -> None:
    content = msgspec.json.encode(_File(_FORMAT, _VERSION, _checksum(space), space))
    Path(path).write_bytes(
        gzip.compress(content) if Path(path).suffix.lower() == ".gz" else content
    )


def load_space(path: str | Path) -> WalkerSpace:
    with refusals_name(path):
        content = read_bytes(Path(path), _MAX_BYTES)
        try:
            return _decoded(content)
        except (ValueError, RecursionError) as error:
            raise InfocapError(
                "invalid_space", f"This is not version {_VERSION} of a walker space: {error}."
            ) from None


def _decoded(content: bytes) -> WalkerSpace:
    header = msgspec.json.decode(content, type=_Header)
    if (header.format, header.version) != (_FORMAT, _VERSION):
        raise ValueError(f"it is version {header.version} of {header.format!r}")
    file = msgspec.json.decode(content, type=_File)
    space = file.space
    lengths = {len(subject.vector) for subject in space.subjects}
    if (
        file.crc32 != _checksum(space)
        or lengths != {vector_length(space.family, space.harmonics)}
        or space.components >= len(space.subjects)
    ):
        raise ValueError("it was damaged or edited")
    return space


def _checksum(space: WalkerSpace) -> int:
    return zlib.crc32(msgspec.json.encode(space))
