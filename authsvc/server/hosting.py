"""An ASGI app under granian, as the login service and the lab both run it."""

import os
import signal
import socket
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.server import MPServer

from authsvc.server import logs
from authsvc.server.uploads import GRACE_S, Message, Receive
from infocap_core import InfocapError
from infocap_core.processes import when_parent_ends

Send = Callable[[Message], Awaitable[None]]
AsgiApp = Callable[[dict[str, Any], Receive, Send], Awaitable[None]]

_SHUTDOWN_S = 20
_REQUESTS_PER_WORKER = 2048
_MAX_HEADER_BYTES = 64 * 2**10


def prepare(host: str, port: int, workers: int) -> MPServer:
    """Also sets up this process's log."""
    _check_port_is_free(host, port)
    return MPServer(
        "authsvc",
        address=host,
        port=port,
        workers=workers,
        interface=Interfaces.ASGINL,
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(GRACE_S * 1000, max_buffer_size=_MAX_HEADER_BYTES),
        websockets=False,
        backpressure=_REQUESTS_PER_WORKER,
        respawn_failed_workers=True,
        workers_kill_timeout=_SHUTDOWN_S,
        log_dictconfig=logs.CONFIG,
    )


def serve(server: MPServer, load: Callable[[], AsgiApp]) -> None:
    """Until SIGTERM or SIGINT, then finish the requests under way. Each worker calls `load`."""
    server.serve(target_loader=partial(_load_worker, load), wrap_loader=False)


def _load_worker(load: Callable[[], AsgiApp]) -> AsgiApp:
    # granian's workers would outlive a killed parent, and go on serving its port.
    when_parent_ends(partial(os.kill, os.getpid(), signal.SIGTERM))
    return load()


def _check_port_is_free(host: str, port: int) -> None:
    """granian binds with SO_REUSEPORT, so a second server would silently share the requests."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        # Bound and never listening: a client waiting for the port must not take this for us.
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
    except OSError as error:
        raise InfocapError(
            "cannot_listen", f"Cannot listen on {host} port {port}: {error.strerror}."
        ) from None
