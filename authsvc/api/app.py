"""The Flask app: authenticate, decode, call the endpoint's handler, encode."""

from functools import partial
from typing import Any, cast

import flask
import msgspec
from werkzeug.exceptions import HTTPException, MethodNotAllowed
from werkzeug.local import LocalProxy

from authsvc.accounts.challenges import DeviceCall
from authsvc.accounts.service import Service
from authsvc.api import access, bodies, problems, schemas
from authsvc.api.endpoint import Endpoint
from authsvc.api.exchange import ENVIRON_KEY, Exchange
from authsvc.api.public import ENDPOINTS
from infocap_core import InfocapError


def create_app(service: Service) -> flask.Flask:
    """Serve it behind `authsvc.server.edge`, which bounds bodies and finishes replies."""
    app = flask.Flask("authsvc", static_folder=None)
    app.url_map.merge_slashes = False
    for endpoint in ENDPOINTS:
        rule = endpoint.path.replace("{", "<").replace("}", ">")
        methods = [endpoint.method, "OPTIONS"] if endpoint.is_for_devices else [endpoint.method]
        view = partial(_serve, service, endpoint)
        app.add_url_rule(rule, endpoint.handler.__name__, view, methods=methods)
    app.register_error_handler(Exception, _refuse)
    return app


def _serve(service: Service, endpoint: Endpoint, /, **arguments: Any) -> flask.Response:
    request, exchange = _request()
    if request.method == "OPTIONS":
        # A preflight carries no token, so it passes for the origin of any app.
        _admit_origin(service, request, exchange)
        return _no_content()
    is_public = endpoint.access == "public"
    subject = service if is_public else _authenticate(service, endpoint, request, exchange)
    if isinstance(subject, DeviceCall):
        assert endpoint.budget is not None
        with subject.charged_to(endpoint.budget):
            return _handle(endpoint, subject, request, arguments)
    return _handle(endpoint, subject, request, arguments)


def _handle(
    endpoint: Endpoint, subject: object, request: flask.Request, arguments: dict[str, Any]
) -> flask.Response:
    if endpoint.body:
        arguments["body"] = bodies.decode(request.get_data(), endpoint.body)
    elif data := request.get_data():
        # Ignored, {"name": "phone"} would let a deletion take all of a user's gestures.
        bodies.decode(data, schemas.Request)
    if endpoint.query:
        arguments["query"] = bodies.decode_query(request.args.to_dict(flat=False), endpoint.query)
    elif request.query_string and endpoint.access != "public":
        raise InfocapError("invalid_request", "This call takes no query parameters.")
    reply = endpoint.handler(subject, **arguments)
    if reply is None:
        return _no_content()
    body = msgspec.json.encode(reply)
    return flask.Response(body, endpoint.status, content_type="application/json")


def _authenticate(
    service: Service, endpoint: Endpoint, request: flask.Request, exchange: Exchange
) -> object:
    # Before the token is judged, so that a page can read why its challenge was refused.
    allowing = _admit_origin(service, request, exchange) if endpoint.is_for_devices else None
    token = access.bearer_token(request.headers.get("Authorization", ""))
    caller, challenge = access.identify(service, endpoint, token, exchange.request_id)
    exchange.app = caller.app.name
    if challenge is None:
        return caller
    if allowing is not None and caller.app.id not in allowing:
        exchange.origin = None
        raise _foreign_origin()
    signature = request.headers.get("Device-Signature")
    return DeviceCall(caller, challenge, token, request.get_data(), signature)


def _admit_origin(service: Service, request: flask.Request, exchange: Exchange) -> set[str] | None:
    """The apps that allow the calling page; None when the caller is not a browser."""
    if (origin := request.headers.get("Origin")) is None:
        return None
    if not (allowing := access.apps_allowing(service, origin)):
        raise _foreign_origin()
    exchange.origin = origin
    return allowing


def _foreign_origin() -> InfocapError:
    return InfocapError(
        "origin_not_allowed", "The app does not allow this origin. See `authsvc apps set --origin`."
    )


def _no_content() -> flask.Response:
    response = flask.Response(status=204)
    del response.headers["Content-Type"]
    return response


def _refuse(error: Exception) -> flask.Response:
    refusal, exchange = _as_refusal(error), _request()[1]
    exchange.code = refusal.code
    problem = problems.render(refusal)
    if problem.status >= 500:
        exchange.report_fault(error)
    response = flask.Response(problem.body, problem.status, problem.headers)
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response


def _as_refusal(error: Exception) -> InfocapError:
    if isinstance(error, InfocapError):
        return error
    if isinstance(error, MethodNotAllowed):
        return InfocapError("method_not_allowed", "This path does not take that method.")
    if isinstance(error, HTTPException) and error.code == 404:
        return InfocapError("not_found", "There is no such call. /openapi.json lists them all.")
    return InfocapError("internal_error", "The service failed. Its log has this request's id.")


def _request() -> tuple[flask.Request, Exchange]:
    """The request itself, since every use of Flask's proxy costs a lookup."""
    request = cast("LocalProxy[flask.Request]", flask.request)._get_current_object()
    return request, request.environ[ENVIRON_KEY]
