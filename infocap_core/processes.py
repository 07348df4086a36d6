"""Child processes that do not outlive their parent."""

import multiprocessing
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import wait


def when_parent_ends(action: Callable[[], object]) -> None:
    """A parent that did not use `multiprocessing` must hold our standard input, and never write."""
    parent = multiprocessing.parent_process()

    def watch() -> None:
        wait([parent.sentinel if parent else sys.stdin.fileno()])
        action()

    threading.Thread(target=watch, daemon=True).start()
