"""The digests of a user's unused recovery codes, and their wrong guesses at one."""

from authsvc.store.database import Session
from authsvc.store.users import User


def of_user(session: Session, user: User) -> dict[bytes, str]:
    """Each one's id, by its digest."""
    return dict(
        session.rows("SELECT digest, id FROM recovery_codes WHERE user_id = :id", id=user.id)
    )


def add(session: Session, user: User, code_id: str, digest: bytes) -> None:
    sql = "INSERT INTO recovery_codes VALUES (:id, :user, :digest)"
    session.run(sql, id=code_id, user=user.id, digest=digest)


def failures(session: Session, user: User) -> tuple[int, float]:
    """How many there were in a row, and the time of the last."""
    rows = session.rows(
        "SELECT failures, at FROM recovery_failures WHERE user_id = :id", id=user.id
    )
    return rows[0] if rows else (0, 0.0)


def set_failures(session: Session, user: User, count: int, now: float) -> None:
    session.run(
        "INSERT INTO recovery_failures VALUES (:id, :count, :now)"
        " ON CONFLICT (user_id) DO UPDATE SET failures = :count, at = :now",
        id=user.id,
        count=count,
        now=now,
    )
