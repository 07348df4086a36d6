"""Putting the calls that were turned away before matching on a user's trail."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

import msgspec

from authsvc.accounts.service import Caller
from authsvc.store import audit, users
from authsvc.store.database import Session
from infocap_core import InfocapError

Errand = Literal["enrolment", "login"]

FOLDED_S = 300
# More than there are codes, so a run of refusals always shows its repeat.
_RECENT_EVENTS = 50
# These say nothing of the user, and the first two ask for less work and not more.
_UNRECORDED = {"busy", "database_unavailable", "challenge_used", "invalid_challenge"}


@contextmanager
def recorded(caller: Caller, user: str, errand: Errand) -> Iterator[None]:
    try:
        yield
    except InfocapError as refusal:
        if refusal.code not in _UNRECORDED:
            # The caller needs the refusal itself more than news that it could not be recorded.
            with suppress(InfocapError), caller.write(user, flush=False) as session:
                if owner := users.find(session, caller.app.id, user):
                    record(session, caller, owner, refusal.code)
                caller.count(session, refused_enrolments=errand == "enrolment")
        raise


def record(session: Session, caller: Caller, user: users.User, code: str) -> None:
    """A repeat only raises the first one's count, unless something else has happened since."""
    now, app_id = caller.now(), caller.app.id
    recent = audit.page(session, app_id, user.id, _RECENT_EVENTS, period=(now - FOLDED_S, now + 1))
    for event_id, _, event, _, text in recent:
        if event != "refused":
            break
        if (details := msgspec.json.decode(text))["code"] == code:
            audit.set_details(session, app_id, event_id, details | {"count": details["count"] + 1})
            return
    caller.record(session, "refused", user, code=code, count=1)
