"""Receiving a body on the event loop, within a size, a time and a share of memory."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from infocap_core import InfocapError

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]

# An ordinary login or enrolment is smaller. More is held only for a caller with a credential.
SMALL_BYTES = 256 * 2**10

# A body gets this long, and a second more for each `_SLOWEST_BYTES_PER_S` that has arrived.
GRACE_S = 10
_SLOWEST_BYTES_PER_S = 32 * 2**10
_LONGEST_S = 120
_DISCARD_S = 2
_DISCARD_PAUSE_S = 0.2


@dataclass(slots=True)
class Allowance:
    """The bytes of large bodies that may still be taken in. Used only on the event loop."""

    free: int


class Body:
    def __init__(self, receive: Receive) -> None:
        self._receive = receive
        self._finished = False

    async def pour(
        self,
        declared: int,
        limit: int,
        longest_s: float,
        take: Callable[[bytes, int], Awaitable[None]],
    ) -> None:
        """Passes each chunk to `take`, with the body's size so far, and holds none."""
        if declared > limit:
            raise _too_large(limit)
        size, started = 0, asyncio.get_running_loop().time()
        try:
            async with asyncio.timeout(GRACE_S) as deadline:
                async for chunk in self._chunks():
                    size += len(chunk)
                    if size > limit:
                        raise _too_large(limit)
                    await take(chunk, size)
                    if not self._finished:
                        earned_s = GRACE_S + size / _SLOWEST_BYTES_PER_S
                        deadline.reschedule(started + min(earned_s, longest_s))
        except TimeoutError:
            self._finished = True
            raise InfocapError("body_timeout", "The body did not arrive in time.") from None

    async def discard_rest(self) -> None:
        """Closing on a client that is still sending would reset it before it read the refusal."""
        if self._finished:
            return
        loop = asyncio.get_running_loop()
        end = loop.time() + _DISCARD_S
        with suppress(TimeoutError, InfocapError):
            async with asyncio.timeout(_DISCARD_PAUSE_S) as deadline:
                async for _ in self._chunks():
                    deadline.reschedule(min(end, loop.time() + _DISCARD_PAUSE_S))

    async def _chunks(self) -> AsyncIterator[bytes]:
        while not self._finished:
            message = await self._receive()
            self._finished = not message.get("more_body", False)
            if message["type"] == "http.disconnect":
                raise InfocapError(
                    "incomplete_body", "The connection closed before the body ended."
                )
            yield message["body"]


class Upload(Body):
    """A body that is held in memory."""

    def __init__(self, receive: Receive, allowance: Allowance) -> None:
        super().__init__(receive)
        self._allowance = allowance
        self._held = 0

    async def read(self, declared: int, limit: int, admit: Callable[[], Awaitable[None]]) -> bytes:
        """The whole body. `admit` is awaited once it proves large, and may refuse it."""
        chunks = []

        async def keep(chunk: bytes, size: int) -> None:
            if size > SMALL_BYTES:
                if not self._held:
                    await admit()
                self._hold(size)
            chunks.append(chunk)

        await self.pour(declared, limit, _LONGEST_S, keep)
        return b"".join(chunks)

    def close(self) -> None:
        """Give back the allowance."""
        self._allowance.free += self._held
        self._held = 0

    def _hold(self, size: int) -> None:
        if size - self._held > self._allowance.free:
            raise InfocapError("busy", "Too many large requests are under way. Try again shortly.")
        self._allowance.free -= size - self._held
        self._held = size


def _too_large(limit: int) -> InfocapError:
    return InfocapError("body_too_large", f"This call takes a body of at most {limit:,} bytes.")
