"""A stand-in for the Leap service's WebSocket, on a free loopback port, and frames for it to play.

Use it so:

    with LeapSocket(frames_of(hovering(Writer(4, "leap").draw()))) as sensor:
        ...  # connect to sensor.url; sensor.play(frames) queues more
"""

import json
import random
import threading
import time
from collections import deque
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from benchmarks.measuring import DATA

RECORDINGS = DATA / "leap"

GREETING = {"serviceVersion": "2.3.1+33747", "version": 6}
DEVICE_EVENT = {"event": {"type": "deviceEvent", "state": {"attached": True, "streaming": True}}}
HANG_UP = object()
_IDLE_FRAME_US = 10_000


class LeapSocket:
    """Like Ultraleap's bridge, it greets each client and sends it every frame, focused or not.

    A play is a list of frames, moved onto the sensor's rising clock. Strings in it are sent as they
    are, and `HANG_UP` drops the connection. Each new client gets the next of `plays`. Between plays
    the sensor sends frames with no hand, unless `idle` is false. `speed` is how many times faster
    than life it runs.
    """

    def __init__(self, *plays, speed=20.0, idle=True):
        self.requests = []  # every message that a client has sent
        self._plays, self._speed, self._idle = deque(plays), speed, idle
        self._closing = threading.Event()
        self._clients = {}  # each one's thread, and the plays that it has yet to get

    def play(self, frames):
        """To every client that is connected."""
        for plays in self._clients.values():
            plays.append(frames)

    def __enter__(self):
        self._server = serve(self._serve, "127.0.0.1", 0, compression=None, close_timeout=1)
        self.port = self._server.socket.getsockname()[1]
        self.url = f"ws://127.0.0.1:{self.port}/v6.json"
        self._listener = threading.Thread(target=self._server.serve_forever)
        self._listener.start()
        return self

    def __exit__(self, *exception):
        self._closing.set()
        self._server.shutdown()
        for thread in (self._listener, *self._clients):
            thread.join()

    def _serve(self, client):
        plays = self._clients[threading.current_thread()] = deque()
        with suppress(ConnectionClosed):
            if client.request.path != "/v6.json":
                client.close(1001)  # how the service turns down a version
                return
            client.send(json.dumps(GREETING))
            client.send(json.dumps(DEVICE_EVENT))
            if self._plays:
                plays.append(self._plays.popleft())
            self._stream(client, plays)
        with suppress(ConnectionClosed, TimeoutError):
            while True:
                self.requests.append(json.loads(client.recv(0)))

    def _stream(self, client, plays):
        clock_us = 5_000_000_000
        while not self._closing.is_set():
            with suppress(TimeoutError):
                self.requests.append(json.loads(client.recv(_IDLE_FRAME_US / 1e6 / self._speed)))
            if plays:
                clock_us = self._send_play(client, plays.popleft(), clock_us)
            elif self._idle:
                clock_us += _IDLE_FRAME_US
                client.send(json.dumps(empty_frame(clock_us)))

    def _send_play(self, client, frames, clock_us):
        began_s, began_us, shift_us = time.monotonic(), clock_us, None
        for frame in frames:
            if frame is HANG_UP or self._closing.is_set():
                client.close(1001)
                break
            if isinstance(frame, dict) and "timestamp" in frame:
                if shift_us is None:
                    shift_us = began_us + _IDLE_FRAME_US - frame["timestamp"]
                clock_us = frame["timestamp"] + shift_us
                frame = frame | {"timestamp": clock_us}
                due_s = began_s + (clock_us - began_us) / 1e6 / self._speed
                self._closing.wait(due_s - time.monotonic())
            client.send(frame if isinstance(frame, str) else json.dumps(frame))
        return clock_us


def recorded_frames(name):
    """The frames of one of the real `ws_*` recordings."""
    text = (RECORDINGS / name).read_text()
    if name.endswith(".ldj"):
        return [json.loads(line) for line in text.splitlines()[1:]]
    return json.loads(text)["data"]


def empty_frame(timestamp_us):
    return {"id": timestamp_us, "timestamp": timestamp_us, "hands": [], "pointables": []}


def frames_of(trace, hand_id=7, side="right"):
    """A frame for each sample of a trace from `Writer(seed, "leap")`."""
    index, palm, wrist = (
        [list(point) for point in zip(track["x"], track["y"], track["z"], strict=True)]
        for track in trace["tracks"]
    )
    finger = {"id": 10 * hand_id + 1, "handId": hand_id, "type": 1}
    return [
        empty_frame(round(t_ms * 1000))
        | {
            "hands": [{"id": hand_id, "type": side, "palmPosition": palm[i], "wrist": wrist[i]}],
            "pointables": [finger | {"btipPosition": index[i], "tipPosition": index[i]}],
        }
        for i, t_ms in enumerate(trace["tracks"][0]["t"])
    ]


def hovering(trace, before_s=1.0, after_s=1.5):
    """The trace with its hand held still, but for a tremor, before and after it."""
    tremor = random.Random(0)
    times = trace["tracks"][0]["t"]
    step_ms = times[1] - times[0]
    before, after = (round(1000 * seconds / step_ms) for seconds in (before_s, after_s))

    def held(value, frames):
        return [round(value + tremor.gauss(0, 0.3), 2) for _ in range(frames)]

    clock = [round(step_ms * frame, 2) for frame in range(before + len(times) + after)]
    tracks = [
        {"name": track["name"], "t": clock}
        | {a: held(track[a][0], before) + track[a] + held(track[a][-1], after) for a in "xyz"}
        for track in trace["tracks"]
    ]
    return trace | {"tracks": tracks}
