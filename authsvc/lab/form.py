"""A multipart form, written to a job's folder as it arrives."""

import re
from pathlib import Path
from typing import IO

import msgspec
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.sansio import multipart

from authsvc.lab import disk
from authsvc.lab.limits import MAX_FILES
from infocap_core import InfocapError
from infocap_core.study import Layout, Settings

_SLICE_BYTES = 64 * 2**10
_TAIL_BYTES = len("--\r\n")
_MAX_FIELD_BYTES = 100
_MAX_NAME_BYTES = 255
_MAX_DEPTH = 8
# Control characters, and those that reverse the text around them.
_UNSHOWABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Choices(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    alignment: str | None = None
    reduction: str | None = None
    fps: float | None = None
    cutoff_hz: float | None = None
    layout: Layout = "auto"


class Form:
    def __init__(self, boundary: str, folder: Path) -> None:
        self._decoder = multipart.MultipartDecoder(boundary.encode(), 2 * _SLICE_BYTES)
        self._folder = folder
        self._fields: dict[str, bytearray] = {}
        self._field = bytearray()
        self._file: IO[bytes] | None = None
        self._files = 0
        self._tail = b""

    def feed(self, chunk: bytes) -> None:
        # Given the form's last two dashes apart, Werkzeug 3.1 adds a CR to the last part.
        data = self._tail + chunk
        data, self._tail = data[:-_TAIL_BYTES], data[-_TAIL_BYTES:]
        for start in range(0, len(data), _SLICE_BYTES):
            self._decode(data[start : start + _SLICE_BYTES])

    def finish(self) -> tuple[Settings, Layout]:
        """A field that is left empty has its default."""
        self._decode(self._tail)
        self._decode(None)
        self.close()
        if not self._files:
            raise _invalid("It holds no file. With curl, write -F files=@NAME.")
        given = {name: v.decode(errors="replace") for name, v in self._fields.items() if v}
        try:
            choices = msgspec.structs.asdict(msgspec.convert(given, Choices, strict=False))
        except msgspec.ValidationError as error:
            raise InfocapError("invalid_option", f"{error}.".replace("$.", "")) from None
        layout = choices.pop("layout")
        return Settings(**{name: choices[name] for name in choices.keys() & given}), layout

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._file = None

    def _decode(self, data: bytes | None) -> None:
        try:
            self._decoder.receive_data(data)
            while not isinstance(
                event := self._decoder.next_event(), multipart.NeedData | multipart.Epilogue
            ):
                self._take(event)
        except (ValueError, RequestEntityTooLarge):
            raise _invalid("It is not whole and well-formed multipart/form-data.") from None

    def _take(self, event: multipart.Event) -> None:
        if isinstance(event, multipart.File):
            self.close()
            self._files += 1
            if self._files > MAX_FILES:
                raise InfocapError("too_many_files", f"A job takes at most {MAX_FILES} files.")
            self._file = _create(self._folder, event.filename)
        elif isinstance(event, multipart.Field):
            self.close()
            self._field = self._new_field(event.name)
        elif isinstance(event, multipart.Data) and self._file:
            self._file.write(event.data)
        elif isinstance(event, multipart.Data):
            self._field += event.data
            if len(self._field) > _MAX_FIELD_BYTES:
                raise _invalid("A field is too long. With curl, send a file as -F files=@NAME.")

    def _new_field(self, name: str) -> bytearray:
        known = Choices.__struct_fields__
        if name not in known or name in self._fields:
            raise _invalid(
                f"Beside files (with curl, -F files=@NAME), it takes {', '.join(known)}, once each."
            )
        return self._fields.setdefault(name, bytearray())


def _create(folder: Path, name: str) -> IO[bytes]:
    """A new file inside `folder`, whatever the name. Its folders say which takes go together."""
    name = _UNSHOWABLE.sub("\N{REPLACEMENT CHARACTER}", name)
    *parents, last = parts = re.split(r"[/\\]", name)
    if (
        {"", ".", ".."} & {*parts}
        or len(parts) > _MAX_DEPTH
        or len(name.encode()) > _MAX_NAME_BYTES
    ):
        raise InfocapError(
            "invalid_name",
            f"“{name[:_MAX_NAME_BYTES]}” cannot name a file. Give a relative name with no `.` or "
            f"`..` in it, of at most {_MAX_DEPTH} parts and {_MAX_NAME_BYTES} bytes.",
        )
    try:
        for parent in parents:
            folder /= parent
            folder.mkdir(mode=0o700, exist_ok=True)
        return disk.open_private(folder / last, "xb")
    except FileExistsError:
        raise InfocapError(
            "duplicate_name",
            f"The name “{name}” is used twice. Rename one file, or send their folders.",
        ) from None


def _invalid(reason: str) -> InfocapError:
    return InfocapError("invalid_form", f"The form cannot be used. {reason}")
