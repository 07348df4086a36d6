"""The ASGI front of a worker, which keeps slow and large requests away from logins.

granian's WSGI mode reads a body on the thread that serves it, with no deadline, so a few stalled
uploads hold a whole worker. Here a request takes a thread only when all of it has arrived.
"""

import time
from contextlib import closing
from functools import partial
from typing import Any
from wsgiref.types import WSGIEnvironment

import flask
from werkzeug.exceptions import HTTPException

from authsvc.accounts.service import Service
from authsvc.api import access, metrics, problems
from authsvc.api.endpoint import PLAIN_BYTES, Endpoint
from authsvc.api.exchange import ENVIRON_KEY, Exchange
from authsvc.api.public import ENDPOINTS, health
from authsvc.server import logs, wsgi
from authsvc.server.hosting import Send
from authsvc.server.lanes import Lane
from authsvc.server.uploads import SMALL_BYTES, Receive, Upload
from infocap_core import InfocapError

_BY_NAME = {endpoint.handler.__name__: endpoint for endpoint in ENDPOINTS}


class Edge:
    def __init__(self, service: Service, app: flask.Flask) -> None:
        self._service = service
        self._app = app
        self._routes = self._app.url_map.bind("")
        self._logins = Lane(threads=service.database.concurrency, patience_s=5, large_bodies_mib=64)
        self._enrolments = Lane(threads=1, patience_s=30, large_bodies_mib=192)
        # An erasure can wait seconds for a backup to let go of SQLite's log.
        self._erasures = Lane(threads=1, patience_s=30, large_bodies_mib=0)

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        endpoint = self._endpoint(scope)
        exchange = Exchange(endpoint.handler.__name__ if endpoint else "unknown")
        upload = Upload(receive, self._lane(endpoint).allowance)
        try:
            with closing(upload):
                reply = await self._serve(scope, endpoint, upload, exchange)
        except InfocapError as refusal:
            reply = _refuse(refusal, exchange)
            # These refusals tell nothing of any app, and the page must be able to read them.
            if endpoint and endpoint.is_for_devices:
                exchange.origin = dict(scope["headers"]).get(b"origin", b"").decode("latin-1")
        await upload.discard_rest()
        _report(exchange, reply.status)
        headers = [
            (name.encode(), value.encode("latin-1"))
            for name, value in (*reply.headers, *exchange.headers())
        ]
        await send({"type": "http.response.start", "status": reply.status, "headers": headers})
        await send({"type": "http.response.body", "body": reply.body})

    async def _serve(
        self, scope: dict[str, Any], endpoint: Endpoint | None, upload: Upload, exchange: Exchange
    ) -> wsgi.Reply:
        # Once decoded, a user named "a%2Fgestures%2Fb" would be a call about user "a".
        if b"%2f" in scope["raw_path"].lower():
            raise InfocapError("invalid_name", "A name cannot hold a slash.")
        environ = wsgi.environ_of(scope)
        environ[ENVIRON_KEY] = exchange
        body = await upload.read(
            declared=int(environ.get("CONTENT_LENGTH", 0)),
            limit=endpoint.max_body_bytes if endpoint else PLAIN_BYTES,
            admit=partial(self._admit_large, endpoint, environ),
        )
        serve = partial(wsgi.call, self._app, environ, body)
        if endpoint and endpoint.handler is health:
            return serve()  # threads that wait for a database must not make the node look dead
        return await self._lane(endpoint).run(serve, large=len(body) > SMALL_BYTES)

    def _endpoint(self, scope: dict[str, Any]) -> Endpoint | None:
        try:
            name, _ = self._routes.match(scope["path"], scope["method"])
        except HTTPException:
            return None
        return _BY_NAME.get(name)

    def _lane(self, endpoint: Endpoint | None) -> Lane:
        if endpoint and endpoint.takes_samples:
            return self._enrolments
        return self._erasures if endpoint and endpoint.method == "DELETE" else self._logins

    async def _admit_large(self, endpoint: Endpoint | None, environ: WSGIEnvironment) -> None:
        assert endpoint is not None  # no other request may be this large
        token = access.bearer_token(environ.get("HTTP_AUTHORIZATION", ""))
        request_id = environ[ENVIRON_KEY].request_id
        identify = partial(access.identify, self._service, endpoint, token, request_id)
        await self._logins.run(identify, large=False)


def _refuse(refusal: InfocapError, exchange: Exchange) -> wsgi.Reply:
    exchange.code = refusal.code
    problem = problems.render(refusal)
    return wsgi.Reply(problem.status, list(problem.headers.items()), problem.body)


def _report(exchange: Exchange, status: int) -> None:
    seconds = time.perf_counter() - exchange.started
    metrics.count_request(exchange.app, exchange.call, exchange.code, seconds)
    logs.request(
        request_id=exchange.request_id,
        app=exchange.app,
        call=exchange.call,
        status=status,
        code=exchange.code,
        ms=round(seconds * 1000, 1),
    )
