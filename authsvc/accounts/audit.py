"""Reading an app's audit trail."""

import math
from datetime import datetime

import msgspec

from authsvc.accounts import lookup
from authsvc.accounts.service import Caller, as_datetime
from authsvc.store import audit
from infocap_core import Cause


class AuditEvent(msgspec.Struct, frozen=True, omit_defaults=True):
    """Of a deleted user's events, only `id`, `at` and `event` remain."""

    id: str
    at: datetime
    event: audit.Event
    user: str | None = None
    gesture: str | None = None
    reason: str | None = None
    causes: list[Cause] | None = None
    code: str | None = None
    count: int | None = None
    score: float | None = None
    throughput_bps: float | None = None
    learned: int | None = None
    challenge: str | None = None
    key_id: str | None = None
    api_key_id: str | None = None
    request_id: str | None = None


class AuditPage(msgspec.Struct, frozen=True):
    """Newest first. Pass `next` as `before` for older events; it is null on the last page."""

    events: list[AuditEvent]
    next: str | None


def page(
    caller: Caller,
    user: str | None = None,
    before: str | None = None,
    limit: int = 100,
    event: audit.Event | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> AuditPage:
    """The events from `since` and before `until`."""
    period = since.timestamp() if since else 0, until.timestamp() if until else math.inf
    with caller.read() as session:
        user_id = None if user is None else lookup.require_user(session, caller, user).id
        rows = audit.page(session, caller.app.id, user_id, limit + 1, before, event, period)
    events = [
        AuditEvent(event_id, as_datetime(at), kind, name, **msgspec.json.decode(details))
        for event_id, at, kind, name, details in rows[:limit]
    ]
    return AuditPage(events, events[-1].id if len(rows) > limit else None)
