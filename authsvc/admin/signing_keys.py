"""Rotating the key that signs assertions. The next one is always published ahead, as a standby."""

from authsvc.accounts import assertions
from authsvc.accounts.service import Service
from authsvc.store import signing_keys
from authsvc.store.database import ADMINISTRATION, Session
from authsvc.vault import tokens
from authsvc.vault.assertions import new_signing_key, public_part

# Key clients fetch again for a key that they do not know, but not within 30 s of their last fetch.
NOTICE_S = 60
# Outlasts the old key's last assertion, with room for clocks that differ.
_OVERLAP_S = 2 * assertions.LIFETIME_S


def rotate(service: Service, revoke_old: bool) -> tuple[str, float]:
    """The id of the next key, and from when it signs: now, unless it is only just published."""
    with service.database.write(ADMINISTRATION) as session:
        now = service.clock()
        if revoke_old:
            return start_afresh(service, session), now
        # A store of format 1 has no standby yet.
        key_id, ready_at = signing_keys.standby(session) or _add(service, session, now + NOTICE_S)
        signs_from = max(now, ready_at)
        signing_keys.promote(session, key_id, signs_from, signs_from + _OVERLAP_S)
        signing_keys.erase_superseded(session, now)
        _add(service, session, now + NOTICE_S)
    return key_id, signs_from


def start_afresh(service: Service, session: Session) -> str:
    """Withdraw every key, the standby too, since what leaked one has leaked both."""
    signing_keys.withdraw_all(session)
    now = service.clock()
    key_id, _ = _add(service, session, now)
    signing_keys.promote(session, key_id, now, now)
    _add(service, session, now)  # Whoever knows the first knows this one too.
    return key_id


def rewrap(service: Service, session: Session) -> None:
    for old in signing_keys.with_private_part(session):
        secret = assertions.unwrap_signing_key(service, old)
        signing_keys.set_wrap(
            session, assertions.wrap_signing_key(service, session, old.id, secret)
        )


def _add(service: Service, session: Session, ready_at: float) -> tuple[str, float]:
    secret = new_signing_key()
    key = assertions.wrap_signing_key(service, session, tokens.new_id(), secret)
    signing_keys.add_standby(session, key, public_part(secret), ready_at)
    return key.id, ready_at
