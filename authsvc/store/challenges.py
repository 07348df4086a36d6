"""Challenges, found by the digest of their token."""

from dataclasses import dataclass
from typing import Literal

from authsvc.store.database import Session
from infocap_core import Level

Purpose = Literal["enrol", "verify"]


@dataclass(frozen=True)
class Challenge:
    """`request_digest` is set by the one request that uses it, and `sealed_reply` by its answer.

    `passed` is set by a success, until that is redeemed. A hosted login's has its id and level.
    """

    digest: bytes
    id: str
    app_id: str
    user_name: str
    purpose: Purpose
    gesture: str
    may_replace: int
    needs_device_key: int
    expires_at: float
    calls: int = 0
    request_digest: bytes | None = None
    sealed_reply: bytes | None = None
    passed: int = 0
    new_device: int = 0
    browser_digest: bytes | None = None
    level: Level | None = None
    login_id: str | None = None


def add(session: Session, challenge: Challenge) -> None:
    session.run(
        "INSERT INTO challenges VALUES (:digest, :id, :app_id, :user_name, :purpose, :gesture,"
        " :may_replace, :needs_device_key, :expires_at, :calls, :request_digest, :sealed_reply,"
        " :passed, :new_device, :browser_digest, :level, :login_id)",
        **vars(challenge),
    )


def update(session: Session, challenge: Challenge) -> None:
    session.run(
        "UPDATE challenges SET expires_at = :expires_at, calls = :calls, passed = :passed,"
        " request_digest = :request_digest, sealed_reply = :sealed_reply WHERE digest = :digest",
        **vars(challenge),
    )


def count(session: Session, challenge: Challenge, calls: int, most: int) -> None:
    """Add that many calls, up to `most`."""
    session.run(
        "UPDATE challenges SET calls = CASE WHEN calls + :calls < :most THEN calls + :calls"
        " ELSE :most END WHERE digest = :digest AND calls < :most",
        digest=challenge.digest,
        calls=calls,
        most=most,
    )


def find(session: Session, digest: bytes) -> Challenge | None:
    rows = session.rows("SELECT * FROM challenges WHERE digest = :digest", digest=digest)
    return Challenge(*rows[0]) if rows else None


def of_user(session: Session, app_id: str, user: str) -> list[Challenge]:
    """Those that run out first come first."""
    rows = session.rows(
        "SELECT * FROM challenges WHERE app_id = :app AND user_name = :user ORDER BY expires_at",
        app=app_id,
        user=user,
    )
    return [Challenge(*row) for row in rows]


def void_user(session: Session, app_id: str, user: str) -> int:
    return _void(session, "app_id = :app AND user_name = :user", app=app_id, user=user)


def void_app(session: Session, app_id: str) -> None:
    _void(session, "app_id = :app", app=app_id)


def void_all(session: Session) -> None:
    _void(session, "1 = 1")


def _void(session: Session, condition: str, **parameters: str) -> int:
    """Hosted logins go too, since each can get more challenges."""
    tables = ("challenges", "hosted_logins")
    return sum(session.run(f"DELETE FROM {t} WHERE {condition}", **parameters) for t in tables)


def drop_expired(session: Session, before: float, limit: int) -> int:
    return session.run(
        "DELETE FROM challenges WHERE digest IN"
        " (SELECT digest FROM challenges WHERE expires_at < :before LIMIT :limit)",
        before=before,
        limit=limit,
    )
