"""The browser's side of the code flow: the hosted page, and the calls that its script makes."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

from authlib.common.urls import add_params_to_uri
from werkzeug import Response
from werkzeug.utils import redirect

from authsvc.accounts import hosted
from authsvc.accounts.service import Service
from authsvc.accounts.visits import Visit, visiting
from authsvc.api import bodies, schemas
from authsvc.oidc import discovery
from authsvc.server.lanes import Lane
from authsvc.server.replies import json_response
from authsvc.server.request import Request
from authsvc.server.routing import Route
from authsvc.store.challenges import Purpose
from authsvc.vault.device_keys import parse_public_key
from authsvc.web import pages
from infocap_core import InfocapError

# The most that browsers grant. Safari's seven-day rule spares a cookie that a server has set.
_COOKIE_S = 400 * 86_400
_LOGIN = "/oidc/login/<login_id>"


class _StepRequest(schemas.Request, frozen=True):
    device_key: schemas.PublicKey | None = None


class _ChallengeRequest(schemas.Request, frozen=True):
    purpose: Purpose


class _RecoveryRequest(schemas.Request, frozen=True):
    code: schemas.TypedCode


class HostedPage:
    """Its links are relative, so that it works under any path of a proxy."""

    def __init__(self, service: Service, issuer: str) -> None:
        self._service, self._issuer = service, issuer
        self._is_secure = issuer.startswith("https:")
        # With the prefix, no other host of the same domain can plant one.
        self._cookie = "__Host-authsvc" if self._is_secure else "authsvc"

    def routes(self, lane: Lane) -> list[Route]:
        calls: dict[str, tuple[type, Callable[[Visit, Any], object]]] = {
            "step": (_StepRequest, _step),
            "challenge": (_ChallengeRequest, lambda visit, body: visit.challenge(body.purpose)),
            "recover": (
                _RecoveryRequest,
                lambda visit, body: {"accepted": visit.recover(body.code)},
            ),
            "codes": (schemas.Request, lambda visit, _: visit.new_codes()),
            "finish": (schemas.Request, self._finish),
            "abandon": (schemas.Request, self._abandon),
        }
        return [
            Route("GET", discovery.AUTHORISE, "authorize", self._authorise, lane),
            Route("GET", _LOGIN, "hosted_page", lambda _, login_id: pages.page("login.html")),
            *(
                Route(
                    "POST", f"{_LOGIN}/{name}", f"hosted_{name}", partial(self._call, *call), lane
                )
                for name, call in calls.items()
            ),
        ]

    def _authorise(self, request: Request) -> Response:
        """Only the pushed request counts: every other parameter here is ignored."""
        ticket = request.args.get("request_uri", "").removeprefix(discovery.REQUEST_URI_PREFIX)
        cookie = self._cookie_of(request) or secrets.token_urlsafe(32)
        try:
            login_id = hosted.open_in(
                self._service, request.args.get("client_id", ""), ticket, cookie
            )
        except InfocapError as error:
            return pages.page("refused.html", 400 if error.code == "login_expired" else 503)
        response = redirect(f"login/{login_id}", 303)
        response.set_cookie(
            self._cookie, cookie, _COOKIE_S, secure=self._is_secure, httponly=True, samesite="Lax"
        )
        return response

    def _call(
        self, schema: type, act: Callable[[Visit, Any], object], request: Request, login_id: str
    ) -> Response:
        # No other site's page can send this type without a preflight, which nothing here answers.
        if request.is_from_another_origin or request.mimetype != "application/json":
            raise InfocapError("origin_not_allowed", "Only the hosted page may make this call.")
        body: object = bodies.decode(request.get_data(), schema)
        if not login_id.isalnum():
            raise hosted.expired()
        with visiting(self._service, login_id, self._cookie_of(request), request.id) as visit:
            request.caller = visit.caller.app.name
            return json_response(act(visit, body))

    def _cookie_of(self, request: Request) -> str:
        cookie = request.cookies.get(self._cookie, "")
        return cookie if len(cookie) >= 32 else ""

    def _finish(self, visit: Visit, _: object) -> dict[str, str]:
        return self._back_to_app(visit, code=visit.finish())

    def _abandon(self, visit: Visit, _: object) -> dict[str, str]:
        visit.abandon()
        why = {"error": "access_denied", "error_description": "The user chose another way."}
        return self._back_to_app(visit, **why, attempts=" ".join(visit.failed()))

    def _back_to_app(self, visit: Visit, **parameters: str) -> dict[str, str]:
        given = parameters | {"state": visit.pushed.state or "", "iss": self._issuer}
        query = [(name, value) for name, value in given.items() if value]
        return {"redirect": add_params_to_uri(visit.pushed.redirect_uri, query)}


def _step(visit: Visit, body: _StepRequest) -> object:
    return visit.step(parse_public_key(body.device_key) if body.device_key else None)
