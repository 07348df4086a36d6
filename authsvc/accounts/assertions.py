"""The signed proof of an accepted login, which a device hands to its backend."""

from collections.abc import Mapping

from authsvc.accounts.device_calls import DeviceCall
from authsvc.accounts.service import Caller, Service
from authsvc.store import signing_keys
from authsvc.store.database import Session
from authsvc.store.signing_keys import SigningKey
from authsvc.vault import assertions, tokens

LIFETIME_S = 120


def mint(session: Session, call: DeviceCall, device_key_id: str | None) -> str:
    claims = {
        "sub": call.challenge.user_name,
        "jti": tokens.new_id(),
        "challenge": call.challenge.id,
        "gesture": call.challenge.gesture,
        "device_key": device_key_id,
    }
    return sign(session, call.caller, claims)


def sign(session: Session, caller: Caller, claims: Mapping[str, object]) -> str:
    """A short-lived JWT for this app."""
    key, now = signing_keys.signer(session, caller.now()), int(caller.now())
    stamped = {"aud": caller.app.name, "iat": now, "exp": now + LIFETIME_S, **claims}
    return assertions.sign(key.id, unwrap_signing_key(caller.service, key), stamped)


def published_keys(service: Service) -> list[dict[str, str]]:
    with service.database.read() as session:
        published = signing_keys.published(session, service.clock())
    return [assertions.as_jwk(key_id, public_key) for key_id, public_key in published]


def wrap_signing_key(service: Service, session: Session, key_id: str, secret: bytes) -> SigningKey:
    master = service.active_master(session)
    return SigningKey(key_id, master, service.ring.wrap(master, secret, _place(key_id)))


def unwrap_signing_key(service: Service, key: SigningKey) -> bytes:
    return service.ring.unwrap(key.master_key_id, key.wrapped_key, _place(key.id))


def _place(key_id: str) -> tuple[str, str]:
    return "signing key", key_id
