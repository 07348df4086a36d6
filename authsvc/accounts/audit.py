"""Reading an app's audit trail."""

from datetime import datetime

import msgspec

from authsvc.accounts import lookup
from authsvc.accounts.service import Caller, as_datetime
from authsvc.store import audit


class AuditEvent(msgspec.Struct, frozen=True, omit_defaults=True):
    """Of a deleted user's events, only `id`, `at` and `event` remain."""

    id: str
    at: datetime
    event: audit.Event
    user: str | None = None
    gesture: str | None = None
    reason: str | None = None
    score: float | None = None
    throughput_bps: float | None = None
    learned: int | None = None
    challenge: str | None = None
    key_id: str | None = None
    request_id: str | None = None


class AuditPage(msgspec.Struct, frozen=True):
    """Newest first. Pass `next` as `before` for older events; it is null on the last page."""

    events: list[AuditEvent]
    next: str | None


def page(caller: Caller, user: str | None, before: str | None, limit: int) -> AuditPage:
    with caller.read() as session:
        user_id = None if user is None else lookup.require_user(session, caller, user).id
        rows = audit.page(session, caller.app.id, user_id, before, limit + 1)
    events = [
        AuditEvent(event_id, as_datetime(at), event, name, **msgspec.json.decode(details))
        for event_id, at, event, name, details in rows[:limit]
    ]
    return AuditPage(events, events[-1].id if len(rows) > limit else None)
