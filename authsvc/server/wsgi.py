"""Calling a WSGI app with a request that has already arrived in full."""

import io
import sys
from dataclasses import dataclass
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: list[tuple[str, str]]
    body: bytes


def environ_of(scope: dict[str, Any]) -> WSGIEnvironment:
    """The WSGI form of an ASGI scope, without its body."""
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": "HTTP/" + scope["http_version"],
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input_terminated": True,
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
    for name, value in scope["headers"]:
        # The framing is spent, and nothing here depends on the name that a client used for us.
        # With an underscore, a header that no proxy has checked could pass for one that it has.
        if name not in (b"transfer-encoding", b"host") and b"_" not in name:
            key = name.decode("latin-1").upper().replace("-", "_")
            environ[key if key.startswith("CONTENT_") else "HTTP_" + key] = value.decode("latin-1")
    return environ


def call(app: WSGIApplication, environ: WSGIEnvironment, body: bytes) -> Reply:
    started: list[Any] = []
    environ |= {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}

    def start_response(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
        started[:] = int(status[:3]), headers

    content = b"".join(app(environ, start_response))
    return Reply(started[0], started[1], content)
