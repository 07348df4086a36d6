"""Sending logins, at little cost to the machine that also serves them."""

import re
import socket
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

CONNECTIONS = 8


@dataclass(frozen=True, slots=True)
class Run:
    seconds: float
    accepted: int
    latencies_ms: list[float]


class Connection(socket.socket):
    def __init__(self, port: int) -> None:
        super().__init__()
        self._port = port

    def __enter__(self) -> "Connection":
        self.connect(("127.0.0.1", self._port))
        return self

    def exchange(self, request: bytes) -> bytes:
        self.sendall(request)
        reply = b""
        while not re.search(rb"}\s*$", reply):
            if not (more := self.recv(4096)):
                raise ConnectionResetError("The server closed the connection.")
            reply += more
        return reply


def login_request(api_key: str, user: str, body: bytes) -> bytes:
    return (
        f"POST /v1/users/{user}/verifications HTTP/1.1\r\nHost: benchmark\r\n"
        f"Authorization: Bearer {api_key}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    ).encode() + body


def send(port: int, requests: Sequence[bytes], per_s: float | None = None) -> Run:
    """As fast as they are answered, or at an even `per_s`.

    A paced request's latency runs from when it was due, so a stall counts against every request
    that it holds up.
    """
    queue, started = enumerate(requests), time.perf_counter()

    def send_some(_: int) -> list[tuple[float, bool]]:
        results = []
        with Connection(port) as connection:
            for number, request in queue:
                due = started + number / per_s if per_s else time.perf_counter()
                if (early_s := due - time.perf_counter()) > 0:
                    time.sleep(early_s)
                accepted = b'"accepted":true' in connection.exchange(request)
                results.append((1000 * (time.perf_counter() - due), accepted))
        return results

    with ThreadPoolExecutor(CONNECTIONS) as threads:
        results = [each for part in threads.map(send_some, range(CONNECTIONS)) for each in part]
    seconds = time.perf_counter() - started
    return Run(seconds, sum(accepted for _, accepted in results), [ms for ms, _ in results])
