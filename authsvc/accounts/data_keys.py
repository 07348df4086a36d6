"""Envelope encryption: each enrolment has a data key of its own, wrapped by a master key.

With one key for each user, that key would live on through every rotation, and still open a deleted
or replaced gesture in an old backup.
"""

from dataclasses import dataclass, field, replace
from typing import Literal

from authsvc.store.gestures import Gesture, Part
from authsvc.vault.ring import KeyRing
from authsvc.vault.sealing import seal, unseal

_Sealable = Part | Literal["near_miss"]


@dataclass(frozen=True, slots=True)
class DataKey:
    gesture: Gesture
    key: bytes = field(repr=False)

    @classmethod
    def unwrap(cls, ring: KeyRing, gesture: Gesture) -> "DataKey":
        place = _place(gesture, "key")
        return cls(gesture, ring.unwrap(gesture.master_key_id, gesture.wrapped_key, place))

    def wrapped_under(self, ring: KeyRing, master_key_id: str) -> Gesture:
        """The gesture's record, with this key wrapped by that master."""
        wrapped = ring.wrap(master_key_id, self.key, _place(self.gesture, "key"))
        return replace(self.gesture, master_key_id=master_key_id, wrapped_key=wrapped)

    def seal(self, part: _Sealable, plaintext: bytes) -> bytes:
        return seal(self.key, plaintext, _place(self.gesture, part))

    def unseal(self, part: _Sealable, sealed: bytes) -> bytes:
        return unseal(self.key, sealed, _place(self.gesture, part))


def _place(gesture: Gesture, part: _Sealable) -> tuple[str, ...]:
    return part, gesture.user.app_id, gesture.user.name, gesture.name, gesture.enrolment_id
