"""What every rule works with: the service's parts, and the app that is calling."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime

from authsvc.accounts.names import check_name
from authsvc.store import apps, audit, counters, keys, users
from authsvc.store.database import Database, Session
from authsvc.vault import tokens
from authsvc.vault.ring import KeyRing
from infocap_core import DecisionModel, InfocapError

Clock = Callable[[], float]


@dataclass(frozen=True, slots=True)
class Service:
    """`clock` gives seconds since the epoch. Without a `model`, the shipped one decides."""

    database: Database
    ring: KeyRing
    clock: Clock
    model: DecisionModel | None = None

    def active_master(self, session: Session) -> str:
        if key_id := keys.active_master(session):
            return key_id
        raise InfocapError(
            "master_key_missing", "This store has no master key yet. Run `authsvc init`."
        )

    def check_ready(self) -> None:
        """Raise unless the database answers and the ring holds every key that it needs."""
        with self.database.read() as session:
            self.active_master(session)
            for key_id in keys.needed_masters(session):
                self.ring.require(key_id)


@dataclass(frozen=True, slots=True)
class Caller:
    """One app at work. Every rule takes one, and reaches only that app's users."""

    service: Service
    app: apps.App
    request_id: str | None = None
    api_key_id: str | None = None
    role: apps.Role = "backend"

    def read(self) -> AbstractContextManager[Session]:
        return self.service.database.read()

    def write(self, user: str, *, flush: bool = True) -> AbstractContextManager[Session]:
        """A transaction that excludes every other write about this user, on any node."""
        lock = users.lock(self.app.id, check_name(user, "user"))
        return self.service.database.write(lock, flush=flush)

    def now(self) -> float:
        return self.service.clock()

    def record(
        self, session: Session, event: audit.Event, user: users.User | None, **details: object
    ) -> None:
        """Add to the audit trail, in the transaction that makes the event true."""
        user_id = None if user is None else user.id
        details |= {"request_id": self.request_id, "api_key_id": self.api_key_id}
        audit.add(session, self.app.id, self.now(), event, user_id, **details)

    def count(self, session: Session, **happened: bool) -> None:
        """Add to the app's statistics, likewise."""
        counters.add(session, self.app.id, self.now(), **happened)


def authenticate(service: Service, api_key: str, request_id: str | None = None) -> Caller:
    with service.database.read() as session:
        holder = apps.holding_key(session, tokens.digest(api_key), service.clock())
    if holder is None:
        raise InfocapError(
            "invalid_api_key", "Send a current API key as `Authorization: Bearer <key>`."
        )
    app, key_id, role = holder
    return Caller(service, app, request_id, key_id, role)


def as_datetime(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
