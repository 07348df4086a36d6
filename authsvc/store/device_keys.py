"""The public keys that a gesture is bound to."""

from dataclasses import dataclass

from authsvc.store.database import Session
from authsvc.store.gestures import Gesture


@dataclass(frozen=True)
class DeviceKey:
    """`browser_digest` is of the cookie by which its browser is known if it loses the key."""

    id: str
    public_key: bytes
    added_at: float
    name: str | None = None
    last_used_at: float | None = None
    browser_digest: bytes | None = None


def of_gesture(session: Session, gesture: Gesture) -> list[DeviceKey]:
    rows = session.rows(
        "SELECT id, public_key, added_at, name, last_used_at, browser_digest FROM device_keys"
        " WHERE user_id = :user AND gesture = :name ORDER BY added_at",
        user=gesture.user.id,
        name=gesture.name,
    )
    return [DeviceKey(*row) for row in rows]


def save(session: Session, gesture: Gesture, key: DeviceKey) -> None:
    session.run(
        "INSERT INTO device_keys VALUES (:id, :user, :gesture, :public_key, :added_at, :name,"
        " :last_used_at, :browser_digest) ON CONFLICT (id) DO UPDATE SET name = :name,"
        " last_used_at = :last_used_at, browser_digest = :browser_digest",
        user=gesture.user.id,
        gesture=gesture.name,
        **vars(key),
    )
