"""Prometheus counters. Labels come from the store or from fixed lists, never from a request."""

from functools import cache

from prometheus_client import Counter, Histogram

from authsvc.accounts.login import Outcome
from authsvc.accounts.service import Caller

_REQUESTS = Counter(
    "authsvc_requests", "Requests, by their refusal's code or 'ok'.", ["app", "call", "code"]
)
_LOGINS = Counter("authsvc_logins", "Attempts that were matched.", ["app", "outcome", "reason"])
_SECONDS = Histogram(
    "authsvc_request_seconds",
    "Time from a request's headers to its reply.",
    ["call"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
# Finding a labelled series costs more than counting in it.
_requests, _logins, _seconds = (
    cache(_REQUESTS.labels),
    cache(_LOGINS.labels),
    cache(_SECONDS.labels),
)


def count_request(app: str, call: str, code: str, seconds: float) -> None:
    _requests(app, call, code).inc()
    _seconds(call).observe(seconds)


def count_login(caller: Caller, outcome: Outcome) -> None:
    if not outcome.repeated:
        reason = outcome.verdict.reason
        _logins(caller.app.name, "rejected" if reason else "accepted", reason or "").inc()
