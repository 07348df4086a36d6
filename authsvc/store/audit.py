"""The audit trail. A row's id starts with its time, so one index serves paging and retention."""

import secrets
from typing import Literal

import msgspec

from authsvc.store.database import Row, Session

Event = Literal[
    "enrolled",
    "replaced",
    "accepted",
    "rejected",
    "confirmed",
    "recovery_codes_issued",
    "recovered",
    "recovery_failed",
    "locked",
    "unlocked",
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
    session: Session, app_id: str, user_id: str | None, before: str | None, limit: int
) -> list[Row]:
    """Rows of id, time, event, user name and details, newest first."""
    scope = "audit.app_id" if user_id is None else "user_id"
    return session.rows(
        "SELECT audit.id, at, event, users.name, details"
        " FROM audit LEFT JOIN users ON users.id = user_id"
        f" WHERE {scope} = :owner AND audit.id < :before ORDER BY audit.id DESC LIMIT :limit",
        owner=user_id or app_id,
        before=before or "g",  # after every hexadecimal id
        limit=limit,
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
    return f"{max(0, round(time * 1e6)):014x}"
