import http.client
import itertools
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.authsvc.support.deployment import wait_until
from tests.authsvc.support.people import STRANGER, attempt


@pytest.mark.parametrize("crashes", [2, pytest.param(20, marks=pytest.mark.thorough)])
def test_kill_9_under_load_loses_no_enrolment_and_no_counted_failure(own, crashes):
    numbers, rng = itertools.count(), random.Random(0)
    enrolled, failures = [], Counter()

    def enrol_and_guess_until_killed(app):
        with suppress(ConnectionError, http.client.HTTPException):
            while True:
                app.enrol(user := f"user-{next(numbers)}")
                enrolled.append(user)
                for _ in range(4):
                    assert app.verify(user, STRANGER.draw())["accepted"] is False
                    failures[user] += 1

    server = own.start(workers=2)
    app = own.new_app(server)
    for _ in range(crashes):
        with ThreadPoolExecutor(4) as threads:
            load = [threads.submit(enrol_and_guess_until_killed, app.at(server)) for _ in range(4)]
            try:
                counted = failures.total()
                wait_until(lambda before=counted: failures.total() > before)
                time.sleep(rng.uniform(0, 0.1))
            finally:
                server.kill()
        for client in load:
            client.result()
        server = own.start(workers=2)

    own.clock.advance(60)  # tries that were never decided have lapsed
    app = app.at(server)
    for user in enrolled:
        # One more may have been committed, and its reply lost.
        assert app.status(user)["failures"] - failures[user] in (0, 1)
        assert app.verify(user, attempt())["accepted"]
