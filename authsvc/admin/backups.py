"""Backups, restoring them without reviving what was revoked since, and the move to PostgreSQL."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from authsvc.accounts.service import Clock, Service
from authsvc.admin import signing_keys
from authsvc.location import Location, attach
from authsvc.store import challenges, copying, keys, revocations
from authsvc.store.database import ADMINISTRATION, Database, Session
from authsvc.store.revocations import Revocation
from authsvc.store.schema import migrate
from authsvc.store.sqlite import SqliteDatabase
from infocap_core import InfocapError
from infocap_core.atomic import drafting


def back_up(service: Service, path: Path) -> None:
    """Write one instant of the store to an SQLite file, which holds no master key."""
    if path.exists():
        raise InfocapError("backup_exists", f"{path} exists. A backup never overwrites a file.")
    with drafting(path) as draft:
        with closing(SqliteDatabase(draft)) as backup:
            migrate(backup)
            with service.database.snapshot() as source, backup.write(ADMINISTRATION) as target:
                copying.copy(source, target)
                needed = keys.needed_masters(target)
            backup.detach()
        with service.database.write(ADMINISTRATION) as session:
            for key_id in needed:
                keys.record_backup(session, key_id, str(path.resolve()), service.clock())


def restore(location: Location, clock: Clock, path: Path, revoked: Sequence[Revocation]) -> int:
    """Fill an empty store from a backup, all or nothing. Returns how many revocations applied."""
    with _opened_backup(path) as backup, _destination(location, clock) as service:
        migrate(service.database)
        with _filled(service, backup) as session:
            applied = _catch_up(service, session, revoked)
        service.database.scrub()
    return applied


def move(sqlite_file: Path, service: Service) -> Path:
    """Copy a stopped SQLite store into `service`'s empty one. Returns the old file's new name."""
    migrate(service.database)
    with closing(SqliteDatabase(sqlite_file)) as source:
        source.detach()
        migrate(source)
        with _filled(service, source):
            pass
    # A server started on the old folder by mistake must not serve stale users.
    return sqlite_file.rename(sqlite_file.with_name(sqlite_file.name + ".moved"))


def export_revocations(service: Service) -> bytes:
    with service.database.read() as session:
        return msgspec.json.encode(revocations.every(session))


def parse_revocations(exported: bytes) -> list[Revocation]:
    try:
        return msgspec.json.decode(exported, type=list[Revocation])
    except msgspec.DecodeError:
        raise InfocapError(
            "invalid_revocations", "That file is not the output of `authsvc revocations export`."
        ) from None


def apply_revocations(service: Service, revoked: Sequence[Revocation]) -> int:
    with service.database.write(ADMINISTRATION) as session:
        applied = _catch_up(service, session, revoked)
    service.database.scrub()
    return applied


def _catch_up(service: Service, session: Session, revoked: Sequence[Revocation]) -> int:
    """Since the backup, its challenges may have been used and its signing key withdrawn."""
    challenges.void_all(session)
    signing_keys.start_afresh(service, session)
    known = set(revocations.every(session))
    return sum(revocations.revoke(session, *entry) for entry in revoked if entry not in known)


@contextmanager
def _filled(service: Service, source: Database) -> Iterator[Session]:
    """The open transaction in which the service's store has become a copy of `source`."""
    with source.snapshot() as rows, service.database.write(ADMINISTRATION) as target:
        if not copying.is_empty(target):
            raise InfocapError(
                "store_not_empty", "The target already holds a store. Use a new folder or database."
            )
        for key_id in keys.needed_masters(rows):
            service.ring.require(key_id)
        copying.copy(rows, target)
        yield target


@contextmanager
def _destination(location: Location, clock: Clock) -> Iterator[Service]:
    """A new SQLite file takes its place only when whole: an empty one would pass for the store."""
    file = location.sqlite_file
    if location.database_url or file.exists():
        service = attach(location, clock)
        with closing(service.database):
            yield service
        return
    location.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    with drafting(file) as draft:
        with closing(SqliteDatabase(draft)) as database:
            yield Service(database, location.ring(), clock)
            database.detach()
        file.touch(mode=0o600, exist_ok=False)  # never over a store that was made meanwhile
        # SQLite would play the log of a store that was deleted from here into this one.
        Path(f"{file}-wal").unlink(missing_ok=True)


@contextmanager
def _opened_backup(path: Path) -> Iterator[Database]:
    """A copy at the current schema. The backup itself is only read."""
    with tempfile.TemporaryDirectory(prefix="authsvc-") as folder:
        scratch = shutil.copyfile(path, Path(folder) / "backup.db")
        with closing(SqliteDatabase(scratch)) as backup:
            if not _is_whole(backup):
                raise InfocapError(
                    "invalid_backup", f"{path} is not a whole file from `authsvc backup`."
                )
            migrate(backup)
            yield backup


def _is_whole(backup: Database) -> bool:
    with suppress(InfocapError), backup.read() as session:
        tables = {name for (name,) in session.rows("SELECT name FROM sqlite_master")}
        is_sound = session.rows("PRAGMA quick_check") == [("ok",)]
        return (
            is_sound
            and {"migrations", "master_keys"} <= tables
            and bool(keys.active_master(session))
        )
    return False
