"""The ASGI front of a worker, which keeps slow and large requests away from logins.

granian's WSGI mode reads a body on the thread that serves it, with no deadline, so a few stalled
uploads hold a whole worker. Here a request takes a thread only when all of it has arrived.
"""

import time
from contextlib import closing
from functools import partial
from typing import Any

import flask
from werkzeug.exceptions import HTTPException

from authsvc.accounts.service import Service
from authsvc.api import access, metrics, problems
from authsvc.api.endpoint import PLAIN, Endpoint
from authsvc.api.exchange import ENVIRON_KEY, Exchange
from authsvc.api.public import ENDPOINTS, health
from authsvc.server import logs, wsgi
from authsvc.server.hosting import Send
from authsvc.server.lanes import Lane
from authsvc.server.turns import Turns
from authsvc.server.uploads import SMALL_BYTES, Receive, Upload
from infocap_core import InfocapError

_BY_NAME = {endpoint.handler.__name__: endpoint for endpoint in ENDPOINTS}


class Edge:
    def __init__(self, service: Service, app: flask.Flask) -> None:
        self._service = service
        self._app = app
        self._routes = self._app.url_map.bind("")
        self._lanes = {
            "logins": Lane(threads=service.database.concurrency, patience_s=5, large_bodies_mib=64),
            "enrolments": Lane(threads=1, patience_s=30, large_bodies_mib=192),
            # An erasure can wait seconds for a backup to let go of SQLite's log.
            "erasures": Lane(threads=1, patience_s=30, large_bodies_mib=0),
        }
        self._turns = Turns()

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        endpoint = self._endpoint(scope)
        exchange = Exchange(endpoint.handler.__name__ if endpoint else "unknown")
        upload = Upload(
            receive, self._lanes[(endpoint.limits if endpoint else PLAIN).lane].allowance
        )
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
        limits = endpoint.limits if endpoint else PLAIN
        token = access.bearer_token(environ.get("HTTP_AUTHORIZATION", ""))
        with self._turns.joined(token if endpoint and endpoint.is_for_devices else "") as take_turn:

            async def admit_large() -> None:
                assert endpoint is not None  # no other request may be this large
                await take_turn()
                identify = partial(access.identify, self._service, endpoint, token, "")
                await self._lanes["logins"].run(identify, large=False)

            declared = int(environ.get("CONTENT_LENGTH", 0))
            body = await upload.read(declared, limits.body_bytes, admit_large)
            serve = partial(wsgi.call, self._app, environ, body)
            if endpoint and endpoint.handler is health:
                return serve()  # threads that wait for a database must not make the node look dead
            await take_turn()
            return await self._lanes[limits.lane].run(serve, large=len(body) > SMALL_BYTES)

    def _endpoint(self, scope: dict[str, Any]) -> Endpoint | None:
        try:
            name, _ = self._routes.match(scope["path"], scope["method"])
        except HTTPException:
            return None
        return _BY_NAME.get(name)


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
