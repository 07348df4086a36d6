"""A login on the hosted page, as its browser sees it: which step is next, and taking it."""

import hmac
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

import msgspec

from authsvc.accounts import binding, challenges, hosted, lookup, recovery, refusals, throttle
from authsvc.accounts.confirmation import MAX_ATTEMPTS
from authsvc.accounts.hosted import Progress, Proof, Pushed
from authsvc.accounts.names import DEFAULT_GESTURE
from authsvc.accounts.service import Caller, Service
from authsvc.store import apps, hosted_logins, recovery_codes
from authsvc.store import challenges as stored_challenges
from authsvc.store.challenges import Challenge, Purpose
from authsvc.store.database import Session
from authsvc.store.gestures import Gesture
from authsvc.store.hosted_logins import HostedLogin
from authsvc.vault import tokens
from infocap_core import InfocapError, Level

Screen = Literal["login", "enrol", "new_device", "not_enrolled", "recovered", "codes", "done"]

# Each buys some work. A person who is let in at last needs a handful.
MAX_CHALLENGES = 30


class Step(msgspec.Struct, frozen=True):
    screen: Screen
    title: str
    colour: str | None
    sensors: tuple[str, ...]
    min_strength: int
    is_known_device: bool = True
    has_recovery_codes: bool = False
    offers_codes: bool = False
    retry_after: int = 0
    locked: bool = False


