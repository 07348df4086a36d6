"""An app's daily counts. They name nobody, so they outlast deletions and the audit trail."""

import random

from authsvc.store.database import Row, Session

DAY_S = 86_400
TOTALS = (
    "logins",
    "first_try",
    "within_three",
    "confirmed",
    "waits",
    "lockouts",
    "replays",
    "refused_enrolments",
)
STRENGTHS = tuple(f"strength_{score}" for score in range(5))
# PostgreSQL locks a row until the commit, so with one row a day all logins would queue for it.
_SHARDS = 32


def add(session: Session, app_id: str, now: float, **happened: bool) -> None:
    """Add one to each count that is true. Once in a transaction, or two could deadlock."""
    if names := [name for name, holds in happened.items() if holds]:
        session.run(
            f"INSERT INTO counters (app_id, day, shard, {', '.join(names)})"
            f" VALUES (:app, :day, :shard{', 1' * len(names)})"
            " ON CONFLICT (app_id, day, shard) DO UPDATE SET "
            + ", ".join(f"{name} = counters.{name} + 1" for name in names),
            app=app_id,
            day=int(now // DAY_S),
            shard=random.randrange(_SHARDS),
        )


def by_day(session: Session, app_id: str, first: int, last: int) -> dict[int, Row]:
    """The totals and then the strengths, for each day since the epoch that has any."""
    sums = ", ".join(f"sum({name})" for name in (*TOTALS, *STRENGTHS))
    rows = session.rows(
        f"SELECT day, {sums} FROM counters"
        " WHERE app_id = :app AND day BETWEEN :first AND :last GROUP BY day",
        app=app_id,
        first=first,
        last=last,
    )
    return {row[0]: row[1:] for row in rows}
