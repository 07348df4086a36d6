"""A login on the hosted page, as its app sees it: pushed, opened by one browser, and redeemed.

The backend fixes the user and what they may do. Nothing that the browser sends widens that.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

import msgspec

from authsvc.accounts.names import check_name
from authsvc.accounts.service import Caller, Service
from authsvc.store import apps, hosted_logins
from authsvc.store.database import Session
from authsvc.store.hosted_logins import HostedLogin
from authsvc.vault import tokens
from infocap_core import InfocapError, Level
from infocap_core.trace import Sensor

Permission = Literal["enrol", "add_device", "replace", "recovery_codes"]
Way = Literal["gesture", "enrolment", "recovery_code"]

PUSHED_S, CODE_S = 120, 60
# Time enough to enrol, and to put the recovery codes somewhere safe.
OPEN_S = 1800


class Pushed(msgspec.Struct, frozen=True, kw_only=True):
    """With no `gesture` named, the default one is used, or else the user's first."""

    user: str
    redirect_uri: str
    state: str | None = None
    nonce: str | None = None
    code_challenge: str | None = None
    strict: bool = False
    allow: frozenset[Permission] = frozenset()
    gesture: str | None = None
    sensors: tuple[Sensor, ...] = ("touch",)
    require_device_key: bool = True


class Proof(msgspec.Struct, frozen=True):
    way: Way
    level: Level
    at: float
    with_device_key: bool = False


class Progress(msgspec.Struct, frozen=True):
    """After a recovery code, `proof` may yet give way to a gesture's or an enrolment's."""

    proof: Proof | None = None
    recovered: bool = False
    offers_codes: bool = False
    challenges: int = 0


def push(caller: Caller, pushed: Pushed) -> str:
    """The single-use ticket with which a browser opens this login."""
    if pushed.gesture is not None:
        check_name(pushed.gesture, "gesture")
    ticket, expires_at = tokens.new_token("request"), caller.now() + PUSHED_S
    login = HostedLogin(
        tokens.new_id(),
        caller.app.id,
        pushed.user,
        expires_at,
        as_text(pushed),
        as_text(Progress()),
        tokens.digest(ticket),
    )
    with caller.write(pushed.user, flush=False) as session:
        hosted_logins.save(session, login)
    return ticket


def open_in(service: Service, app_name: str, ticket: str, cookie: str) -> str:
    """Give the login to the browser with this cookie alone, and return its id."""
    with _taking(service, app_name, ticket, is_open=False) as (session, login):
        opened = replace(login, ticket_digest=None, browser_digest=tokens.digest(cookie))
        hosted_logins.save(session, replace(opened, expires_at=service.clock() + OPEN_S))
    return login.id


def redeem(caller: Caller, code: str) -> tuple[Pushed, Proof]:
    """Once, and only by the app that pushed it."""
    with _taking(caller.service, caller.app.name, code, is_open=True) as (session, login):
        hosted_logins.delete(session, login)
    proof = msgspec.json.decode(login.progress, type=Progress).proof
    assert proof is not None  # or it would have had no code
    return msgspec.json.decode(login.request, type=Pushed), proof


def as_text(value: msgspec.Struct) -> str:
    return msgspec.json.encode(value).decode()


def expired() -> InfocapError:
    return InfocapError(
        "login_expired", "This sign-in has been used or has run out. Go back, and start again."
    )


@contextmanager
def _taking(
    service: Service, app_name: str, ticket: str, is_open: bool
) -> Iterator[tuple[Session, HostedLogin]]:
    """The ticket is looked up again under its user's lock, so only one node can take it."""
    digest = tokens.digest(ticket)
    with service.database.read() as session:
        login = hosted_logins.holding_ticket(session, digest, service.clock())
        app = login and apps.get(session, login.app_id)
    if not (login and app and app.name == app_name and bool(login.browser_digest) == is_open):
        raise expired()
    with Caller(service, app).write(login.user_name) as session:
        if not (login := hosted_logins.holding_ticket(session, digest, service.clock())):
            raise expired()
        yield session, login
