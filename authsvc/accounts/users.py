"""Looking at, unlocking and deleting a user and their gestures."""

from datetime import datetime

import msgspec

from authsvc.accounts import lookup, throttle
from authsvc.accounts.service import Caller, as_datetime
from authsvc.store import challenges, failures, gestures, recovery_codes, revocations, users


class GestureStatus(msgspec.Struct, frozen=True):
    name: str
    sensor: str
    strength: int
    enrolled_at: datetime
    bound: bool


class UserStatus(msgspec.Struct, frozen=True):
    """`retry_after` is the seconds that the user must still wait before their next try."""

    user: str
    gestures: list[GestureStatus]
    failures: int
    attempts_left: int
    retry_after: int
    locked: bool
    recovery_codes: int


def status(caller: Caller, user: str) -> UserStatus:
    with caller.read() as session:
        found = lookup.require_user(session, caller, user)
        standing = throttle.standing(session, found, caller.now())
        held = [
            GestureStatus(g.name, g.sensor, g.strength, as_datetime(g.enrolled_at), bool(g.bound))
            for g in gestures.of_user(session, found)
        ]
        codes = len(recovery_codes.of_user(session, found))
    return UserStatus(
        user,
        held,
        standing.failures,
        standing.attempts_left,
        standing.wait_s,
        standing.locked,
        codes,
    )


def unlock(caller: Caller, user: str) -> None:
    with caller.write(user) as session:
        found = lookup.require_user(session, caller, user)
        failures.clear(session, found)
        recovery_codes.set_failures(session, found, 0, caller.now())
        caller.record(session, "unlocked", found)


def delete_gesture(caller: Caller, user: str, name: str) -> None:
    with caller.write(user) as session:
        if gesture := gestures.find(session, *lookup.address(caller, user, name)):
            revocations.revoke(session, "enrolment", gesture.enrolment_id)
            users.revise(session, gesture.user)
            caller.record(session, "gesture_deleted", gesture.user, gesture=name)
    # Also when nothing was found: this may be the repeat that finishes an erasure.
    caller.service.database.scrub()
    if not gesture:
        raise lookup.no_such_gesture(name)


def delete_user(caller: Caller, user: str) -> None:
    """Erase the gestures, void the challenges, and cut the audit rows loose from the person."""
    with caller.write(user) as session:
        voided = challenges.void_user(session, caller.app.id, user)
        if found := users.find(session, caller.app.id, user):
            caller.record(session, "user_deleted", found)
            revocations.revoke(session, "user", found.id)
    caller.service.database.scrub()
    if not (found or voided):
        raise lookup.no_such_user()
