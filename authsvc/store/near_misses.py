"""Rejected attempts that came near their gesture, sealed, until they are confirmed or run out."""

from authsvc.store.database import Session
from authsvc.store.gestures import PADDING, Gesture
from authsvc.store.users import User


def add(session: Session, gesture: Gesture, try_id: str, sealed: bytes, expires_at: float) -> None:
    session.run(
        "INSERT INTO near_misses VALUES (:user, :id, :name, :expires_at, :padding, :sealed)",
        user=gesture.user.id,
        id=try_id,
        name=gesture.name,
        expires_at=expires_at,
        padding=PADDING,
        sealed=sealed,
    )


def live(session: Session, user: User, now: float) -> dict[str, str]:
    """The gesture that each was a try at, by its id, oldest first."""
    rows = session.rows(
        "SELECT id, gesture FROM near_misses WHERE user_id = :user AND expires_at > :now"
        " ORDER BY expires_at",
        user=user.id,
        now=now,
    )
    return dict(rows)


def take(session: Session, user: User, try_id: str) -> bytes | None:
    """Remove one, and give its sealed trace."""
    own = "FROM near_misses WHERE user_id = :user AND id = :id"
    rows = session.rows(f"SELECT sealed {own}", user=user.id, id=try_id)
    session.run(f"DELETE {own}", user=user.id, id=try_id)
    return rows[0][0] if rows else None


def clear(session: Session, gesture: Gesture) -> None:
    session.run(
        "DELETE FROM near_misses WHERE user_id = :user AND gesture = :name",
        user=gesture.user.id,
        name=gesture.name,
    )


def drop_expired(session: Session, now: float, limit: int) -> int:
    return session.run(
        "DELETE FROM near_misses WHERE (user_id, id) IN"
        " (SELECT user_id, id FROM near_misses WHERE expires_at <= :now LIMIT :limit)",
        now=now,
        limit=limit,
    )
