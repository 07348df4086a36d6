"""The master keys: a ring, checked for a change at each use so that it can rotate while serving."""

import base64
import hmac
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from authsvc.vault.sealing import KEY_BYTES, new_key, seal, unseal
from infocap_core import InfocapError
from infocap_core.atomic import write_atomically

RING_VARIABLE = "AUTHSVC_MASTER_KEYS"


@dataclass(frozen=True, slots=True)
class KeyRing:
    """Base64 keys: from `inline` when the environment gives it, otherwise one a line in `path`."""

    path: Path
    inline: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return str(self.path) if self.inline is None else RING_VARIABLE

    def ids(self) -> list[str]:
        """The keys on the ring, oldest first."""
        return list(self._keys())

    def require(self, key_id: str) -> bytes:
        if key := self._keys().get(key_id):
            return key
        raise InfocapError(
            "master_key_missing",
            f"Master key {key_id} is not in {self}. Put it back: no other key opens this store.",
        )

    def wrap(self, key_id: str, secret: bytes, place: Sequence[str]) -> bytes:
        return seal(self.require(key_id), secret, (key_id, *place))

    def unwrap(self, key_id: str, wrapped: bytes, place: Sequence[str]) -> bytes:
        return unseal(self.require(key_id), wrapped, (key_id, *place))

    def add(self) -> str:
        """Put a fresh key on the ring, and return its id."""
        if self.inline is not None:
            raise InfocapError(
                "ring_read_only",
                f"The ring comes from {RING_VARIABLE}. Append a comma and the output of "
                "`openssl rand -base64 32` to it, on every node.",
            )
        key = new_key()
        self._save([*self._keys().values(), key])
        return _key_id(key)

    def remove(self, key_id: str) -> None:
        self._save(key for other, key in self._keys().items() if other != key_id)

    def _keys(self) -> Mapping[str, bytes]:
        try:
            if self.inline is not None:
                return _parse(self.inline.encode())
            file = self.path.stat()
            return _read(self.path, version=(file.st_ino, file.st_size, file.st_ctime_ns))
        except FileNotFoundError:
            return {}
        except (OSError, ValueError):
            raise InfocapError(
                "invalid_key_ring",
                f"{self} must be readable and hold only base64 keys of {KEY_BYTES} bytes.",
            ) from None

    def _save(self, keys: Iterable[bytes]) -> None:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(self.path, b"".join(base64.b64encode(key) + b"\n" for key in keys))


@lru_cache(maxsize=1)  # More would hold on to a retired key.
def _read(path: Path, version: object) -> Mapping[str, bytes]:
    return _parse(path.read_bytes())


@lru_cache(maxsize=1)
def _parse(text: bytes) -> Mapping[str, bytes]:
    keys = [base64.b64decode(word, validate=True) for word in text.replace(b",", b" ").split()]
    if any(len(key) != KEY_BYTES for key in keys):
        raise ValueError("wrong key length")
    return {_key_id(key): key for key in keys}


def _key_id(key: bytes) -> str:
    """Derived from the key, so that two nodes cannot mean different keys by one id."""
    return hmac.digest(key, b"master key id", "sha256")[:6].hex()
