"""Single-use challenges, which let a device enrol or log in without holding the API key."""

from dataclasses import replace
from datetime import datetime

import msgspec

from authsvc.accounts import binding, lookup
from authsvc.accounts.device_calls import invalid_challenge
from authsvc.accounts.service import Caller, Service, as_datetime
from authsvc.store import apps, challenges
from authsvc.store.challenges import Challenge, Purpose
from authsvc.store.database import Session
from authsvc.vault import tokens
from infocap_core import InfocapError, Level

LIFETIME_S: dict[Purpose, int] = {"verify": 120, "enrol": 600}


class IssuedChallenge(msgspec.Struct, frozen=True):
    """Give `token` to the device. Keep `id`: the login's assertion will name it."""

    id: str
    token: str
    expires_at: datetime


class Terms(msgspec.Struct, frozen=True, kw_only=True):
    """What a challenge's token lets a device do.

    `new_device` lets a success add its key to a bound gesture. `browser` is a secret that a server
    keeps in the browser's cookie, and lets a success replace the key that this browser had.
    """

    purpose: Purpose
    gesture: str
    may_replace: bool = False
    needs_key: bool = True
    new_device: bool = False
    browser: str | None = None
    level: Level | None = None
    login_id: str | None = None


class Redeemed(msgspec.Struct, frozen=True):
    """Act on `passed`, which is true only once. `purpose` and `gesture` say what was passed."""

    passed: bool
    purpose: Purpose | None = None
    gesture: str | None = None


def issue(caller: Caller, user: str, terms: Terms) -> IssuedChallenge:
    with caller.write(user) as session:
        return issue_within(session, caller, user, terms)


def issue_within(session: Session, caller: Caller, user: str, terms: Terms) -> IssuedChallenge:
    if terms.may_replace and terms.purpose != "enrol":
        raise InfocapError("invalid_request", "`replace` belongs only in an enrolment challenge.")
    token = tokens.new_token("challenge")
    challenge = Challenge(
        digest=tokens.digest(token),
        id=tokens.new_id(),
        app_id=caller.app.id,
        user_name=user,
        purpose=terms.purpose,
        gesture=terms.gesture,
        may_replace=int(terms.may_replace),
        needs_device_key=int(terms.needs_key),
        expires_at=caller.now() + LIFETIME_S[terms.purpose],
        new_device=int(terms.new_device),
        browser_digest=binding.browser_digest(caller, user, terms.browser)
        if terms.browser
        else None,
        level=terms.level,
        login_id=terms.login_id,
    )
    if terms.purpose == "verify":
        gesture = lookup.require_gesture(session, caller, user, terms.gesture)
        binding.require_if_asked(gesture, challenge)
    else:
        lookup.replaceable(session, caller, user, terms.gesture, terms.may_replace)
    challenges.add(session, challenge)
    return IssuedChallenge(challenge.id, token, as_datetime(challenge.expires_at))


def redeem(caller: Caller, user: str, challenge_id: str) -> Redeemed:
    """Whether a device has just passed this challenge. It spares the backend a JWT."""
    with caller.write(user) as session:
        for each in challenges.of_user(session, caller.app.id, user):
            is_live = each.expires_at > caller.now() and not each.login_id
            if each.id == challenge_id and each.passed and is_live:
                challenges.update(session, replace(each, passed=0))
                return Redeemed(True, each.purpose, each.gesture)
    return Redeemed(False)


def authenticate(
    service: Service, token: str, purpose: Purpose, request_id: str | None = None
) -> tuple[Caller, Challenge]:
    with service.database.read() as session:
        challenge = challenges.find(session, tokens.digest(token))
        if challenge is None or challenge.purpose != purpose:
            raise invalid_challenge()
        if challenge.expires_at <= service.clock():
            raise InfocapError("challenge_expired", "This challenge has run out. Get a new one.")
        app = apps.get(session, challenge.app_id)
    # A challenge can raise its app's level, and never lower it.
    app = replace(app, level="strict") if challenge.level == "strict" else app
    return Caller(service, app, request_id), challenge
