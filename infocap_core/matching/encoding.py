"""A template as bytes: a signature, a version byte, MessagePack and a CRC-32."""

import zlib
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import numpy as np

from infocap_core import limits
from infocap_core.errors import InfocapError
from infocap_core.matching.habits import HABITS
from infocap_core.matching.reference import References
from infocap_core.signal.bands import Layout
from infocap_core.signal.movement import FRAME_RANGE
from infocap_core.trace import AXES, Sensor

if TYPE_CHECKING:
    from infocap_core.matching.template import Template

SIGNATURE = b"ICT"
VERSION = 1
_FLOAT = "<f8"


class _Stored(msgspec.Struct, forbid_unknown_fields=True):
    sensor: Sensor
    names: tuple[str, ...]
    fingers: Annotated[int, msgspec.Meta(ge=1, le=limits.MAX_FINGERS)]
    enrolled: Annotated[int, msgspec.Meta(ge=2, le=limits.MAX_SAMPLES)]
    references: Annotated[int, msgspec.Meta(ge=2)]
    duration_ms: Annotated[float, msgspec.Meta(gt=0)]
    # The basis (channels, channels), own bits (references,) and habits (references, habits).
    numbers: bytes
    steps: bytes  # (references, channels + 1, frames) int8


def encode(template: "Template") -> bytes:
    numbers = template.basis, template.own_bits, template.references.habits
    stored = _Stored(
        sensor=template.sensor,
        names=template.names,
        fingers=template.fingers,
        enrolled=template.enrolled,
        references=len(template.references),
        duration_ms=template.duration_ms,
        numbers=np.concatenate(numbers, axis=None, dtype=_FLOAT).tobytes(),
        steps=template.references.steps.tobytes(),
    )
    body = SIGNATURE + bytes([VERSION]) + msgspec.msgpack.encode(stored)
    return body + _checksum(body)


def decode(data: bytes) -> dict[str, Any]:
    """The fields of the template that `data` holds, or `invalid_template`."""
    if (
        not isinstance(data, bytes | bytearray | memoryview)
        or len(data) < 8
        or data[:3] != SIGNATURE
    ):
        raise _invalid("These bytes are not a template.")
    if data[3] != VERSION:
        raise _invalid(f"This template has format {data[3]}, and this release reads {VERSION}.")
    if _checksum(data[:-4]) != data[-4:]:
        raise _invalid("This template is damaged: its checksum does not match.")
    try:
        return _fields(msgspec.msgpack.decode(data[4:-4], type=_Stored))
    except (msgspec.DecodeError, ValueError):
        raise _invalid("This template is damaged: its parts do not fit together.") from None


def _fields(stored: _Stored) -> dict[str, Any]:
    # The kernels check no bounds, so every shape is proved here.
    other_points, count = max(len(stored.names) - 1, 0), stored.references
    channels = Layout.with_points(len(AXES[stored.sensor]), stored.fingers, other_points).channels
    numbers = np.frombuffer(stored.numbers, _FLOAT).astype(float)
    basis, rest = numbers[: channels**2], numbers[channels**2 :]
    own_bits, habits = rest[:count], rest[count:].reshape(count, len(HABITS))
    steps = np.frombuffer(stored.steps, np.int8).reshape(count, channels + 1, -1).copy()
    is_hand = stored.sensor == "leap"
    if not (
        stored.enrolled <= count
        and FRAME_RANGE[0] <= steps.shape[2] <= FRAME_RANGE[1]
        and is_hand == bool(stored.names)
        and not (is_hand and stored.fingers > 1)
        and np.isfinite(numbers).all()
        and min(own_bits.tolist()) >= 0
    ):
        raise ValueError
    return {
        "sensor": stored.sensor,
        "names": stored.names,
        "fingers": stored.fingers,
        "enrolled": stored.enrolled,
        "duration_ms": stored.duration_ms,
        "basis": basis.reshape(channels, channels).astype(np.float32),
        "references": References(steps, habits),
        "own_bits": own_bits,
    }


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(4, "little")


def _invalid(message: str) -> InfocapError:
    return InfocapError("invalid_template", message)
