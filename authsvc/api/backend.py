"""The calls that an app's backend makes with its API key, and those that support may make too."""

from authsvc.accounts import (
    binding,
    challenges,
    confirmation,
    devices,
    enrolment,
    login,
    recovery,
    users,
)
from authsvc.accounts.service import Caller
from authsvc.api import metrics, schemas
from authsvc.api.bodies import read_samples, read_trace
from authsvc.api.endpoint import ERASURE, ONE_TRACE, SAMPLES, Routes
from authsvc.vault.device_keys import parse_public_key
from infocap_core import Strength, strength

route = Routes()

_USER = "/v1/users/{user}"
_GESTURE = _USER + "/gestures/{name}"


@route("POST", "/v1/strength", "backend", limits=SAMPLES)
def rate_strength(caller: Caller, body: schemas.StrengthRequest) -> Strength:
    """Rate a gesture from one or more samples, storing nothing."""
    return strength(read_samples(body.samples))


@route("POST", _USER + "/enrolments", "backend", 201, 409, limits=SAMPLES, errand="enrolment")
def enrol(caller: Caller, user: str, body: schemas.EnrolmentRequest) -> enrolment.Enrolled:
    """Enrol a gesture from 3 to 10 samples, or replace one."""
    return enrolment.enrol(caller, user, body.name, read_samples(body.samples), body.replace)


@route("POST", _USER + "/verifications", "backend", 200, 423, 429, limits=ONE_TRACE, errand="login")
def verify(caller: Caller, user: str, body: schemas.VerificationRequest) -> login.Verdict:
    """Accept or reject an attempt at a gesture that is not bound to a device."""
    outcome = login.verify(caller, user, body.name, read_trace(body.trace))
    metrics.count_login(caller, outcome)
    return outcome.verdict


@route("POST", _USER + "/confirmations", "backend")
def confirm(caller: Caller, user: str, body: schemas.ConfirmationRequest) -> confirmation.Confirmed:
    """Learn from rejected attempts, once the user has proved who they are in another way."""
    return confirmation.confirm(caller, user, body.attempts)


@route("POST", _USER + "/challenges", "backend", 201, 409, errand="login")
def issue_challenge(
    caller: Caller, user: str, body: schemas.ChallengeRequest
) -> challenges.IssuedChallenge:
    """Get a single-use token with which a device enrols or logs in."""
    terms = challenges.Terms(
        purpose=body.purpose,
        gesture=body.name,
        may_replace=body.replace,
        needs_key=body.require_device_key,
        new_device=body.new_device,
        browser=body.browser,
    )
    return challenges.issue(caller, user, terms)


@route("POST", _USER + "/redemptions", "backend")
def redeem(caller: Caller, user: str, body: schemas.RedemptionRequest) -> challenges.Redeemed:
    """Ask, once, whether a device has passed a challenge."""
    return challenges.redeem(caller, user, body.challenge)


@route("POST", _USER + "/recovery-codes", "backend", 201)
def issue_recovery_codes(caller: Caller, user: str) -> recovery.RecoveryCodes:
    """Make ten single-use codes, in place of any earlier ones."""
    return recovery.issue(caller, user)


@route("POST", _USER + "/recoveries", "backend", 200, 429, errand="login")
def recover(caller: Caller, user: str, body: schemas.RecoveryRequest) -> recovery.Recovered:
    """Check a recovery code. A right one is used up, and confirms the attempts."""
    return recovery.recover(caller, user, body.code, body.attempts)


@route("GET", _USER + "/devices", "support")
def list_devices(caller: Caller, user: str) -> schemas.Devices:
    """The devices that any of a user's gestures is bound to."""
    return schemas.Devices(devices.list_devices(caller, user))


@route("DELETE", _USER + "/devices/{device_id}", "backend", 204)
def revoke_device(caller: Caller, user: str, device_id: str) -> None:
    """Revoke a device, for all of the user's gestures."""
    devices.revoke_device(caller, user, device_id)


@route("GET", _USER, "support")
def get_user(caller: Caller, user: str) -> users.UserStatus:
    """A user's gestures, failures and wait."""
    return users.status(caller, user)


@route("DELETE", _USER, "backend", 204, limits=ERASURE)
def delete_user(caller: Caller, user: str) -> None:
    """Erase a user's gestures, void their challenges and anonymise their audit rows."""
    users.delete_user(caller, user)


@route("POST", _USER + "/unlock", "support", 204)
def unlock_user(caller: Caller, user: str) -> None:
    """Clear all of a user's failures."""
    users.unlock(caller, user)


@route("GET", _USER + "/gestures", "support")
def list_gestures(caller: Caller, user: str) -> schemas.Gestures:
    """A user's gestures."""
    return schemas.Gestures(users.status(caller, user).gestures)


@route("DELETE", _GESTURE, "backend", 204, limits=ERASURE)
def delete_gesture(caller: Caller, user: str, name: str) -> None:
    """Erase one gesture, with its device keys."""
    users.delete_gesture(caller, user, name)


@route("POST", _GESTURE + "/device-keys", "backend", 201, 409)
def add_device_key(
    caller: Caller, user: str, name: str, body: schemas.DeviceKeyRequest
) -> devices.DeviceKey:
    """Bind a gesture to a device's key."""
    offered = binding.OfferedKey(parse_public_key(body.public_key), body.device_name)
    return devices.add_key(caller, user, name, offered)


@route("GET", _GESTURE + "/device-keys", "support")
def list_device_keys(caller: Caller, user: str, name: str) -> schemas.DeviceKeys:
    """The device keys that a gesture is bound to."""
    return schemas.DeviceKeys(devices.list_keys(caller, user, name))


@route("DELETE", _GESTURE + "/device-keys/{key_id}", "backend", 204)
def revoke_device_key(caller: Caller, user: str, name: str, key_id: str) -> None:
    """Revoke a device key. The gesture stays bound."""
    devices.revoke_key(caller, user, name, key_id)
