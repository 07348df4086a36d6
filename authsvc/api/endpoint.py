"""One HTTP call, described once: routing, body limits and the OpenAPI document all read this."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_type_hints

from authsvc.accounts.budgets import Budget
from authsvc.accounts.refusals import Errand
from authsvc.server.routing import PLAIN_BYTES
from authsvc.store.challenges import Purpose

# Who may call: anybody, any of an app's keys, only a backend's, or a device with such a challenge.
Access = Literal["public", "support", "backend"] | Purpose
Handler = TypeVar("Handler", bound=Callable[..., Any])


@dataclass(frozen=True, slots=True)
class Limits:
    """The most that a request may send, and the kind of work that it queues with."""

    body_bytes: int
    lane: Literal["logins", "enrolments", "erasures", "reports"] | None = "logins"


PLAIN = Limits(PLAIN_BYTES)
# Threads that wait for a database must not make the node look dead.
AT_ONCE = Limits(PLAIN_BYTES, None)
ERASURE = Limits(PLAIN_BYTES, "erasures")
REPORT = Limits(PLAIN_BYTES, "reports")
# 50,000 points of five numbers, each written at full precision, fit in these.
ONE_TRACE = Limits(8 * 2**20)
SAMPLES = Limits(64 * 2**20, "enrolments")


@dataclass(frozen=True, slots=True)
class Endpoint:
    """The handler takes the caller, the path's parts, and `body` or `query` typed by a schema."""

    method: str
    path: str
    access: Access
    status: int
    refusals: tuple[int, ...]
    limits: Limits
    budget: Budget | None
    errand: Errand | None
    handler: Callable[..., Any]
    body: type | None
    query: type | None
    reply: Any

    @property
    def name(self) -> str:
        return self.handler.__name__

    @property
    def is_for_devices(self) -> bool:
        return self.access in ("enrol", "verify")


@dataclass(slots=True)
class Routes:
    endpoints: list[Endpoint] = field(default_factory=list)

    def __call__(
        self,
        method: str,
        path: str,
        access: Access,
        status: int = 200,
        *refusals: int,
        limits: Limits = PLAIN,
        budget: Budget | None = None,
        errand: Errand | None = None,
    ) -> Callable[[Handler], Handler]:
        """`refusals` are the statuses that this call has beyond those common to its kind.

        A device's call has a `budget`. One with an `errand` puts its refusals on the user's trail.
        """

        def register(handler: Handler) -> Handler:
            hints = get_type_hints(handler)
            shapes = hints.get("body"), hints.get("query"), hints["return"]
            terms = access, status, refusals, limits, budget, errand
            self.endpoints.append(Endpoint(method, path, *terms, handler, *shapes))
            return handler

        return register
