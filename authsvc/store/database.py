"""What the statements need from a database. Parameters are written `:name` for both."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Any, Protocol

from infocap_core import InfocapError

Row = tuple[Any, ...]

# The lock that migrations and changes of keys take.
ADMINISTRATION = "administration"


class Session(Protocol):
    def rows(self, sql: str, /, **parameters: object) -> list[Row]: ...

    def run(self, sql: str, /, **parameters: object) -> int:
        """Execute a statement, and return how many rows it changed."""

    def stream(self, sql: str, /) -> Iterator[Row]:
        """Rows one at a time, for results that may not fit in memory."""


class Database(Protocol):
    # How many logins one process does well to run at once.
    concurrency: int
    # The option that keeps a table's rows in its primary key, a page fewer to read and to write.
    clustered: str

    def read(self) -> AbstractContextManager[Session]:
        """No transaction: each statement sees what is committed when it starts."""

    def write(self, lock: str, *, flush: bool = True) -> AbstractContextManager[Session]:
        """A transaction. Those that name the same `lock` run one after another.

        Without `flush`, a power cut can lose it until the next flushed one commits.
        """

    def snapshot(self) -> AbstractContextManager[Session]:
        """A view of one instant, which holds up no writer."""

    def scrub(self) -> None:
        """Remove deleted rows from the files, where the database can."""

    def close(self) -> None: ...


def check_writable(database: Database) -> None:
    """Write about as much as a login does, since a full disk or a standby can still be read."""
    with database.write("probe", flush=False) as session:
        session.run("INSERT INTO probes VALUES (:filler)", filler=bytes(64 * 2**10))
        session.run("DELETE FROM probes")


def unavailable() -> InfocapError:
    return InfocapError("database_unavailable", "The database cannot be used just now.")
