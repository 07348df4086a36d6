"""Users. A user's revision rises with every change that a login's decision rests on."""

import re

import msgspec

from authsvc.store.database import Row, Session

_FOUND = "app_id = :app AND lower(name) LIKE :pattern ESCAPE '!'"


class User(msgspec.Struct, frozen=True):
    id: str
    app_id: str
    name: str
    revision: int


def lock(app_id: str, name: str) -> str:
    """What every write about a user locks, whether or not the user exists yet."""
    return f"user/{app_id}/{name}"


def find(session: Session, app_id: str, name: str) -> User | None:
    rows = session.rows(
        "SELECT * FROM users WHERE app_id = :app AND name = :name", app=app_id, name=name
    )
    return User(*rows[0]) if rows else None


def page(session: Session, app_id: str, search: str, after: str, limit: int) -> list[Row]:
    """Rows of name, number of gestures, number of failures and the last one's time, by name."""
    failed = "FROM failures WHERE user_id = users.id AND pending_until IS NULL"
    return session.rows(
        "SELECT name, (SELECT count(*) FROM gestures WHERE user_id = users.id),"
        f" (SELECT count(*) {failed}), (SELECT max(at) {failed})"
        # The names come first and alone, so that SQLite searches its index and not every row.
        " FROM users WHERE app_id = :app AND name IN (SELECT name FROM users"
        f" WHERE {_FOUND} AND name > :after ORDER BY name LIMIT :limit) ORDER BY name",
        app=app_id,
        pattern=_containing(search),
        after=after,
        limit=limit,
    )


def count(session: Session, app_id: str, search: str) -> int:
    sql = f"SELECT count(*) FROM users WHERE {_FOUND}"
    return int(session.rows(sql, app=app_id, pattern=_containing(search))[0][0])


def drop_some(session: Session, app_id: str, limit: int) -> int:
    sql = "DELETE FROM users WHERE id IN (SELECT id FROM users WHERE app_id = :app LIMIT :limit)"
    return session.run(sql, app=app_id, limit=limit)


def add(session: Session, user_id: str, app_id: str, name: str) -> User:
    session.run("INSERT INTO users VALUES (:id, :app, :name, 0)", id=user_id, app=app_id, name=name)
    return User(user_id, app_id, name, 0)


def revise(session: Session, user: User) -> None:
    session.run("UPDATE users SET revision = revision + 1 WHERE id = :id", id=user.id)


def confirm(session: Session, user: User, and_revise: bool) -> bool:
    """Whether the user is still as they were read. If not, nothing changes."""
    sql = "UPDATE users SET revision = revision + :step WHERE id = :id AND revision = :revision"
    return session.run(sql, id=user.id, revision=user.revision, step=int(and_revise)) == 1


def _containing(text: str) -> str:
    return "%" + re.sub("[%_!]", r"!\g<0>", text.lower()) + "%"
