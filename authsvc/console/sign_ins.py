"""Who is signed in. A browser holds a random cookie, and never the API key."""

import secrets
from dataclasses import dataclass, field

from authsvc.accounts.service import Caller, Service, authenticate
from authsvc.vault import tokens
from infocap_core import InfocapError

IDLE_S, LONGEST_S = 3600, 12 * 3600
_MAX_A_KEY = 200


@dataclass(slots=True)
class SignIn:
    """`form_token` goes in each form, where no other site can read it."""

    api_key: str = field(repr=False)
    started_at: float
    seen_at: float
    form_token: str = field(default_factory=secrets.token_urlsafe, repr=False)

    def is_live(self, now: float) -> bool:
        return now - self.seen_at < IDLE_S and now - self.started_at < LONGEST_S


class SignIns:
    """For one thread."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._by_digest: dict[bytes, SignIn] = {}

    def start(self, api_key: str) -> str:
        """The new sign-in's cookie."""
        now, cookie = authenticate(self._service, api_key).now(), secrets.token_urlsafe()
        live = {digest: each for digest, each in self._by_digest.items() if each.is_live(now)}
        for oldest in [d for d, each in live.items() if each.api_key == api_key][:-_MAX_A_KEY]:
            del live[oldest]
        self._by_digest = live | {tokens.digest(cookie): SignIn(api_key, now, now)}
        return cookie

    def resume(self, cookie: str, request_id: str) -> tuple[Caller, SignIn]:
        """The key is checked each time, so that revoking it signs everybody out."""
        now, sign_in = self._service.clock(), self._by_digest.get(tokens.digest(cookie))
        if not (sign_in and sign_in.is_live(now)):
            raise InfocapError("invalid_api_key", "Sign in.")
        sign_in.seen_at = now
        return authenticate(self._service, sign_in.api_key, request_id), sign_in

    def end(self, cookie: str) -> None:
        self._by_digest.pop(tokens.digest(cookie), None)
