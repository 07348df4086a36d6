"""Taking things away for good: each time is journalled, so that a restore can repeat it.

The journal holds only random ids, which say nothing of who was deleted.
"""

from typing import Literal

from authsvc.store import apps, audit
from authsvc.store.database import Session

Kind = Literal[
    "app",
    "user",
    "enrolment",
    "device_key",
    "api_key",
    "rotated_api_key",
    "keyless_login",
    "recovery_code",
]
Revocation = tuple[Kind, str]

_STATEMENTS: dict[Kind, str] = {
    "app": "DELETE FROM apps WHERE id = :id",
    "user": "DELETE FROM users WHERE id = :id",
    "enrolment": "DELETE FROM gestures WHERE enrolment_id = :id",
    "device_key": "DELETE FROM device_keys WHERE id = :id",
    "recovery_code": "DELETE FROM recovery_codes WHERE id = :id",
    "api_key": "DELETE FROM api_keys WHERE id = :id",
    # Not "api_key": a backup may hold this entry with the key still in its overlap. A restore
    # skips the entries that it already has, and must not skip that key's later revocation.
    "rotated_api_key": "DELETE FROM api_keys WHERE id = :id",
    # The stored name for a binding, which takes away logins without a device key.
    "keyless_login": "UPDATE gestures SET bound = 1 WHERE enrolment_id = :id",
}


def revoke(session: Session, kind: Kind, target_id: str) -> bool:
    """Take away and journal. Returns whether the thing was there."""
    journal(session, kind, target_id)
    if kind == "user":
        audit.anonymise(session, target_id)
    elif kind == "app":
        apps.drop_contents(session, target_id)
    return session.run(_STATEMENTS[kind], id=target_id) > 0


def bind(session: Session, enrolment_id: str) -> None:
    """Make a gesture need a device key, also after a restore from before."""
    revoke(session, "keyless_login", enrolment_id)


def journal(session: Session, kind: Kind, target_id: str) -> None:
    session.run(
        "INSERT INTO revocations VALUES (:kind, :id) ON CONFLICT DO NOTHING",
        kind=kind,
        id=target_id,
    )


def every(session: Session) -> list[Revocation]:
    return session.rows("SELECT kind, target_id FROM revocations")
