"""The calls of an app's backend: discovery, pushing a request, and redeeming its code."""

from functools import partial
from typing import Any, ClassVar

from authlib.oauth2 import AuthorizationServer, OAuth2Error
from authlib.oauth2.rfc6749 import InvalidRequestError, OAuth2Request
from authlib.oauth2.rfc6749.grants import AuthorizationCodeGrant
from authlib.oauth2.rfc6749.requests import BasicOAuth2Payload
from authlib.oauth2.rfc7636 import CodeChallenge
from werkzeug import Response

from authsvc.accounts import assertions, hosted
from authsvc.accounts.service import Caller, Service
from authsvc.oidc import discovery
from authsvc.oidc.models import Client, Code
from authsvc.oidc.pushing import read_pushed
from authsvc.server.lanes import Lane
from authsvc.server.replies import json_response
from authsvc.server.request import Request
from authsvc.server.routing import Route
from authsvc.store import apps
from authsvc.vault import tokens
from infocap_core import InfocapError

# RFC 8176's names where it has one.
_METHODS = {"gesture": "gesture", "enrolment": "enrolment", "recovery_code": "otp"}


class _Form(OAuth2Request[Client, Code]):
    @property
    def form(self) -> Any:
        return self.payload.data


class _RequiredS256(CodeChallenge):
    SUPPORTED_CODE_CHALLENGE_METHOD: ClassVar[list[str]] = ["S256"]  # type: ignore[misc]

    def is_code_challenge_required(self, request: object) -> bool:
        return True


class _Grant(AuthorizationCodeGrant[Client, Code, Code]):
    TOKEN_ENDPOINT_AUTH_METHODS = discovery.CLIENT_AUTH_METHODS

    def query_authorization_code(self, code: str, client: Client) -> Code | None:
        """Its first use ends it, also one with the wrong verifier."""
        try:
            return Code(*hosted.redeem(client.caller, code))
        except InfocapError as error:
            if error.code != "login_expired":
                raise
            return None

    def delete_authorization_code(self, authorization_code: Code) -> None:
        """Finding it did."""

    def authenticate_user(self, authorization_code: Code) -> Code:
        return authorization_code


class Provider(AuthorizationServer[Client, Code, Response]):
    def __init__(self, service: Service, issuer: str) -> None:
        super().__init__()
        self._service, self._issuer = service, issuer
        self.register_grant(_Grant, [_RequiredS256()])
        self.register_token_generator("default", self._tokens)

    def routes(self, lane: Lane) -> list[Route]:
        describe = partial(json_response, discovery.document(self._issuer))
        return [
            Route("GET", "/.well-known/openid-configuration", "discovery", lambda _: describe()),
            Route("POST", discovery.PUSH, "push", self._push, lane),
            Route("POST", discovery.TOKEN, "token", self.create_token_response, lane),
        ]

    def _push(self, request: Request) -> Response:
        """RFC 9126, which Authlib lacks. A refusal goes to the backend, and never by redirect."""
        try:
            form = self.create_oauth2_request(request)
            client = self.authenticate_client(form, discovery.CLIENT_AUTH_METHODS, "par")
            request.caller = client.get_client_id()
            named = {"client_id": request.caller} | dict(form.form)
            if named["client_id"] != request.caller:
                raise InvalidRequestError("This 'client_id' is not the one that authenticated.")
            form.payload = BasicOAuth2Payload(named)
            self.get_authorization_grant(form).validate_authorization_request()
            ticket = hosted.push(client.caller, read_pushed(named))
        except OAuth2Error as error:
            error.redirect_uri = None
            return self.handle_error_response(None, error)
        uri = discovery.REQUEST_URI_PREFIX + ticket
        return json_response({"request_uri": uri, "expires_in": hosted.PUSHED_S}, 201)

    def _tokens(self, client: Client, user: Code, request: object, **_: object) -> dict[str, Any]:
        proof, nonce = user.proof, user.pushed.nonce
        claims = {
            "iss": self._issuer,
            "sub": user.pushed.user,
            "auth_time": int(proof.at),
            "acr": proof.level,
            "amr": [_METHODS[proof.way], *["swk"] * proof.with_device_key],
        }
        with client.caller.read() as session:
            signed = assertions.sign(
                session, client.caller, claims | ({"nonce": nonce} if nonce else {})
            )
        # OAuth demands an access token. This one opens nothing.
        unused = {"access_token": tokens.new_token("unused"), "token_type": "Bearer"}
        return unused | {"expires_in": assertions.LIFETIME_S, "scope": "openid", "id_token": signed}

    # What Authlib asks of a framework.

    def query_client(self, client_id: str) -> Client | None:
        with self._service.database.read() as session:
            app = apps.named(session, client_id) if client_id.isprintable() else None
        return Client(Caller(self._service, app)) if app else None

    def create_oauth2_request(self, request: Request) -> _Form:
        if any(len(values) > 1 for values in request.form.listvalues()):
            raise InvalidRequestError("Give each parameter only once.")
        headers = {"Authorization": request.headers.get("Authorization", "")}
        form = _Form(request.method, self._issuer + request.path, headers=headers)
        form.payload = BasicOAuth2Payload(request.form.to_dict())
        return form

    def handle_response(self, status: int | None, body: object, headers: Any) -> Response:
        response = json_response(body, status or 200)
        if status == 401:
            response.headers["WWW-Authenticate"] = "Basic"
        return response

    def save_token(self, token: dict[str, Any], request: object) -> None:
        """No call takes it, so there is nothing to keep."""

    def send_signal(self, name: str, *arguments: Any, **options: Any) -> None:
        """Nothing listens."""
