"""Gestures, and their three sealed parts: the wrapped data key, the template and the history."""

from dataclasses import dataclass, field
from typing import Literal

from authsvc.store.database import Row, Session
from authsvc.store.users import User

Part = Literal["key", "template", "history"]

# When SQLite rebalances a table it can leave a stale copy of a row's first page behind, which
# `secure_delete` never finds. A page of padding keeps sealed bytes in overflow pages, which
# do not move and are zeroed when freed.
PADDING = bytes(4096)


@dataclass(frozen=True, slots=True)
class Gesture:
    """`enrolment_id` changes when the gesture is replaced. `bound` outlives that."""

    user: User
    name: str
    enrolment_id: str
    sensor: str
    strength: int
    enrolled_at: float
    bound: int = 0
    master_key_id: str = ""
    wrapped_key: bytes = field(default=b"", repr=False)


@dataclass(frozen=True, slots=True)
class Sealed:
    """A gesture with its sealed parts. `template` is None unless it was asked for."""

    gesture: Gesture
    history: bytes = field(repr=False)
    template: bytes | None = field(repr=False)


def _part(part: Part) -> str:
    return (
        "(SELECT sealed FROM gesture_parts"
        f" WHERE user_id = users.id AND gesture = gestures.name AND part = '{part}')"
    )


_COLUMNS = (
    "users.*, gestures.name, enrolment_id, sensor, strength, enrolled_at, bound, master_key_id, "
    + _part("key")
)
_SEALED = f"{_part('history')}, CASE WHEN gestures.name = :name THEN {_part('template')} END"
_SOURCE = "FROM users JOIN gestures ON gestures.user_id = users.id"
_OWNED = "app_id = :app AND users.name = :user"


def _gesture(row: Row) -> Gesture:
    return Gesture(User(*row[:4]), *row[4:])


def find(session: Session, app_id: str, user: str, name: str) -> Gesture | None:
    rows = session.rows(
        f"SELECT {_COLUMNS} {_SOURCE} WHERE {_OWNED} AND gestures.name = :name",
        app=app_id,
        user=user,
        name=name,
    )
    return _gesture(rows[0]) if rows else None


def sealed(session: Session, app_id: str, user: str, name: str) -> dict[str, Sealed]:
    """All of a user's gestures at one instant, by name, with the template of the one named."""
    rows = session.rows(
        f"SELECT {_COLUMNS}, {_SEALED} {_SOURCE} WHERE {_OWNED}", app=app_id, user=user, name=name
    )
    found = [Sealed(_gesture(row[:-2]), *row[-2:]) for row in rows]
    return {each.gesture.name: each for each in found}


def of_user(session: Session, user: User) -> list[Gesture]:
    rows = session.rows(f"SELECT {_COLUMNS} {_SOURCE} WHERE users.id = :id", id=user.id)
    return sorted(map(_gesture, rows), key=lambda gesture: gesture.name)


def wrapped_by(session: Session, master_key_id: str, after: str, limit: int) -> list[Gesture]:
    """A batch in order of enrolment id, from just past `after`."""
    rows = session.rows(
        f"SELECT {_COLUMNS} {_SOURCE} WHERE master_key_id = :master AND enrolment_id > :after"
        " ORDER BY enrolment_id LIMIT :limit",
        master=master_key_id,
        after=after,
        limit=limit,
    )
    return [_gesture(row) for row in rows]


def save(session: Session, gesture: Gesture) -> None:
    """Insert or overwrite. Overwriting leaves the binding and the device keys as they are."""
    session.run(
        "INSERT INTO gestures"
        " VALUES (:user, :name, :enrolment, :master, :sensor, :strength, :at, 0)"
        " ON CONFLICT (user_id, name) DO UPDATE SET enrolment_id = :enrolment,"
        " master_key_id = :master, sensor = :sensor, strength = :strength, enrolled_at = :at",
        user=gesture.user.id,
        name=gesture.name,
        enrolment=gesture.enrolment_id,
        master=gesture.master_key_id,
        sensor=gesture.sensor,
        strength=gesture.strength,
        at=gesture.enrolled_at,
    )
    save_part(session, gesture, "key", gesture.wrapped_key)


def save_part(session: Session, gesture: Gesture, part: Part, sealed: bytes) -> None:
    session.run(
        "INSERT INTO gesture_parts VALUES (:user, :name, :part, :padding, :sealed)"
        " ON CONFLICT (user_id, gesture, part) DO UPDATE SET sealed = excluded.sealed",
        user=gesture.user.id,
        name=gesture.name,
        part=part,
        padding=PADDING,
        sealed=sealed,
    )
