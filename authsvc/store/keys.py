"""Which master key is active, and what each one wraps."""

from authsvc.store.database import Session


def active_master(session: Session) -> str | None:
    rows = session.rows("SELECT id FROM master_keys WHERE active = 1")
    return rows[0][0] if rows else None


def activate_master(session: Session, key_id: str) -> None:
    session.run("UPDATE master_keys SET active = 0")
    session.run(
        "INSERT INTO master_keys VALUES (:id, 1) ON CONFLICT (id) DO UPDATE SET active = 1",
        id=key_id,
    )


def needed_masters(session: Session) -> list[str]:
    """The active key, and every key that still wraps something."""
    rows = session.rows(
        "SELECT id FROM master_keys WHERE active = 1"
        " OR EXISTS (SELECT 1 FROM gestures WHERE master_key_id = master_keys.id)"
        " OR EXISTS (SELECT 1 FROM signing_keys WHERE master_key_id = master_keys.id)"
    )
    return [key_id for (key_id,) in rows]


def wrapped_counts(session: Session) -> dict[str, int]:
    """For each master key that was activated and is not retired, how many keys it wraps."""
    rows = session.rows(
        "SELECT id, (SELECT count(*) FROM gestures WHERE master_key_id = master_keys.id)"
        " + (SELECT count(*) FROM signing_keys WHERE master_key_id = master_keys.id)"
        " FROM master_keys"
    )
    return dict(rows)


def forget_master(session: Session, key_id: str) -> None:
    """Foreign keys refuse this, or a late enrolment under the key: whichever commits second."""
    session.run("DELETE FROM master_keys WHERE id = :id", id=key_id)


def record_backup(session: Session, key_id: str, path: str, now: float) -> None:
    session.run("INSERT INTO backups VALUES (:id, :path, :now)", id=key_id, path=path, now=now)


def backups_under(session: Session, key_id: str) -> list[tuple[str, float]]:
    return session.rows(
        "SELECT path, taken_at FROM backups WHERE master_key_id = :id ORDER BY taken_at", id=key_id
    )
