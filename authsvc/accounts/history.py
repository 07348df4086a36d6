"""What a gesture remembers in order to know a replay: fingerprints, sealed like its template."""

from collections.abc import Iterator

import msgspec

from authsvc.accounts.data_keys import DataKey
from authsvc.store.gestures import Sealed
from authsvc.vault.ring import KeyRing

RECENT_ATTEMPTS = 50


class History(msgspec.Struct, frozen=True):
    """The enrolment samples for good, and the latest accepted or confirmed attempts."""

    enrolment: list[bytes]
    recent: list[bytes]

    @classmethod
    def unseal(cls, key: DataKey, sealed: bytes) -> "History":
        return msgspec.msgpack.decode(key.unseal("history", sealed), type=cls)

    def seal(self, key: DataKey) -> bytes:
        return key.seal("history", msgspec.msgpack.encode(self))

    def fingerprints(self) -> list[bytes]:
        return self.recent + self.enrolment

    def remembering(self, fingerprints: list[bytes]) -> "History":
        return History(self.enrolment, (self.recent + fingerprints)[-RECENT_ATTEMPTS:])


def of_other_gestures(ring: KeyRing, held: dict[str, Sealed], name: str) -> Iterator[bytes]:
    """People enrol one shape under several names, so a copy may come from any of them."""
    for other in held.values():
        if other is not held[name] and other.gesture.sensor == held[name].gesture.sensor:
            key = DataKey.unwrap(ring, other.gesture)
            yield from History.unseal(key, other.history).fingerprints()
