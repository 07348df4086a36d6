"""A user's failed tries. A try is written as a pending failure before it is matched."""

from authsvc.store.database import Session
from authsvc.store.gestures import Gesture
from authsvc.store.users import User


def times(session: Session, user: User, now: float) -> dict[str, float]:
    """When each try that counts was made, by its id."""
    rows = session.rows(
        "SELECT id, at FROM failures"
        " WHERE user_id = :user AND (pending_until IS NULL OR pending_until > :now)",
        user=user.id,
        now=now,
    )
    return dict(rows)


def rejected_at(session: Session, gesture: Gesture) -> list[float]:
    """When the gesture's rejected tries were made, the latest first."""
    rows = session.rows(
        "SELECT at FROM failures"
        " WHERE user_id = :user AND gesture = :name AND pending_until IS NULL ORDER BY at DESC",
        user=gesture.user.id,
        name=gesture.name,
    )
    return [at for (at,) in rows]


def gestures_tried(session: Session, user: User) -> dict[str, str]:
    """The gesture that each rejected try was at, by its id."""
    sql = "SELECT id, gesture FROM failures WHERE user_id = :user AND pending_until IS NULL"
    return dict(session.rows(sql, user=user.id))


def save(
    session: Session, gesture: Gesture, try_id: str, now: float, pending_until: float | None
) -> None:
    session.run(
        "INSERT INTO failures VALUES (:user, :id, :name, :now, :until)"
        " ON CONFLICT (user_id, id) DO UPDATE SET at = :now, pending_until = :until",
        user=gesture.user.id,
        id=try_id,
        name=gesture.name,
        now=now,
        until=pending_until,
    )


def withdraw(session: Session, user: User, try_id: str) -> None:
    session.run(
        "DELETE FROM failures WHERE user_id = :user AND id = :id AND pending_until IS NOT NULL",
        user=user.id,
        id=try_id,
    )


def clear_gesture(session: Session, gesture: Gesture, try_id: str | None, now: float) -> None:
    """Drop this try, if any, and the gesture's past failures. Others in flight stay counted."""
    session.run(
        "DELETE FROM failures WHERE user_id = :user AND gesture = :name"
        " AND (id = :id OR pending_until IS NULL OR pending_until <= :now)",
        user=gesture.user.id,
        name=gesture.name,
        id=try_id,
        now=now,
    )


def clear(session: Session, user: User) -> None:
    session.run("DELETE FROM failures WHERE user_id = :user", user=user.id)


def pull_back(session: Session, user: User, now: float) -> None:
    session.run(
        "UPDATE failures SET at = :now WHERE user_id = :user AND at > :now", user=user.id, now=now
    )
