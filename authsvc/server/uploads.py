"""Receiving a body on the event loop, within a size, a time and a share of memory."""

import asyncio
import io
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any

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
    """`declared` is its Content-Length or 0, and `size` is how much of it has been read."""

    def __init__(self, receive: Receive, declared: int) -> None:
        self.declared, self.size, self.limit = declared, 0, 0
        self._receive = receive
        self._finished = False

    def limit_to(self, limit: int) -> None:
        self.limit = limit
        if self.declared > limit:
            raise _too_large(limit)

    async def copy_to(
        self, file: IO[bytes], longest_s: float, check: Callable[[], Awaitable[None]] | None = None
    ) -> None:
        """Leaves the file at its start. `check` is awaited before each write, and may refuse."""
        started = asyncio.get_running_loop().time()
        try:
            async with asyncio.timeout(GRACE_S) as deadline:
                async for chunk in self._chunks():
                    self.size += len(chunk)
                    if self.size > self.limit:
                        raise _too_large(self.limit)
                    if check:
                        await check()
                    file.write(chunk)
                    if not self._finished:
                        earned_s = GRACE_S + self.size / _SLOWEST_BYTES_PER_S
                        deadline.reschedule(started + min(earned_s, longest_s))
        except TimeoutError:
            self._finished = True
            raise InfocapError("body_timeout", "The body did not arrive in time.") from None
        file.seek(0)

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


@asynccontextmanager
async def in_memory(
    body: Body,
    allowance: Allowance | None = None,
    admit: Callable[[], Awaitable[None]] | None = None,
) -> AsyncIterator[IO[bytes]]:
    """A body that proves large must pass `admit`, and then takes its bytes from `allowance`."""
    held = 0

    async def hold_if_large() -> None:
        nonlocal held
        if allowance and admit and body.size > SMALL_BYTES:
            if not held:
                await admit()
            if body.size - held > allowance.free:
                raise InfocapError("busy", "Too many large requests are under way. Try again soon.")
            allowance.free, held = allowance.free - (body.size - held), body.size

    try:
        with io.BytesIO() as content:
            await body.copy_to(content, _LONGEST_S, hold_if_large)
            yield content
    finally:
        if allowance:
            allowance.free += held


def _too_large(limit: int) -> InfocapError:
    return InfocapError("body_too_large", f"This call takes a body of at most {limit:,} bytes.")
