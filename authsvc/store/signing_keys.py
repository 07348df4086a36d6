"""The keys that sign assertions: the one that does now, a standby, and those still published."""

from dataclasses import dataclass

from authsvc.store.database import Session

_PRIVATE = "SELECT id, master_key_id, wrapped_key FROM signing_keys WHERE wrapped_key IS NOT NULL"
# The latest to have begun comes first. Should a node's clock be behind, the next to begin does.
_SIGNER_FIRST = (
    "ORDER BY signs_from IS NULL, signs_from > :now, abs(signs_from - :now),"
    " published_until IS NOT NULL"
)


@dataclass(frozen=True, slots=True)
class SigningKey:
    id: str
    master_key_id: str
    wrapped_key: bytes


def signer(session: Session, now: float) -> SigningKey:
    return SigningKey(*session.rows(f"{_PRIVATE} {_SIGNER_FIRST}", now=now)[0])


def with_private_part(session: Session) -> list[SigningKey]:
    return [SigningKey(*row) for row in session.rows(_PRIVATE)]


def standby(session: Session) -> tuple[str, float] | None:
    """Its id, and from when it may sign."""
    rows = session.rows("SELECT id, ready_at FROM signing_keys WHERE signs_from IS NULL")
    return rows[0] if rows else None


def add_standby(session: Session, key: SigningKey, public_key: bytes, ready_at: float) -> None:
    session.run(
        "INSERT INTO signing_keys (id, public_key, ready_at, signs_from)"
        " VALUES (:id, :public_key, :ready_at, NULL)",
        id=key.id,
        public_key=public_key,
        ready_at=ready_at,
    )
    set_wrap(session, key)


def promote(session: Session, key_id: str, signs_from: float, publish_old_until: float) -> None:
    session.run(
        "UPDATE signing_keys SET published_until = :until"
        " WHERE published_until IS NULL AND signs_from IS NOT NULL",
        until=publish_old_until,
    )
    session.run("UPDATE signing_keys SET signs_from = :at WHERE id = :id", at=signs_from, id=key_id)


def erase_superseded(session: Session, now: float) -> None:
    """A key that will never sign again loses its private part."""
    session.run(
        "UPDATE signing_keys SET master_key_id = NULL, wrapped_key = NULL"
        " WHERE wrapped_key IS NOT NULL AND signs_from <= :now AND id <> :signer",
        now=now,
        signer=signer(session, now).id,
    )


def withdraw_all(session: Session) -> None:
    session.run("DELETE FROM signing_keys")


def set_wrap(session: Session, key: SigningKey) -> None:
    session.run(
        "UPDATE signing_keys SET master_key_id = :master, wrapped_key = :wrapped WHERE id = :id",
        master=key.master_key_id,
        wrapped=key.wrapped_key,
        id=key.id,
    )


def published(session: Session, now: float) -> list[tuple[str, bytes]]:
    return session.rows(
        "SELECT id, public_key FROM signing_keys"
        f" WHERE published_until IS NULL OR published_until > :now {_SIGNER_FIRST}",
        now=now,
    )
