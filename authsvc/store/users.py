"""Users. A user's revision rises with every change that a login's decision rests on."""

import msgspec

from authsvc.store.database import Session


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


def add(session: Session, user_id: str, app_id: str, name: str) -> User:
    session.run("INSERT INTO users VALUES (:id, :app, :name, 0)", id=user_id, app=app_id, name=name)
    return User(user_id, app_id, name, 0)


def revise(session: Session, user: User) -> None:
    session.run("UPDATE users SET revision = revision + 1 WHERE id = :id", id=user.id)


def confirm(session: Session, user: User, and_revise: bool) -> bool:
    """Whether the user is still as they were read. If not, nothing changes."""
    sql = "UPDATE users SET revision = revision + :step WHERE id = :id AND revision = :revision"
    return session.run(sql, id=user.id, revision=user.revision, step=int(and_revise)) == 1
