"""Rotating the master key while serving: add, activate, rewrap, retire."""

from collections.abc import Iterator
from dataclasses import dataclass

from authsvc.accounts.data_keys import DataKey
from authsvc.accounts.service import Service
from authsvc.admin import signing_keys
from authsvc.store import gestures, keys, users
from authsvc.store.database import ADMINISTRATION, Session
from authsvc.store.gestures import Gesture
from authsvc.vault.sealing import CorruptRecordError
from infocap_core import InfocapError

_BATCH = 200


@dataclass(frozen=True, slots=True)
class MasterKey:
    id: str
    active: bool
    on_ring: bool
    wraps: int


def initialise(service: Service) -> None:
    """Give a new store its keys: the ring's newest, or a fresh one. Others are left alone."""
    with service.database.write(ADMINISTRATION) as session:
        if keys.active_master(session) is None:
            on_ring = service.ring.ids()
            keys.activate_master(session, on_ring[-1] if on_ring else service.ring.add())
            signing_keys.start_afresh(service, session)


def describe(service: Service) -> list[MasterKey]:
    with service.database.read() as session:
        active, counts = keys.active_master(session), keys.wrapped_counts(session)
    on_ring = service.ring.ids()
    return [
        MasterKey(key_id, key_id == active, key_id in on_ring, counts.get(key_id, 0))
        for key_id in dict.fromkeys([*on_ring, *counts])
    ]


def add(service: Service) -> str:
    """Only the ring changes, so nodes that do not have the key yet stay ready."""
    with service.database.write(ADMINISTRATION):  # two at once would lose one from the file
        return service.ring.add()


def activate(service: Service, key_id: str) -> None:
    with service.database.write(ADMINISTRATION) as session:
        service.active_master(session)
        _require_known(key_id, service.ring.ids())
        keys.activate_master(session, key_id)


def rewrap(service: Service) -> Iterator[tuple[Gesture, bool]]:
    """Move every key under the active master, yielding each gesture and whether it was intact.

    Each gesture is a transaction of its own, so stopping loses nothing and a second run resumes.
    """
    with service.database.write(ADMINISTRATION) as session:
        signing_keys.rewrap(service, session)
        earlier = set(keys.needed_masters(session)) - {service.active_master(session)}
    for key_id in earlier:
        for gesture in _wrapped_by(service, key_id):
            yield gesture, _rewrap_gesture(service, gesture)


def stranded_backups(service: Service, key_id: str) -> list[tuple[str, float]]:
    """The path and time of each backup that retiring this key makes unreadable."""
    _require_known(key_id, [key.id for key in describe(service)])
    with service.database.read() as session:
        _check_unused(session, key_id)
        return keys.backups_under(session, key_id)


def retire(service: Service, key_id: str) -> None:
    with service.database.write(ADMINISTRATION) as session:
        _check_unused(session, key_id)
        keys.forget_master(session, key_id)
    # The key leaves the file only once the store has committed to needing it no more.
    if service.ring.inline is None:
        with service.database.write(ADMINISTRATION) as session:
            _check_unused(session, key_id)
            service.ring.remove(key_id)


def _wrapped_by(service: Service, key_id: str) -> Iterator[Gesture]:
    after = ""
    while True:
        with service.database.read() as session:
            batch = gestures.wrapped_by(session, key_id, after, _BATCH)
        if not batch:
            return
        yield from batch
        after = batch[-1].enrolment_id


def _rewrap_gesture(service: Service, listed: Gesture) -> bool:
    app_id, user = listed.user.app_id, listed.user.name
    with service.database.write(users.lock(app_id, user)) as session:
        # It may have been replaced or deleted since it was listed.
        if gesture := gestures.find(session, app_id, user, listed.name):
            try:
                key = DataKey.unwrap(service.ring, gesture)
            except CorruptRecordError:
                return False
            gestures.save(session, key.wrapped_under(service.ring, service.active_master(session)))
    return True


def _check_unused(session: Session, key_id: str) -> None:
    if key_id in keys.needed_masters(session):
        raise InfocapError(
            "master_key_in_use",
            f"Master key {key_id} is still in use. Activate another and rewrap first.",
        )


def _require_known(key_id: str, known: list[str]) -> None:
    if key_id not in known:
        raise InfocapError(
            "unknown_master_key", "There is no such master key here. See `authsvc keys list`."
        )
