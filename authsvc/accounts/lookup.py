"""Finding a caller's user or gesture, or refusing."""

from authsvc.accounts.names import check_name
from authsvc.accounts.service import Caller
from authsvc.store import gestures, users
from authsvc.store.database import Session
from infocap_core import InfocapError


def require_user(session: Session, caller: Caller, user: str) -> users.User:
    if found := users.find(session, caller.app.id, check_name(user, "user")):
        return found
    raise no_such_user()


def require_gesture(session: Session, caller: Caller, user: str, name: str) -> gestures.Gesture:
    if found := gestures.find(session, *address(caller, user, name)):
        return found
    raise no_such_gesture(name)


def gestures_of(session: Session, caller: Caller, user: str) -> list[gestures.Gesture]:
    """None for a user who is not there."""
    found = users.find(session, caller.app.id, check_name(user, "user"))
    return gestures.of_user(session, found) if found else []


def replaceable(
    session: Session, caller: Caller, user: str, name: str, may_replace: bool
) -> gestures.Gesture | None:
    """The gesture that an enrolment under this name would replace, if there is one."""
    existing = gestures.find(session, *address(caller, user, name))
    if existing and not may_replace:
        raise InfocapError(
            "already_enrolled",
            f"This user already has a gesture named '{name}'. Set `replace` to change it.",
        )
    return existing


def address(caller: Caller, user: str, name: str) -> tuple[str, str, str]:
    return caller.app.id, check_name(user, "user"), check_name(name, "gesture")


def no_such_user() -> InfocapError:
    return InfocapError("not_enrolled", "This app has no such user.")


def no_such_gesture(name: str) -> InfocapError:
    return InfocapError("not_enrolled", f"This user has no gesture named '{name}'.")
