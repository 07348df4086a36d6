"""Work that is repeated in the background, beside logins or jobs."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_log = logging.getLogger("authsvc")


@contextmanager
def sweeping(sweep: Callable[[], None], every_s: float) -> Iterator[None]:
    stopped = threading.Event()

    def sweep_until_stopped() -> None:
        while not stopped.is_set():
            try:
                sweep()
            except Exception:
                _log.exception("The sweep failed, and will be tried again.")
            stopped.wait(every_s)

    # A daemon, so that a program which never closes its kiosk can still exit.
    sweeper = threading.Thread(target=sweep_until_stopped, daemon=True)
    sweeper.start()
    try:
        yield
    finally:
        stopped.set()
        sweeper.join()
