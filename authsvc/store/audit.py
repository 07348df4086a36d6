"""The audit trail. A row's id starts with its time, so one index serves paging and retention."""

import math
import secrets
from typing import Literal

import msgspec

from authsvc.store.database import Row, Session

Event = Literal[
    "enrolled",
    "replaced",
    "accepted",
    "rejected",
    "refused",
    "confirmed",
    "recovery_codes_issued",
    "recovered",
    "recovery_failed",
    "locked",
    "unlocked",
    "exported",
    "gesture_deleted",
    "user_deleted",
    "device_key_added",
    "device_key_revoked",
    "app_configured",
    "api_key_created",
    "api_key_rotated",
    "api_key_revoked",
]


def add(
    session: Session, app_id: str, now: float, event: Event, user_id: str | None, **details: object
) -> None:
    known = {name: value for name, value in details.items() if value is not None}
    session.run(
        "INSERT INTO audit VALUES (:app, :id, :now, :event, :user, :details)",
        app=app_id,
        id=_first_id_at(now) + secrets.token_hex(5),
        now=now,
        event=event,
        user=user_id,
        details=msgspec.json.encode(known).decode(),
    )


def page(
    session: Session,
    app_id: str,
    user_id: str | None,
    limit: int,
    before: str | None = None,
    event: Event | None = None,
    period: tuple[float, float] = (0, math.inf),
) -> list[Row]:
    """Rows of id, time, event, user name and details, newest first."""
    scope = "app_id" if user_id is None else "user_id"
    first, end = map(_first_id_at, period)
    # The ids come first and alone. Otherwise SQLite passes over the index, and reads every event.
    return session.rows(
        "SELECT audit.id, at, event, users.name, details"
        " FROM audit LEFT JOIN users ON users.id = user_id"
        " WHERE audit.app_id = :app AND audit.id IN"
        f" (SELECT id FROM audit WHERE {scope} = :owner{' AND event = :event' if event else ''}"
        " AND id >= :first AND id < :end ORDER BY id DESC LIMIT :limit) ORDER BY audit.id DESC",
        app=app_id,
        owner=user_id or app_id,
        event=event,
        first=first,
        end=min(before or end, end),
        limit=limit,
    )


def set_details(session: Session, app_id: str, event_id: str, details: object) -> None:
    session.run(
        "UPDATE audit SET details = :details WHERE app_id = :app AND id = :id",
        app=app_id,
        id=event_id,
        details=msgspec.json.encode(details).decode(),
    )


def anonymise(session: Session, user_id: str) -> None:
    session.run("UPDATE audit SET user_id = NULL, details = '{}' WHERE user_id = :id", id=user_id)


def drop_old(session: Session, app_id: str, before: float, limit: int) -> int:
    return session.run(
        "DELETE FROM audit WHERE app_id = :app AND id IN"
        " (SELECT id FROM audit WHERE app_id = :app AND id < :first LIMIT :limit)",
        app=app_id,
        first=_first_id_at(before),
        limit=limit,
    )


def _first_id_at(time: float) -> str:
    return f"{round(min(max(0, time * 1e6), 16**14 - 1)):014x}"
