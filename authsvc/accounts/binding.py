"""Binding a gesture to devices, which makes it the second factor beside the device's key."""

import base64
from collections.abc import Iterable
from datetime import datetime

import msgspec

from authsvc.accounts import lookup
from authsvc.accounts.device_calls import DeviceCall
from authsvc.accounts.service import Caller, as_datetime
from authsvc.store import device_keys, revocations, users
from authsvc.store.challenges import Challenge
from authsvc.store.database import Session
from authsvc.store.gestures import Gesture
from authsvc.vault import tokens
from infocap_core import InfocapError

MAX_DEVICE_KEYS = 10


class DeviceKey(msgspec.Struct, frozen=True):
    id: str
    public_key: str
    added_at: datetime


def add_key(caller: Caller, user: str, name: str, public_key: bytes) -> DeviceKey:
    with caller.write(user) as session:
        gesture = lookup.require_gesture(session, caller, user, name)
        return _shown(bind(session, caller, gesture, public_key))


def list_keys(caller: Caller, user: str, name: str) -> list[DeviceKey]:
    with caller.read() as session:
        gesture = lookup.require_gesture(session, caller, user, name)
        return [_shown(key) for key in device_keys.of_gesture(session, gesture)]


def revoke_key(caller: Caller, user: str, name: str, key_id: str) -> None:
    """The gesture stays bound, so with its last key gone nobody can log in until one is added."""
    with caller.write(user) as session:
        gesture = lookup.require_gesture(session, caller, user, name)
        if all(key.id != key_id for key in device_keys.of_gesture(session, gesture)):
            raise InfocapError("unknown_device_key", "This gesture has no device key with that id.")
        revocations.revoke(session, "device_key", key_id)
        users.revise(session, gesture.user)
        caller.record(session, "device_key_revoked", gesture.user, gesture=name, key_id=key_id)


def bind(
    session: Session, caller: Caller, gesture: Gesture, public_key: bytes
) -> device_keys.DeviceKey:
    """Adding a key that the gesture already has changes nothing."""
    held = {key.public_key: key for key in device_keys.of_gesture(session, gesture)}
    if public_key in held:
        return held[public_key]
    if len(held) >= MAX_DEVICE_KEYS:
        raise InfocapError(
            "too_many_device_keys", f"A gesture holds {MAX_DEVICE_KEYS} device keys. Revoke one."
        )
    key = device_keys.DeviceKey(tokens.new_id(), public_key, caller.now())
    device_keys.add(session, gesture, key)
    revocations.bind(session, gesture.enrolment_id)
    users.revise(session, gesture.user)
    caller.record(session, "device_key_added", gesture.user, gesture=gesture.name, key_id=key.id)
    return key


def require_if_asked(gesture: Gesture, challenge: Challenge) -> None:
    if challenge.needs_device_key and not gesture.bound:
        raise InfocapError(
            "gesture_not_bound",
            "This gesture has no device key. Add one, or ask for the challenge with "
            "`require_device_key` false.",
        )


def authorise_login(session: Session, gesture: Gesture, call: DeviceCall | None) -> str | None:
    """The id of the device key that signed; None for a gesture that needs no signature."""
    if call:
        require_if_asked(gesture, call.challenge)
    if not gesture.bound:
        return None
    keys = {key.public_key: key.id for key in device_keys.of_gesture(session, gesture)}
    return keys[_signer(call, keys)]


def authorise_enrolment(
    session: Session, existing: Gesture | None, call: DeviceCall, offered: bytes | None
) -> None:
    """A device may bring the first key. Only the backend adds more, so a token alone adds none."""
    if existing and existing.bound:
        held = [key.public_key for key in device_keys.of_gesture(session, existing)]
        _signer(call, [key for key in held if offered in (None, key)])
    elif offered:
        _signer(call, [offered])
    elif call.challenge.needs_device_key:
        raise InfocapError(
            "device_key_required", "This challenge needs a `device_key`, and a signature by it."
        )


def _signer(call: DeviceCall | None, public_keys: Iterable[bytes]) -> bytes:
    if call is None or call.signature is None:
        raise InfocapError(
            "signature_required",
            "This gesture is bound to a device key. Send it on a challenge, with a "
            "Device-Signature header.",
        )
    if signer := next(filter(call.is_signed_by, public_keys), None):
        return signer
    raise InfocapError(
        "invalid_signature",
        "Device-Signature is not a signature of `<token>.<body>` by a key of this gesture.",
    )


def _shown(key: device_keys.DeviceKey) -> DeviceKey:
    return DeviceKey(key.id, base64.b64encode(key.public_key).decode(), as_datetime(key.added_at))
