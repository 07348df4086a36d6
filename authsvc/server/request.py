"""A request as a route sees it, with what is learned of it for the log."""

import io
from typing import Any

import werkzeug

from authsvc.server import logs


class Request(werkzeug.Request):
    """`caller` is the app's name, once known. `reader` is the origin that may read the reply."""

    caller = ""
    reader: str | None = None

    def __init__(self, scope: dict[str, Any]) -> None:
        environ = {
            "REQUEST_METHOD": scope["method"],
            "PATH_INFO": scope["path"].encode().decode("latin-1"),
            "QUERY_STRING": scope["query_string"].decode("latin-1"),
            "wsgi.url_scheme": scope["scheme"],
            "wsgi.input": io.BytesIO(),
            "wsgi.input_terminated": True,
        }
        for name, value in scope["headers"]:
            # With an underscore, a header that no proxy has checked could pass for one that it has.
            if b"_" not in name:
                key = name.decode("latin-1").upper().replace("-", "_")
                is_plain = key in ("CONTENT_TYPE", "CONTENT_LENGTH")
                environ[key if is_plain else "HTTP_" + key] = value.decode("latin-1")
        super().__init__(environ, populate_request=False)
        self.id = logs.new_request_id()
        self.raw_path: bytes = scope["raw_path"]

    @property
    def bearer_token(self) -> str:
        scheme, _, token = self.headers.get("Authorization", "").partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""

    @property
    def is_from_another_origin(self) -> bool:
        # Browsers send this only over HTTPS or loopback. It holds whatever a proxy does to Host.
        if site := self.headers.get("Sec-Fetch-Site"):
            return site != "same-origin"
        origin = self.headers.get("Origin")
        return origin is not None and origin.partition("://")[2] != self.headers.get("Host")
