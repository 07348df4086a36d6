"""Where a store and its keys are, and connecting to them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from authsvc.accounts.service import Clock, Service
from authsvc.store.database import Database
from authsvc.store.sqlite import SqliteDatabase
from authsvc.vault.ring import RING_VARIABLE, KeyRing
from infocap_core import DecisionModel, InfocapError
from infocap_core.extras import needs_extra


@dataclass(frozen=True, slots=True)
class Location:
    """With a `database_url` the store is on PostgreSQL, and `data_dir` holds only the key file."""

    data_dir: Path
    database_url: str | None = field(default=None, repr=False)
    key_file: Path | None = None

    @property
    def sqlite_file(self) -> Path:
        return self.data_dir / "authsvc.db"

    @property
    def is_vacant(self) -> bool:
        return self.database_url is None and not self.sqlite_file.exists()

    def describe_new_store(self) -> str:
        return (
            f"Made a new store in {self.data_dir.resolve()}. "
            "If you meant one that exists, name it with --data."
        )

    def ring(self) -> KeyRing:
        path = self.key_file or self.data_dir / "master.keys"
        return KeyRing(path, os.environ.get(RING_VARIABLE) or None)

    def require_store(self) -> None:
        """Keeps a mistyped folder from becoming a new, empty store."""
        if self.is_vacant:
            raise InfocapError(
                "no_store", f"There is no store in {self.data_dir}. Name yours with --data."
            )


def attach(location: Location, clock: Clock, model_file: Path | None = None) -> Service:
    """The service on a store as it is: nothing is migrated, checked or generated."""
    model = None if model_file is None else DecisionModel.load(model_file)
    return Service(_connect(location), location.ring(), clock, model)


def _connect(location: Location) -> Database:
    if location.database_url is None:
        with naming_the_cause():
            location.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            return SqliteDatabase(location.sqlite_file)
    with needs_extra("postgres"):
        from authsvc.store.postgres import PostgresDatabase
    return PostgresDatabase(location.database_url)


@contextmanager
def naming_the_cause() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InfocapError(
            "cannot_open_store",
            f"Cannot write {error.filename}: {error.strerror}. The store needs a writable folder.",
        ) from None
