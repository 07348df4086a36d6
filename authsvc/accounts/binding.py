"""Binding a gesture to devices, which makes it the second factor beside the device's key."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from authsvc.accounts.device_calls import DeviceCall
from authsvc.accounts.service import Caller
from authsvc.store import device_keys, revocations, users
from authsvc.store.challenges import Challenge
from authsvc.store.database import Session
from authsvc.store.device_keys import DeviceKey
from authsvc.store.gestures import Gesture
from authsvc.vault import tokens
from infocap_core import InfocapError

MAX_DEVICE_KEYS = 10


@dataclass(frozen=True, slots=True)
class OfferedKey:
    public_key: bytes
    name: str | None = None


def browser_digest(caller: Caller, user: str, cookie: str) -> bytes:
    """Another for each user, so that the store does not show who shares a browser."""
    return tokens.digest(f"{caller.app.id}/{user}/{cookie}")


def knows(session: Session, gesture: Gesture, public_key: bytes | None, browser: bytes) -> bool:
    """Whether a browser with this key and cookie may log in without being a new device."""
    held = device_keys.of_gesture(session, gesture)
    has_key = any(key.public_key == public_key for key in held)
    return not gesture.bound or has_key or bool(public_key and _of_browser(held, browser))


def require_if_asked(gesture: Gesture, challenge: Challenge) -> None:
    if challenge.needs_device_key and not (gesture.bound or challenge.new_device):
        raise InfocapError(
            "gesture_not_bound",
            "This gesture has no device key. Add one, or ask for the challenge with "
            "`require_device_key` false.",
        )


def authorise_login(
    session: Session, gesture: Gesture, call: DeviceCall | None, offered: OfferedKey | None
) -> OfferedKey | None:
    """The key that signed; None for a gesture that needs no signature."""
    if call:
        require_if_asked(gesture, call.challenge)
    joins = call and call.challenge.new_device and (offered or call.challenge.needs_device_key)
    return _bound_signer(session, gesture, call, offered) if gesture.bound or joins else None


def authorise_enrolment(
    session: Session, existing: Gesture | None, call: DeviceCall, offered: OfferedKey | None
) -> OfferedKey | None:
    """The key that signed, if any. A device may always bring a gesture's first."""
    if existing and existing.bound:
        return _bound_signer(session, existing, call, offered)
    if offered:
        return _signer(call, [offered])
    if call.challenge.needs_device_key:
        raise InfocapError(
            "device_key_required", "This challenge needs a `device_key`, and a signature by it."
        )
    return None


def welcome(session: Session, call: DeviceCall, gesture: Gesture, signer: OfferedKey) -> str:
    """After a success: note the key's use, and bind it if it is new. Returns its id."""
    caller, browser = call.caller, call.challenge.browser_digest
    held = device_keys.of_gesture(session, gesture)
    if not (key := next((k for k in held if k.public_key == signer.public_key), None)):
        lost = _of_browser(held, browser)
        if not lost and len(held) >= MAX_DEVICE_KEYS:  # The owner must not be shut out by old ones.
            lost = min(held, key=lambda key: key.last_used_at or key.added_at)
        if lost:
            unbind(session, caller, gesture, lost.id)
        key = bind(session, caller, gesture, signer)
    used = replace(key, last_used_at=caller.now(), browser_digest=browser or key.browser_digest)
    device_keys.save(session, gesture, replace(used, name=key.name or signer.name))
    return key.id


def bind(session: Session, caller: Caller, gesture: Gesture, offered: OfferedKey) -> DeviceKey:
    """Adding a key that the gesture already has changes nothing."""
    held = {key.public_key: key for key in device_keys.of_gesture(session, gesture)}
    if offered.public_key in held:
        return held[offered.public_key]
    if len(held) >= MAX_DEVICE_KEYS:
        raise InfocapError(
            "too_many_device_keys", f"A gesture holds {MAX_DEVICE_KEYS} device keys. Revoke one."
        )
    key = DeviceKey(tokens.new_id(), offered.public_key, caller.now(), offered.name)
    device_keys.save(session, gesture, key)
    revocations.bind(session, gesture.enrolment_id)
    users.revise(session, gesture.user)
    caller.record(session, "device_key_added", gesture.user, gesture=gesture.name, key_id=key.id)
    return key


def unbind(session: Session, caller: Caller, gesture: Gesture, key_id: str) -> None:
    revocations.revoke(session, "device_key", key_id)
    users.revise(session, gesture.user)
    caller.record(session, "device_key_revoked", gesture.user, gesture=gesture.name, key_id=key_id)


def key_id(session: Session, gesture: Gesture, signer: OfferedKey) -> str | None:
    held = device_keys.of_gesture(session, gesture)
    return next((key.id for key in held if key.public_key == signer.public_key), None)


def _bound_signer(
    session: Session, gesture: Gesture, call: DeviceCall | None, offered: OfferedKey | None
) -> OfferedKey:
    """A token alone adds no key: that takes the backend's word, or the cookie of a held one."""
    held = device_keys.of_gesture(session, gesture)
    if not (offered and call):
        return _signer(call, [OfferedKey(key.public_key) for key in held])
    may_join = call.challenge.new_device or _of_browser(held, call.challenge.browser_digest)
    is_held = any(key.public_key == offered.public_key for key in held)
    return _signer(call, [offered] if is_held or may_join else [])


def _of_browser(held: list[DeviceKey], browser: bytes | None) -> DeviceKey | None:
    return next((key for key in held if browser and key.browser_digest == browser), None)


def _signer(call: DeviceCall | None, keys: Iterable[OfferedKey]) -> OfferedKey:
    if call is None or call.signature is None:
        raise InfocapError(
            "signature_required",
            "This gesture is bound to a device key. Send it on a challenge, with a "
            "Device-Signature header.",
        )
    if signer := next((key for key in keys if call.is_signed_by(key.public_key)), None):
        return signer
    raise InfocapError(
        "invalid_signature",
        "Device-Signature is not a signature of `<token>.<body>` by a key of this gesture.",
    )