@dataclass
class Visit:
    """One call of the browser, in one transaction. Changes to `login` and `progress` are saved."""

    session: Session
    caller: Caller
    cookie: str
    login: HostedLogin
    pushed: Pushed
    progress: Progress

    def step(self, public_key: bytes | None) -> Step:
        app, gesture = self.caller.app, self._gesture()
        browser = binding.browser_digest(self.caller, self.pushed.user, self.cookie)
        is_known = not gesture or binding.knows(self.session, gesture, public_key, browser)
        screen, title = self._screen(gesture, is_known), app.title or app.name
        step = Step(screen, title, app.colour, self.pushed.sensors, app.min_strength, is_known)
        if not gesture:
            return step
        if screen == "new_device":
            refusals.record(self.session, self.caller, gesture.user, "unknown_device")
        standing = throttle.standing(self.session, gesture.user, self.caller.now())
        return msgspec.structs.replace(
            step,
            sensors=tuple(dict.fromkeys([gesture.sensor, *step.sensors])),
            has_recovery_codes=bool(recovery_codes.of_user(self.session, gesture.user)),
            offers_codes=self.progress.offers_codes,
            retry_after=standing.wait_s,
            locked=standing.locked,
        )

    def challenge(self, purpose: Purpose) -> challenges.IssuedChallenge:
        if self.progress.challenges >= MAX_CHALLENGES or self._has_drawn():
            raise hosted.expired()
        gesture, may_replace = self._gesture(), purpose == "enrol" and self._may("replace")
        if purpose == "enrol" and not (may_replace or self._may_enrol()):
            raise _not_allowed("enrol a gesture")
        self._note(challenges=self.progress.challenges + 1)
        terms = challenges.Terms(
            purpose=purpose,
            gesture=gesture.name if gesture else self.pushed.gesture or DEFAULT_GESTURE,
            may_replace=may_replace,
            needs_key=purpose == "enrol" and self.pushed.require_device_key,
            new_device=may_replace or (purpose == "verify" and self._may("add_device")),
            browser=self.cookie,
            level=self._level(),
            login_id=self.login.id,
        )
        return challenges.issue_within(self.session, self.caller, self.pushed.user, terms)

    def recover(self, code: str) -> bool:
        """A repeat, as after a lost reply, uses up no second code."""
        if not self.progress.proof:
            owner = lookup.require_user(self.session, self.caller, self.pushed.user)
            result = recovery.recover_within(self.session, self.caller, owner, code, self.failed())
            if result.accepted:
                proof = Proof("recovery_code", self._level(), self.caller.now())
                offers_codes = not result.codes_left or "recovery_codes" in self.pushed.allow
                self._note(proof=proof, recovered=True, offers_codes=offers_codes)
        return self.progress.recovered

    def new_codes(self) -> recovery.RecoveryCodes:
        # Never for a gesture alone: a forger who got in once could then take the account for good.
        if not self.progress.offers_codes:
            raise _not_allowed("get recovery codes")
        owner = lookup.require_user(self.session, self.caller, self.pushed.user)
        return recovery.issue_within(self.session, self.caller, owner)

    def finish(self) -> str:
        """The code for the app. A repeat gives another in its place."""
        if not self.progress.proof:
            raise _not_allowed("finish")
        code, expires_at = tokens.new_token("code"), self.caller.now() + hosted.CODE_S
        expires_at = min(expires_at, self.login.expires_at)
        self.login = replace(self.login, ticket_digest=tokens.digest(code), expires_at=expires_at)
        return code

    def abandon(self) -> None:
        expires_at = min(self.caller.now() + hosted.CODE_S, self.login.expires_at)
        self.login = replace(self.login, ticket_digest=None, expires_at=expires_at)

    def failed(self) -> list[str]:
        """The ids of this login's rejected attempts."""
        tried = (each for each in self._challenges() if each.purpose == "verify")
        return [each.id for each in tried if each.sealed_reply and not each.passed][-MAX_ATTEMPTS:]

    def notice_success(self) -> None:
        """The drawing went to the device's calls, so its outcome is read from its challenge."""
        now = self.caller.now()
        passed = next((c for c in self._challenges() if c.passed and c.expires_at > now), None)
        if passed and not self._has_drawn() and (gesture := self._gesture()):
            enrolled = passed.purpose == "enrol"
            way: hosted.Way = "enrolment" if enrolled else "gesture"
            lacks_codes = enrolled and not recovery_codes.of_user(self.session, gesture.user)
            offers_codes = self.progress.offers_codes or "recovery_codes" in self.pushed.allow
            proof = Proof(way, passed.level or "standard", now, bool(gesture.bound))
            self._note(proof=proof, offers_codes=offers_codes or lacks_codes)

    def _screen(self, gesture: Gesture | None, is_known: bool) -> Screen:
        if self._has_drawn():
            return "codes" if self.progress.offers_codes else "done"
        if self.progress.recovered:
            return "recovered"
        if self._may("replace") or self._may_enrol():
            return "enrol"
        if not gesture:
            return "not_enrolled"
        return "login" if is_known or self._may("add_device") else "new_device"

    def _gesture(self) -> Gesture | None:
        held = {g.name: g for g in lookup.gestures_of(self.session, self.caller, self.pushed.user)}
        if self.pushed.gesture:
            return held.get(self.pushed.gesture)
        usable = (gesture for gesture in held.values() if gesture.sensor in self.pushed.sensors)
        return held.get(DEFAULT_GESTURE) or next(usable, None) or next(iter(held.values()), None)

    def _challenges(self) -> list[Challenge]:
        every = stored_challenges.of_user(self.session, self.caller.app.id, self.pushed.user)
        return [each for each in every if each.login_id == self.login.id]

    def _may(self, permission: hosted.Permission) -> bool:
        return self.progress.recovered or permission in self.pushed.allow

    def _may_enrol(self) -> bool:
        has_any = lookup.gestures_of(self.session, self.caller, self.pushed.user)
        return "enrol" in self.pushed.allow and not has_any

    def _has_drawn(self) -> bool:
        return self.progress.proof is not None and self.progress.proof.way != "recovery_code"

    def _level(self) -> Level:
        return "strict" if self.pushed.strict else self.caller.app.level

    def _note(self, **changes: object) -> None:
        self.progress = msgspec.structs.replace(self.progress, **changes)


@contextmanager
def visiting(service: Service, login_id: str, cookie: str, request_id: str) -> Iterator[Visit]:
    with service.database.read() as session:
        login = _own_login(session, service, login_id, cookie)
        caller = Caller(service, apps.get(session, login.app_id), request_id)
    with caller.write(login.user_name) as session:
        login = _own_login(session, service, login_id, cookie)
        pushed = msgspec.json.decode(login.request, type=Pushed)
        progress = msgspec.json.decode(login.progress, type=Progress)
        visit = Visit(session, caller, cookie, login, pushed, progress)
        visit.notice_success()
        yield visit
        if (visit.login, visit.progress) != (login, progress):
            hosted_logins.save(
                session, replace(visit.login, progress=hosted.as_text(visit.progress))
            )


def _own_login(session: Session, service: Service, login_id: str, cookie: str) -> HostedLogin:
    login = hosted_logins.find(session, login_id, service.clock())
    if not (login and hmac.compare_digest(login.browser_digest or b"", tokens.digest(cookie))):
        raise hosted.expired()
    return login


def _not_allowed(what: str) -> InfocapError:
    return InfocapError("not_allowed", f"This sign-in may not {what}.")
