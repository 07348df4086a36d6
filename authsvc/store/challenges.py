"""Challenges, found by the digest of their token."""

from dataclasses import asdict, dataclass
from typing import Literal

from authsvc.store.database import Session

Purpose = Literal["enrol", "verify"]


@dataclass(frozen=True, slots=True)
class Challenge:
    """`request_digest` is set by the one request that uses it, and `sealed_reply` by its answer."""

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


def add(session: Session, challenge: Challenge) -> None:
    session.run(
        "INSERT INTO challenges VALUES (:digest, :id, :app_id, :user_name, :purpose, :gesture,"
        " :may_replace, :needs_device_key, :expires_at, :calls, :request_digest, :sealed_reply)",
        **asdict(challenge),
    )


def update(session: Session, challenge: Challenge) -> None:
    session.run(
        "UPDATE challenges SET expires_at = :expires_at, calls = :calls,"
        " request_digest = :request_digest, sealed_reply = :sealed_reply WHERE digest = :digest",
        **asdict(challenge),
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


def void_user(session: Session, app_id: str, user: str) -> int:
    return session.run(
        "DELETE FROM challenges WHERE app_id = :app AND user_name = :user", app=app_id, user=user
    )


def void_app(session: Session, app_id: str) -> None:
    session.run("DELETE FROM challenges WHERE app_id = :app", app=app_id)


def void_all(session: Session) -> None:
    session.run("DELETE FROM challenges")


def drop_expired(session: Session, before: float, limit: int) -> int:
    return session.run(
        "DELETE FROM challenges WHERE digest IN"
        " (SELECT digest FROM challenges WHERE expires_at < :before LIMIT :limit)",
        before=before,
        limit=limit,
    )
