"""Threads and memory set aside for one kind of request, so that no kind starves another."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from authsvc.server.uploads import Allowance
from infocap_core import InfocapError

Result = TypeVar("Result")


class Lane:
    def __init__(self, threads: int, patience_s: float, large_bodies_mib: int = 0) -> None:
        self.allowance = Allowance(large_bodies_mib * 2**20)
        self._patience_s = patience_s
        self._threads = ThreadPoolExecutor(threads)
        # One at a time: decoded, a large body takes several times its size.
        self._thread_for_large = ThreadPoolExecutor(1)

    async def run(self, work: Callable[[], Result], large: bool) -> Result:
        """Work that has queued past the lane's patience is refused, not begun."""
        deadline = time.monotonic() + self._patience_s

        def unless_stale() -> Result:
            if time.monotonic() > deadline:
                raise InfocapError("busy", "The service is overloaded. Try again shortly.")
            return work()

        threads = self._thread_for_large if large else self._threads
        return await asyncio.wrap_future(threads.submit(unless_stale))
