"""Single-use challenges, which let a device enrol or log in without holding the API key."""

from datetime import datetime

import msgspec

from authsvc.accounts import binding, lookup
from authsvc.accounts.device_calls import invalid_challenge
from authsvc.accounts.service import Caller, Service, as_datetime
from authsvc.store import apps, challenges
from authsvc.store.challenges import Challenge, Purpose
from authsvc.vault import tokens
from infocap_core import InfocapError

LIFETIME_S: dict[Purpose, int] = {"verify": 120, "enrol": 600}


class IssuedChallenge(msgspec.Struct, frozen=True):
    """Give `token` to the device. Keep `id`: the login's assertion will name it."""

    id: str
    token: str
    expires_at: datetime


def issue(
    caller: Caller, user: str, name: str, purpose: Purpose, may_replace: bool, needs_key: bool
) -> IssuedChallenge:
    if may_replace and purpose != "enrol":
        raise InfocapError("invalid_request", "`replace` belongs only in an enrolment challenge.")
    token = tokens.new_token("challenge")
    challenge = Challenge(
        digest=tokens.digest(token),
        id=tokens.new_id(),
        app_id=caller.app.id,
        user_name=user,
        purpose=purpose,
        gesture=name,
        may_replace=int(may_replace),
        needs_device_key=int(needs_key),
        expires_at=caller.now() + LIFETIME_S[purpose],
    )
    with caller.write(user) as session:
        if purpose == "verify":
            binding.require_if_asked(lookup.require_gesture(session, caller, user, name), challenge)
        else:
            lookup.replaceable(session, caller, user, name, may_replace)
        challenges.add(session, challenge)
    return IssuedChallenge(challenge.id, token, as_datetime(challenge.expires_at))


def authenticate(
    service: Service, token: str, purpose: Purpose, request_id: str | None = None
) -> tuple[Caller, Challenge]:
    with service.database.read() as session:
        challenge = challenges.find(session, tokens.digest(token))
        if challenge is None or challenge.purpose != purpose:
            raise invalid_challenge()
        if challenge.expires_at <= service.clock():
            raise InfocapError("challenge_expired", "This challenge has run out. Get a new one.")
        return Caller(service, apps.get(session, challenge.app_id), request_id), challenge
