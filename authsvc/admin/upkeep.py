"""Dropping what has run out: near misses, challenges, hosted logins, and old audit rows."""

import time
from collections.abc import Callable

from authsvc.accounts.service import Service
from authsvc.store import apps, audit, challenges, hosted_logins, near_misses
from authsvc.store.database import Session

DEFAULT_AUDIT_DAYS = 90
SWEEP_EVERY_S = 60

_LOCK = "upkeep"
_DAY_S = 86_400
# Until then a late device is told that its challenge ran out, and not that it is unknown.
_EXPIRED_KEPT_S = 600
# Small enough that logins waiting for SQLite's one writer do not notice.
_BATCH = 500
# Workers poll for that writer, and would never find it free between batches without this.
_PAUSE_S = 0.02


def sweep(service: Service, audit_days: int) -> None:
    cutoff = service.clock() - _EXPIRED_KEPT_S
    in_batches(service, lambda session, size: challenges.drop_expired(session, cutoff, size))
    in_batches(service, lambda session, size: hosted_logins.drop_expired(session, cutoff, size))
    with service.database.read() as session:
        every_app = apps.every(session)
    for app in every_app:
        trim_audit(service, app, audit_days)
    erase_near_misses(service)


def erase_near_misses(service: Service) -> None:
    now = service.clock()
    if in_batches(service, lambda session, size: near_misses.drop_expired(session, now, size)):
        service.database.scrub()


def trim_audit(service: Service, app: apps.App, audit_days: int) -> None:
    cutoff = service.clock() - audit_days * _DAY_S
    in_batches(service, lambda session, size: audit.drop_old(session, app.id, cutoff, size))


def in_batches(service: Service, drop: Callable[[Session, int], int], size: int = _BATCH) -> int:
    total = 0
    while True:
        with service.database.write(_LOCK) as session:
            total += (dropped := drop(session, size))
        if dropped < size:
            return total
        time.sleep(_PAUSE_S)
