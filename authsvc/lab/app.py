"""The ASGI app: guard, route, answer, and log the call's name, never its path."""

import asyncio
import logging
import time
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from werkzeug import Response
from werkzeug.datastructures import Headers
from werkzeug.exceptions import MethodNotAllowed, NotFound
from werkzeug.routing import Map, Rule
from werkzeug.sansio.request import Request

from authsvc.lab import guard
from authsvc.lab.calls import Calls, json_response
from authsvc.lab.intake import Intake
from authsvc.server import logs
from authsvc.server.hosting import Send
from authsvc.server.uploads import Body, Receive
from infocap_core import InfocapError

# Each but `submit` is a method of `Calls`.
ROUTES = [
    ("GET", "/", "front_page"),
    ("GET", "/healthz", "health"),
    ("GET", "/limits", "limits"),
    ("GET", "/static/<name>", "static"),
    ("POST", "/jobs", "submit"),
    ("GET", "/jobs/<token>", "job_page"),
    ("GET", "/jobs/<token>/status", "status"),
    ("GET", "/jobs/<token>/throughput.csv", "csv"),
    ("GET", "/jobs/<token>/by-<any(limb, marker, feature):part>.csv", "csv"),
    ("GET", "/jobs/<token>/throughput.json", "json"),
    ("GET", "/jobs/<token>/plots/<name>", "plot"),
    ("DELETE", "/jobs/<token>", "delete"),
]
# Any other code is a refusal of what was sent: 422.
STATUS_BY_CODE = {
    "incomplete_body": 400,
    "invalid_form": 400,
    "key_required": 401,
    "host_not_allowed": 403,
    "origin_not_allowed": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "body_timeout": 408,
    "not_finished": 409,
    "body_too_large": 413,
    "too_many_files": 413,
    "internal_error": 500,
    "queue_full": 503,
    "storage_full": 503,
}
_HEADERS_BY_STATUS = {
    401: {"WWW-Authenticate": 'Basic realm="Lab key, as the password"'},
    503: {"Retry-After": "60"},
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}

_log = logging.getLogger("authsvc")


class App:
    def __init__(self, calls: Calls, intake: Intake, key_digest: bytes | None) -> None:
        self._calls, self._intake, self._key_digest = calls, intake, key_digest
        rules = [Rule(path, methods=[method], endpoint=call) for method, path, call in ROUTES]
        self._routes = Map(rules, merge_slashes=False).bind("")

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        request, body, started = _request_of(scope), Body(receive), time.perf_counter()
        call, code = "unknown", "ok"
        try:
            if request.path != "/healthz":
                guard.admit(request, self._key_digest)
            call, arguments = self._routes.match(request.path, request.method)
            response = await self._answer(call, arguments, request, body)
        except Exception as error:
            refusal = _as_refusal(error)
            code, response = refusal.code, _problem(refusal)
            if isinstance(error, MethodNotAllowed):
                response.allow.update(error.valid_methods or ())
        await body.discard_rest()
        status, ms = response.status_code, round(1000 * (time.perf_counter() - started), 1)
        logs.request(call=call, status=status, code=code, ms=ms)
        response.headers.update(_HEADERS)
        headers = [(name.encode(), value.encode()) for name, value in response.headers]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": response.get_data()})

    async def _answer(self, call: str, arguments: Any, request: Request, body: Body) -> Response:
        if call != "submit":
            answer: Callable[..., Response] = getattr(self._calls, call)
            return await asyncio.to_thread(answer, **arguments)
        if request.query_string:
            raise InfocapError("invalid_form", "Give the options as fields, not in the address.")
        link = f"/jobs/{await self._intake.receive(request, body)}"
        response = json_response({"link": link}, 201)
        response.location = link
        return response


def _request_of(scope: dict[str, Any]) -> Request:
    headers = Headers([(n.decode("latin-1"), v.decode("latin-1")) for n, v in scope["headers"]])
    method, scheme, path, query = (scope[k] for k in ("method", "scheme", "path", "query_string"))
    return Request(method, scheme, None, "", path, query, headers, None)


def _as_refusal(error: Exception) -> InfocapError:
    if isinstance(error, InfocapError):
        return error
    if isinstance(error, MethodNotAllowed):
        return InfocapError("method_not_allowed", "This path does not take that method.")
    if isinstance(error, NotFound | FileNotFoundError):
        return InfocapError("not_found", "Nothing is here. A job may have expired or been deleted.")
    _log.error("fault", exc_info=error)
    return InfocapError("internal_error", "The lab failed. Its log says where.")


def _problem(refusal: InfocapError) -> Response:
    """An RFC 9457 problem document, as the login service gives."""
    status = HTTPStatus(STATUS_BY_CODE.get(refusal.code, 422))
    document = {"type": "about:blank", "title": status.phrase, "status": status}
    document |= {"code": refusal.code, "detail": str(refusal)}
    response = json_response(document, status, "application/problem+json")
    response.headers.update(_HEADERS_BY_STATUS.get(status, {}))
    return response
