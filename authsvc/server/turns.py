"""One device's calls take turns, so that its token cannot fill a lane however many it sends."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from infocap_core import InfocapError

# A device that loses a reply sends again, but never this often at once.
MAX_IN_FLIGHT = 8


@dataclass(slots=True)
class _Line:
    in_flight: int = 0
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)


class Turns:
    """Used only on the event loop."""

    def __init__(self) -> None:
        self._lines: dict[str, _Line] = defaultdict(_Line)

    @contextmanager
    def joined(self, token: str) -> Iterator[Callable[[], Awaitable[None]]]:
        """Gives a call that waits for the token's turn, and holds it until the end.

        A request with no token waits for nobody.
        """
        line, has_turn = self._lines[token] if token else _Line(), False
        if line.in_flight >= MAX_IN_FLIGHT:
            raise InfocapError("busy", "This challenge has too many calls under way.")

        async def take_turn() -> None:
            nonlocal has_turn
            has_turn = has_turn or await line.turn.acquire()

        line.in_flight += 1
        try:
            yield take_turn
        finally:
            line.in_flight -= 1
            if has_turn:
                line.turn.release()
            if not line.in_flight:
                self._lines.pop(token, None)
