"""Logins on the hosted page, from the backend's request to the redeemed code."""

from dataclasses import dataclass

from authsvc.store.database import Session


@dataclass(frozen=True)
class HostedLogin:
    """`request` and `progress` are JSON.

    A ticket is what moves it on: first the request's URI, and at the end the code.
    """

    id: str
    app_id: str
    user_name: str
    expires_at: float
    request: str
    progress: str
    ticket_digest: bytes | None
    browser_digest: bytes | None = None


def save(session: Session, login: HostedLogin) -> None:
    session.run(
        "INSERT INTO hosted_logins VALUES (:id, :app_id, :user_name, :expires_at, :request,"
        " :progress, :ticket_digest, :browser_digest) ON CONFLICT (id) DO UPDATE SET"
        " expires_at = :expires_at, progress = :progress, ticket_digest = :ticket_digest,"
        " browser_digest = :browser_digest",
        **vars(login),
    )


def find(session: Session, login_id: str, now: float) -> HostedLogin | None:
    return _live(session, "id", login_id, now)


def holding_ticket(session: Session, digest: bytes, now: float) -> HostedLogin | None:
    return _live(session, "ticket_digest", digest, now)


def delete(session: Session, login: HostedLogin) -> None:
    session.run("DELETE FROM hosted_logins WHERE id = :id", id=login.id)


def drop_expired(session: Session, now: float, limit: int) -> int:
    return session.run(
        "DELETE FROM hosted_logins WHERE id IN"
        " (SELECT id FROM hosted_logins WHERE expires_at < :now LIMIT :limit)",
        now=now,
        limit=limit,
    )


def _live(session: Session, column: str, value: object, now: float) -> HostedLogin | None:
    sql = f"SELECT * FROM hosted_logins WHERE {column} = :value AND expires_at > :now"
    rows = session.rows(sql, value=value, now=now)
    return HostedLogin(*rows[0]) if rows else None
