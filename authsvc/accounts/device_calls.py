"""One request from a device: charging it to its challenge, and answering it only once."""

import hmac
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import msgspec

from authsvc.accounts.budgets import Budget
from authsvc.accounts.service import Caller
from authsvc.store import challenges
from authsvc.store.challenges import Challenge
from authsvc.store.database import Session
from authsvc.vault import tokens
from authsvc.vault.device_keys import is_signed_by
from authsvc.vault.sealing import seal, unseal
from infocap_core import InfocapError

# A reply given just before the challenge runs out can still be fetched again for this long.
REPEAT_WINDOW_S = 120

Reply = TypeVar("Reply")


@dataclass(frozen=True)
class DeviceCall:
    """One request from a device, on a challenge that was live when it arrived."""

    caller: Caller
    challenge: Challenge
    token: str = field(repr=False)
    body: bytes = field(repr=False)
    signature: str | None

    def is_signed_by(self, public_key: bytes) -> bool:
        message = self.token.encode() + b"." + self.body
        return self.signature is not None and is_signed_by(public_key, self.signature, message)

    def first_reply(self, session: Session, kind: type[Reply]) -> Reply | None:
        """What this very request was answered before. Refuses if another has used the challenge."""
        current = self._current(session)
        if current.request_digest not in (None, self._request_digest):
            raise _used()
        if current.sealed_reply is None:
            return None
        reply = unseal(self._reply_key(), current.sealed_reply, [current.id])
        return msgspec.msgpack.decode(reply, type=kind)

    def claim(self, session: Session) -> None:
        """From here on, only this very request can use the challenge."""
        challenges.update(session, self._claimed(session))

    def answer(self, session: Session, reply: msgspec.Struct, passed: bool) -> None:
        """Keep the reply under a key derived from the token, which the store does not hold."""
        claimed = self._claimed(session)
        sealed = seal(self._reply_key(), msgspec.msgpack.encode(reply), [claimed.id])
        expires_at = max(claimed.expires_at, self.caller.now() + REPEAT_WINDOW_S)
        # The first answer starts a new count, so that a lost reply can be fetched again.
        answered = replace(claimed, sealed_reply=sealed, expires_at=expires_at, calls=0)
        challenges.update(session, replace(answered, passed=int(passed)))

    @contextmanager
    def charged_to(self, budget: Budget) -> Iterator[None]:
        """Count this call, and afterwards its work. Refuses if another has used the challenge."""
        with self.caller.write(self.challenge.user_name, flush=False) as session:
            current = self._current(session)
            if current.request_digest not in (None, self._request_digest):
                raise _used()
            budget.check(current.calls)
            challenges.count(session, current, 1, budget.calls)
        started_s = time.thread_time()
        try:
            yield
        finally:
            if extra := int((time.thread_time() - started_s) / budget.cpu_s):
                # The call's own outcome matters more than a database that has just gone away.
                with suppress(InfocapError), self.caller.write(current.user_name) as session:
                    # Not the call that got the answer, or a long gesture's could not be repeated.
                    if self._current(session).sealed_reply == current.sealed_reply:
                        challenges.count(session, current, extra, budget.calls)

    def require_unused(self) -> None:
        if self.challenge.request_digest is not None:
            raise _used()

    def _claimed(self, session: Session) -> Challenge:
        return replace(self._current(session), request_digest=self._request_digest)

    def _current(self, session: Session) -> Challenge:
        if current := challenges.find(session, self.challenge.digest):
            return current
        raise invalid_challenge()

    @cached_property
    def _request_digest(self) -> bytes:
        return hmac.digest(tokens.derive(self.token, "request"), self.body, "sha256")

    def _reply_key(self) -> bytes:
        return tokens.derive(self.token, "reply")


def invalid_challenge() -> InfocapError:
    return InfocapError(
        "invalid_challenge",
        "Send the token of a live challenge for this call as `Authorization: Bearer <token>`.",
    )


def _used() -> InfocapError:
    return InfocapError("challenge_used", "Another request has used this challenge. Get a new one.")
