"""The lab's data folder, and files that only their owner can read."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from infocap_core import InfocapError

_LOCK = "lab.lock"


@contextmanager
def claim(data: Path) -> Iterator[None]:
    """Makes the folder if it is new, and keeps any other lab out of it."""
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    names = {entry.name for entry in data.iterdir()} - {"lost+found"}
    # The lab deletes what it finds in its folder.
    if names and _LOCK not in names:
        raise InfocapError(
            "invalid_option", f"{data} holds other files. Give the lab a folder of its own."
        )
    with open_private(data / _LOCK, "ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InfocapError("invalid_option", f"Another lab is using {data}.") from None
        yield


def open_private(file: Path, mode: str) -> IO[bytes]:
    return open(file, mode, opener=lambda path, flags: os.open(path, flags, 0o600))


def used_bytes(folder: Path) -> int:
    return sum(max(s.st_size, 512 * s.st_blocks) for s in map(Path.stat, folder.rglob("*")))
