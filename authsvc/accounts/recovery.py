"""Recovery codes: the owner's way in when the gesture or the device is gone."""

import secrets
import unicodedata
from collections.abc import Collection

import msgspec

from authsvc.accounts import confirmation, lookup, throttle
from authsvc.accounts.service import Caller
from authsvc.store import failures, recovery_codes, revocations
from authsvc.store.database import Session
from authsvc.store.users import User
from authsvc.vault import tokens

CODES = 10
# Crockford's base 32. Four groups of four are 80 bits, too many to search for from a digest.
_ALPHABET, _GROUPS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ", 4
_LOOKALIKES = str.maketrans("OIL", "011")


class RecoveryCodes(msgspec.Struct, frozen=True):
    """Show them once. The store keeps only their digests."""

    codes: list[str]


class Recovered(msgspec.Struct, frozen=True):
    """`learned` counts the failed tries that became references."""

    accepted: bool
    codes_left: int
    learned: int = 0

    def __bool__(self) -> bool:
        return self.accepted


def issue(caller: Caller, user: str) -> RecoveryCodes:
    """A new set, in place of any earlier one."""
    with caller.write(user) as session:
        return issue_within(session, caller, lookup.require_user(session, caller, user))


def issue_within(session: Session, caller: Caller, owner: User) -> RecoveryCodes:
    for code_id in recovery_codes.of_user(session, owner).values():
        revocations.revoke(session, "recovery_code", code_id)
    codes = [_new_code() for _ in range(CODES)]
    for code in codes:
        recovery_codes.add(session, owner, tokens.new_id(), _digest(owner, code))
    caller.record(session, "recovery_codes_issued", owner)
    return RecoveryCodes(codes)


def recover(caller: Caller, user: str, code: str, attempts: Collection[str]) -> Recovered:
    """A right code is used up, confirms those failed tries, and ends any wait or lock."""
    with caller.write(user) as session:
        owner = lookup.require_user(session, caller, user)
        return recover_within(session, caller, owner, code, attempts)


def recover_within(
    session: Session, caller: Caller, owner: User, code: str, attempts: Collection[str]
) -> Recovered:
    # Counted apart from the gesture's failures and never locked, since it is the way out of those.
    count, last_at = recovery_codes.failures(session, owner)
    times, now = [last_at] * min(count, throttle.LOCK_AT - 1), caller.now()
    if refusal := throttle.Standing.after(times, now).refusal():
        raise refusal
    unused = recovery_codes.of_user(session, owner)
    code_id = unused.get(_digest(owner, code))
    recovery_codes.set_failures(session, owner, 0 if code_id else count + 1, now)
    caller.record(session, "recovered" if code_id else "recovery_failed", owner)
    if not code_id:
        return Recovered(False, len(unused))
    revocations.revoke(session, "recovery_code", code_id)
    learned = confirmation.confirm_within(session, caller, owner, attempts)
    failures.clear(session, owner)
    return Recovered(True, len(unused) - 1, learned)


def _new_code() -> str:
    return "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(_GROUPS))


def _digest(owner: User, code: str) -> bytes:
    """Of the code however it was typed: in any case, with any dashes or spaces."""
    typed = unicodedata.normalize("NFKC", code).upper().translate(_LOOKALIKES)
    return tokens.digest(f"{owner.id}/{''.join(filter(str.isalnum, typed))}")
