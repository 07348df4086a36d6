"""What support waits for in a large app, and whether logins notice.

`python -m benchmarks.support [USERS]`. There are ten events for each user, over 90 days.
"""

import random
import statistics
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from itertools import cycle, takewhile

from authsvc.accounts.service import as_datetime
from authsvc.cli.serve import DEFAULT_WORKERS
from authsvc.store import audit, counters, users
from authsvc.store.database import ADMINISTRATION
from authsvc.vault.tokens import new_id
from benchmarks.measuring import heading, row
from benchmarks.service import crowds, load, people, servers, stores

DAYS, EVENTS_A_USER, REPEATS = 90, 10, 9
LOGINS_A_SECOND = 100
EVENTS: dict[audit.Event, float] = {"accepted": 90, "rejected": 9, "refused": 1, "locked": 0.001}


def fill(store: stores.Store, count: int) -> None:
    """These users never log in, so their gestures have no template."""
    chance, app_id, ids = random.Random(0), store.caller.app.id, [new_id() for _ in range(count)]
    with store.caller.service.database.write(ADMINISTRATION) as session:
        master = store.caller.service.active_master(session)
        for number, user_id in enumerate(ids):
            user = users.add(session, user_id, app_id, f"person{number}@example.com")
            session.run(
                "INSERT INTO gestures VALUES (:user, 'default', :user, :master, 'touch', 2, 0, 0)",
                user=user.id,
                master=master,
            )
        total, now = EVENTS_A_USER * count, time.time()
        details = {
            "gesture": "default",
            "score": 3.25,
            "request_id": new_id(),
            "api_key_id": new_id(),
        }
        for number, event in enumerate(
            chance.choices(list(EVENTS), list(EVENTS.values()), k=total)
        ):
            at = now - DAYS * counters.DAY_S * (1 - number / total)
            audit.add(session, app_id, at, event, chance.choice(ids), **details)
            if number % 50 == 0:  # enough to fill every shard of every day
                counters.add(session, app_id, at, logins=True)
    store.caller.service.database.scrub()
    store.settle()


def reports(count: int) -> dict[str, str]:
    one = f"person{count // 2}@example.com"
    start, middle = (as_datetime(time.time() - n * counters.DAY_S).date() for n in (DAYS, DAYS / 2))
    return {
        "First page of users, with the count": "/v1/users",
        "A later page of 1,000": f"/v1/users?after={one}&limit=1000",
        "Search that finds one": f"/v1/users?search={one}",
        "Search that finds all": "/v1/users?search=example",
        "A user's events": f"/v1/audit?user={one}",
        "A rare event": "/v1/audit?event=locked",
        "Rejections before a day": f"/v1/audit?event=rejected&until={middle}T00:00:00Z",
        "Export": f"/v1/users/{one}/export",
        "Statistics of 90 days": f"/v1/statistics?since={start}",
    }


def fetch_ms(port: int, api_key: str, path: str) -> float:
    started = time.perf_counter()
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers={"Authorization": f"Bearer {api_key}"})
        reply = connection.getresponse()
        body = reply.read()
    assert reply.status == 200, body
    return 1000 * (time.perf_counter() - started)


def measure(database: str, crowd: list[people.Person], count: int) -> dict[str, float]:
    with stores.empty(database) as store:
        fill(store, count)
        rounds, paths = crowds.few(store, crowd, "newcomer"), reports(count)
        with servers.authsvc(store.location, DEFAULT_WORKERS) as server:
            fetch, done = partial(fetch_ms, server.port, store.api_key), threading.Event()

            def logins(when: str) -> dict[str, float]:
                run = load.send(server.port, next(rounds), LOGINS_A_SECOND)
                cuts = statistics.quantiles(run.latencies_ms, n=100)
                return {f"Login p50, {when}": cuts[49], f"Login p99, {when}": cuts[98]}

            def keep_asking() -> None:
                for path in takewhile(lambda _: not done.is_set(), cycle(paths.values())):
                    fetch(path)

            load.send(server.port, next(rounds))
            times = {
                name: statistics.median(map(fetch, [path] * REPEATS))
                for name, path in paths.items()
            }
            times |= logins("alone")
            with ThreadPoolExecutor(1) as thread:
                asking = thread.submit(keep_asking)
                try:
                    times |= logins("beside ceaseless reports")
                finally:
                    done.set()
                asking.result()
    return times


def main(count: int = 100_000) -> None:
    crowd = people.gather()
    columns = [measure(database, crowd, count) for database in stores.DATABASES]
    heading(f"{count:,} users", *(f"{database}, ms" for database in stores.DATABASES))
    for name in columns[0]:
        row(name, *(column[name] for column in columns))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
