"""What a gesture remembers in order to know a replay: fingerprints, sealed like its template.

A login rewrites only the latest few. Older ones lie in a ring of blocks that are written once, and
an index of their search keys says which few to read.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from authsvc.accounts.data_keys import DataKey
from authsvc.store import gestures
from authsvc.store.database import Session
from authsvc.store.gestures import Part, Sealed
from authsvc.vault.ring import KeyRing
from authsvc.vault.sealing import CorruptRecordError
from infocap_core import is_copy
from infocap_core.replay.index import KEY_BYTES, likeliest, search_key

_BLOCK, _BLOCKS = 20, 25
REMEMBERED = _BLOCK * _BLOCKS

_log = logging.getLogger("authsvc")


class _Latest(msgspec.Struct, frozen=True):
    """The enrolment samples for good, and the attempts that fill no block yet.

    `keys` are those of both, in that order. Format 1 has none, and up to 50 attempts.
    """

    enrolment: list[bytes]
    recent: list[bytes]
    keys: bytes = b""
    blocks_written: int = 0


@dataclass(frozen=True, slots=True)
class History:
    key: DataKey
    _latest: _Latest
    _index: bytes = b""

    @classmethod
    def starting(cls, key: DataKey, enrolment: list[bytes]) -> "History":
        return cls(key, _Latest(enrolment, []))

    @classmethod
    def unseal(cls, key: DataKey, sealed: Sealed) -> "History":
        latest = msgspec.msgpack.decode(key.unseal("history", sealed.history), type=_Latest)
        return cls(key, latest, key.unseal("index", sealed.index) if latest.blocks_written else b"")

    def search_key(self, fingerprint: bytes) -> bytes:
        return search_key(fingerprint, guide=self._latest.enrolment[0])

    def holds_original(self, session: Session, fingerprint: bytes, key: bytes) -> bool:
        """Whether the fingerprint, with that `search_key`, copies one that is remembered."""
        at_hand = self._latest.enrolment + self._latest.recent
        found = []
        for place in likeliest(key, self._latest_keys() + self._index):
            if place < len(at_hand):
                found.append(at_hand[place])
            else:
                slot, row = divmod(place - len(at_hand), _BLOCK)
                found += self._block(session, slot)[row : row + 1]
        return is_copy(fingerprint, found)

    def fingerprints(self, session: Session) -> list[bytes]:
        """All of them, with the enrolment samples last and otherwise the oldest first."""
        written = range(self._latest.blocks_written)[-_BLOCKS:]
        blocks = (self._block(session, number % _BLOCKS) for number in written)
        older = [each for block in blocks for each in block]
        return older + self._latest.recent + self._latest.enrolment

    def remembering(self, fingerprints: Sequence[bytes], keys: bytes = b"") -> dict[Part, bytes]:
        """The sealed parts that change. Pass their search keys, joined, if they are known."""
        enrolment, recent, _, written = msgspec.structs.astuple(self._latest)
        recent, first = [*recent, *fingerprints], len(enrolment) * KEY_BYTES
        joined = bytearray(self._latest_keys())
        joined += keys or b"".join(map(self.search_key, fingerprints))
        index, size = bytearray(self._index), _BLOCK * KEY_BYTES
        parts: dict[Part, bytes] = {}
        while len(recent) >= _BLOCK:
            slot = written % _BLOCKS
            parts[gestures.block(slot)] = msgspec.msgpack.encode(recent[:_BLOCK])
            index[slot * size : (slot + 1) * size] = joined[first : first + size]
            del recent[:_BLOCK], joined[first : first + size]
            parts["index"], written = bytes(index), written + 1
        parts["history"] = msgspec.msgpack.encode(
            _Latest(enrolment, recent, bytes(joined), written)
        )
        return {part: self.key.seal(part, plain) for part, plain in parts.items()}

    def _latest_keys(self) -> bytes:
        latest = self._latest
        return latest.keys or b"".join(map(self.search_key, latest.enrolment + latest.recent))

    def _block(self, session: Session, slot: int) -> list[bytes]:
        part = gestures.block(slot)
        if (sealed := gestures.part(session, self.key.gesture, part)) is None:
            return []  # The gesture has just been replaced, so this verdict will not commit.
        return msgspec.msgpack.decode(self.key.unseal(part, sealed), type=list[bytes])


def replays_another_gesture(
    session: Session, ring: KeyRing, held: dict[str, Sealed], name: str, fingerprint: bytes
) -> bool:
    """People enrol one shape under several names, so a copy may come from any of them."""
    for other in held.values():
        if other is held[name] or other.gesture.sensor != held[name].gesture.sensor:
            continue
        try:
            history = History.unseal(DataKey.unwrap(ring, other.gesture), other)
            if history.holds_original(session, fingerprint, history.search_key(fingerprint)):
                return True
        except CorruptRecordError:
            _log.exception("Another gesture of this user is damaged, and was passed over.")
    return False
