"""Enrolling a gesture, or replacing one."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec

from authsvc.accounts import binding, lookup
from authsvc.accounts.data_keys import DataKey
from authsvc.accounts.device_calls import DeviceCall
from authsvc.accounts.history import History
from authsvc.accounts.service import Caller
from authsvc.store import counters, failures, gestures, near_misses, revocations, users
from authsvc.store.database import Session
from authsvc.store.gestures import Gesture
from authsvc.vault import tokens
from authsvc.vault.sealing import CorruptRecordError, new_key
from infocap_core import Enrolment, InfocapError, Strength, Trace, checked_enrolment

MAX_GESTURES = 10


class Enrolled(msgspec.Struct, frozen=True):
    name: str
    strength: Strength


def enrol(
    caller: Caller, user: str, name: str, samples: Sequence[Trace], replace: bool
) -> Enrolled:
    """Enrol for the app's backend. A refusal leaves any earlier gesture as it was."""
    with caller.read() as session:
        lookup.replaceable(session, caller, user, name, replace)
    candidate = _examine(caller, samples)
    with caller.write(user) as session:
        _store(session, caller, user, name, replace, candidate)
    return Enrolled(name, candidate.strength)


def enrol_device(
    call: DeviceCall, samples: Sequence[Trace], offered: binding.OfferedKey | None
) -> Enrolled:
    """Enrol on a challenge, which only a success uses up."""
    caller, challenge = call.caller, call.challenge
    user, name, replace = challenge.user_name, challenge.gesture, bool(challenge.may_replace)

    def authorise(session: Session) -> binding.OfferedKey | None:
        # A gesture under another name would be a way round the one that the user already has.
        if challenge.login_id and not replace and lookup.gestures_of(session, caller, user):
            raise InfocapError("already_enrolled", "This user has enrolled a gesture meanwhile.")
        existing = lookup.replaceable(session, caller, user, name, replace)
        return binding.authorise_enrolment(session, existing, call, offered)

    with caller.read() as session:
        if first := call.first_reply(session, Enrolled):
            return first
        authorise(session)
    candidate = _examine(caller, samples)
    with caller.write(user) as session:
        if first := call.first_reply(session, Enrolled):
            return first
        signer = authorise(session)
        gesture = _store(session, caller, user, name, replace, candidate)
        if signer:
            binding.welcome(session, call, gesture, signer)
        enrolled = Enrolled(name, candidate.strength)
        call.answer(session, enrolled, passed=True)
    return enrolled


def save(
    session: Session, caller: Caller, unwrapped: Gesture, template: bytes, samples: list[bytes]
) -> History:
    """Seal a gesture under a new data key, over any of its name. Gives its unsaved history."""
    key = DataKey(unwrapped, new_key())
    gesture = key.wrapped_under(caller.service.ring, caller.service.active_master(session))
    gestures.clear_parts(session, gesture)
    gestures.save(session, gesture)
    gestures.save_parts(session, gesture, {"template": key.seal("template", template)})
    return History.starting(key, samples)


def _examine(caller: Caller, samples: Sequence[Trace]) -> Enrolment:
    """The slow part, kept outside every transaction."""
    return checked_enrolment(samples, min_strength=caller.app.min_strength)


def _store(
    session: Session, caller: Caller, user: str, name: str, replace: bool, candidate: Enrolment
) -> Gesture:
    app_id = caller.app.id
    owner = users.find(session, app_id, user) or users.add(session, tokens.new_id(), app_id, user)
    inherited = []
    if existing := lookup.replaceable(session, caller, user, name, replace):
        inherited = _earlier_fingerprints(session, caller, existing)
        revocations.journal(session, "enrolment", existing.enrolment_id)
        failures.clear(session, owner)
        near_misses.clear(session, existing)
    elif len(gestures.of_user(session, owner)) >= MAX_GESTURES:
        raise InfocapError(
            "too_many_gestures", f"A user holds {MAX_GESTURES} gestures. Delete one."
        )

    gesture = Gesture(
        owner,
        name,
        tokens.new_id(),
        candidate.template.sensor,
        candidate.strength.score,
        caller.now(),
    )
    template = candidate.template.to_bytes()
    history = save(session, caller, gesture, template, candidate.fingerprints)
    gestures.save_parts(session, gesture, history.remembering(inherited))
    users.revise(session, owner)
    caller.record(session, "replaced" if existing else "enrolled", owner, gesture=name)
    caller.count(session, **{counters.STRENGTHS[gesture.strength]: True})
    return gesture


def _earlier_fingerprints(session: Session, caller: Caller, old: Gesture) -> list[bytes]:
    """People re-enrol the same gesture, and recordings of the old one must not work again."""
    sealed = gestures.sealed(session, old.user.app_id, old.user.name, old.name)[old.name]
    with suppress(CorruptRecordError):  # replacing is how a damaged gesture is mended
        return History.unseal(DataKey.unwrap(caller.service.ring, old), sealed).fingerprints(
            session
        )
    return []
