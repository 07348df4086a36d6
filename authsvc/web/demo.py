"""The demo: its page, a small backend, and the real device calls on a store of its own.

The store is a temporary one with its own signing key and no API key. So the demo can reach no real
user, and the service's published keys check none of its assertions.
"""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec
from werkzeug import Response
from werkzeug.utils import redirect

from authsvc.accounts import audit, challenges, users
from authsvc.accounts.service import Caller, Clock, Service
from authsvc.admin import apps
from authsvc.api import bodies, schemas
from authsvc.api.routes import Api
from authsvc.location import Location
from authsvc.opening import open_service
from authsvc.server.replies import file_response, json_response
from authsvc.server.request import Request
from authsvc.server.routing import Route
from authsvc.store.challenges import Purpose
from authsvc.vault import tokens
from authsvc.web import files
from infocap_core import InfocapError

PREFIX = "/demo"
APP = "authsvc-demo"

_COOKIE = "authsvc_demo"
_RECENT_EVENTS = 50
_PAGE = "index.html"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self' ws://127.0.0.1:6437; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)


class ChallengeRequest(schemas.Request, frozen=True):
    purpose: Purpose
    gesture: Literal["touch", "leap"]


class Attempt(msgspec.Struct, frozen=True):
    """From the audit trail. A real backend keeps this from whoever is drawing."""

    gesture: str | None
    accepted: bool
    reason: str | None
    throughput_bps: float | None


class Account(msgspec.Struct, frozen=True):
    """`attempts` are the newest first."""

    gestures: list[users.GestureStatus] = []
    attempts: list[Attempt] = []
    retry_after: int = 0
    locked: bool = False


@contextmanager
def temporary_store(clock: Clock) -> Iterator[tuple[Location, Service]]:
    with tempfile.TemporaryDirectory(prefix="authsvc-demo-") as folder:
        location = Location(Path(folder))
        service = open_service(location, clock)
        with closing(service.database):
            yield location, service


def routes(service: Service) -> list[Route]:
    """On the service of a `temporary_store`. They send no CORS header, so serve only this page."""
    caller, api = Caller(service, apps.ensure(service, APP)), Api(service)
    lane, assets = api.lanes["logins"], {file.name for file in files.STATIC.iterdir()} - {_PAGE}
    own = [
        *(route for route in api.routes() if route.method != "OPTIONS"),
        *(Route("GET", f"/{name}", "demo_file", partial(_asset, name)) for name in assets),
        Route("GET", "/", "demo_page", _page),
        Route("POST", "/challenges", "demo_challenge", partial(_challenge, caller), lane),
        Route("GET", "/account", "demo_account", partial(_account, caller), lane),
        Route("DELETE", "/account", "demo_erase", partial(_erase, caller), lane),
    ]
    redirects = [Route("GET", path, "demo_redirect", _redirect) for path in ("/", PREFIX)]
    return redirects + [replace(route, path=PREFIX + route.path) for route in own]


def _redirect(request: Request) -> Response:
    """Relative, so as to work behind a proxy."""
    return redirect(f".{PREFIX}/")


def _asset(name: str, request: Request) -> Response:
    return file_response(files.STATIC / name)


def _page(request: Request) -> Response:
    response = file_response(files.STATIC / _PAGE)
    response.headers["Content-Security-Policy"] = _POLICY
    response.headers["Referrer-Policy"] = "no-referrer"
    if not request.cookies.get(_COOKIE):
        # With no path, the cookie keeps to the folder in which the browser found the page.
        secret = secrets.token_urlsafe()
        response.set_cookie(_COOKIE, secret, path=None, httponly=True, samesite="Lax")
    return response


def _visitor(request: Request) -> str:
    """Each browser is one user, whose name no other can claim."""
    if secret := request.cookies.get(_COOKIE):
        return tokens.digest(secret).hex()
    raise InfocapError("invalid_request", "The demo needs its cookie. Allow it, and reload.")


def _challenge(caller: Caller, request: Request) -> Response:
    body = bodies.decode(request.get_data(), ChallengeRequest)
    # A phone that comes over plain HTTP cannot make a key. A bound gesture needs its key anyway.
    issued = challenges.issue(
        caller, _visitor(request), body.gesture, body.purpose, may_replace=False, needs_key=False
    )
    return json_response(issued)


def _account(caller: Caller, request: Request) -> Response:
    user = _visitor(request)
    with _unless_unknown():
        status = users.status(caller, user)
        attempts = [
            Attempt(event.gesture, event.event == "accepted", event.reason, event.throughput_bps)
            for event in audit.page(caller, user, None, _RECENT_EVENTS).events
            if event.event in ("accepted", "rejected")
        ]
        return json_response(Account(status.gestures, attempts, status.retry_after, status.locked))
    return json_response(Account())


def _erase(caller: Caller, request: Request) -> Response:
    with _unless_unknown():
        users.delete_user(caller, _visitor(request))
    return json_response(Account())


@contextmanager
def _unless_unknown() -> Iterator[None]:
    try:
        yield
    except InfocapError as error:
        if error.code != "not_enrolled":
            raise
