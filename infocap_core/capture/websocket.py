"""Frames from the LeapJS WebSocket of Leap Motion's service, or of Ultraleap's bridge."""

import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import msgspec

from infocap_core.capture.sensor import SILENCE_S, Frame, silence
from infocap_core.errors import InfocapError
from infocap_core.extras import needs_extra
from infocap_core.formats.hands import HandFollower, Sighting
from infocap_core.formats.leapjs import LeapFrame

if TYPE_CHECKING:
    from websockets.sync.client import ClientConnection

DEFAULT_URL = "ws://127.0.0.1:6437/v6.json"

# The service sends frames only to the client with the focus, and to those that ask to do without.
_REQUESTS = ('{"background": true}', '{"focused": true}')
_DECODER = msgspec.json.Decoder(LeapFrame)


@dataclass(frozen=True, slots=True)
class WebSocketSensor:
    url: str = DEFAULT_URL

    def frames(self) -> Generator[Frame, None, None]:
        with needs_extra("leap"):
            from websockets.exceptions import ConnectionClosed, WebSocketException
            from websockets.sync.client import connect
        try:
            # A gesture is a secret, so it never goes through a proxy that the environment names.
            with connect(
                self.url, proxy=None, open_timeout=SILENCE_S, close_timeout=1, max_queue=None
            ) as service:
                for request in _REQUESTS:
                    service.send(request)
                while True:
                    yield _next_frame(service)
        except ConnectionClosed:
            raise InfocapError(
                "sensor_unavailable", f"The Leap service at {self.url} closed the connection."
            ) from None
        except (OSError, ValueError, WebSocketException) as error:
            raise InfocapError(
                "sensor_unavailable",
                f"Cannot reach a Leap service at {self.url}: {error}. Start it and allow web "
                "apps in its settings. From Gemini on, use Ultraleap's WebSocket bridge or LeapC.",
            ) from None


def _next_frame(service: "ClientConnection") -> Frame:
    """Skips the greeting and device events, which have no time."""
    deadline = time.monotonic() + SILENCE_S
    while True:
        try:
            message = _DECODER.decode(service.recv(deadline - time.monotonic()))
        except TimeoutError:
            raise silence() from None
        except msgspec.DecodeError as error:
            raise InfocapError(
                "invalid_frame", f"The service sent something other than a LeapJS frame: {error}."
            ) from None
        seen = _HandsOfOneFrame()
        message.show_to(seen)
        if message.timestamp is not None:
            return Frame(message.timestamp / 1000, seen.hands)


class _HandsOfOneFrame(HandFollower):
    """Holds a frame's hands back, until it is known whether they belong to the gesture."""

    hands: Sequence[Sighting] = ()

    def add(self, t_ms: float, sightings: Sequence[Sighting]) -> None:
        self.hands = sightings
