"""A user's devices, as the backend lists, adds and revokes them. A device is one key."""

import base64
from datetime import datetime

import msgspec

from authsvc.accounts import binding, lookup
from authsvc.accounts.service import Caller, as_datetime
from authsvc.store import device_keys, gestures
from authsvc.store.database import Session
from authsvc.store.gestures import Gesture
from authsvc.vault import tokens
from infocap_core import InfocapError


class DeviceKey(msgspec.Struct, frozen=True):
    """A device's key, as one gesture holds it."""

    id: str
    public_key: str
    added_at: datetime


class Device(msgspec.Struct, frozen=True):
    """`name` is the device's own word. `gestures` are those that are bound to it."""

    id: str
    name: str | None
    added_at: datetime
    last_used_at: datetime | None
    gestures: list[str]


def add_key(caller: Caller, user: str, name: str, offered: binding.OfferedKey) -> DeviceKey:
    with caller.write(user) as session:
        gesture = lookup.require_gesture(session, caller, user, name)
        return _shown(binding.bind(session, caller, gesture, offered))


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
        binding.unbind(session, caller, gesture, key_id)


def list_devices(caller: Caller, user: str) -> list[Device]:
    with caller.read() as session:
        held = _by_device(session, caller, user)
    devices = []
    for device_id, pairs in held.items():
        name = next((key.name for _, key in pairs if key.name), None)
        latest = max(key.last_used_at or 0 for _, key in pairs)
        used_at = as_datetime(latest) if latest else None
        added_at = as_datetime(min(key.added_at for _, key in pairs))
        devices.append(Device(device_id, name, added_at, used_at, [g.name for g, _ in pairs]))
    return sorted(devices, key=lambda device: device.added_at)


def revoke_device(caller: Caller, user: str, device_id: str) -> None:
    """From all of the user's gestures."""
    with caller.write(user) as session:
        if not (pairs := _by_device(session, caller, user).get(device_id)):
            raise InfocapError("unknown_device_key", "This user has no device with that id.")
        for gesture, key in pairs:
            binding.unbind(session, caller, gesture, key.id)


def _by_device(
    session: Session, caller: Caller, user: str
) -> dict[str, list[tuple[Gesture, device_keys.DeviceKey]]]:
    held: dict[str, list[tuple[Gesture, device_keys.DeviceKey]]] = {}
    for gesture in gestures.of_user(session, lookup.require_user(session, caller, user)):
        for key in device_keys.of_gesture(session, gesture):
            held.setdefault(tokens.digest(key.public_key.hex()).hex()[:24], []).append(
                (gesture, key)
            )
    return held


def _shown(key: device_keys.DeviceKey) -> DeviceKey:
    return DeviceKey(key.id, base64.b64encode(key.public_key).decode(), as_datetime(key.added_at))
