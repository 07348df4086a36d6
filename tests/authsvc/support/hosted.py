"""An app's backend and a browser, going through the hosted login over plain HTTP calls."""

import secrets
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

import jwt
import requests
from authlib.oauth2.rfc7636 import create_s256_code_challenge

from tests.authsvc.support.client import Backend, Device, DeviceKey
from tests.authsvc.support.people import samples

BACK = "https://shop.example/back?from=login"


@dataclass
class Browser:
    key: DeviceKey = field(default_factory=DeviceKey)
    cookies: dict = field(default_factory=dict)


@dataclass
class Login:
    app: Backend
    browser: Browser = field(default_factory=Browser)
    verifier: str = field(default_factory=lambda: secrets.token_urlsafe(40))

    @property
    def url(self):
        return f"http://127.0.0.1:{self.app.port}"

    def try_push(self, user="alice", **changes):
        form = {
            "response_type": "code",
            "scope": "openid",
            "redirect_uri": BACK,
            "login_hint": user,
            "state": "a state",
            "nonce": "a nonce",
            "code_challenge": create_s256_code_challenge(self.verifier),
            "code_challenge_method": "S256",
        }
        return requests.post(f"{self.url}/oidc/par", form | changes, auth=self._secret(self.app))

    def try_open(self, request_uri, **query):
        query = {"client_id": self.app.name, "request_uri": request_uri} | query
        options = {"cookies": self.browser.cookies, "allow_redirects": False}
        return requests.get(f"{self.url}/oidc/authorize", query, **options)

    def start(self, user="alice", query=(), **changes):
        pushed = self.try_push(user, **changes)
        assert pushed.status_code == 201, pushed.text
        opened = self.try_open(pushed.json()["request_uri"], **dict(query))
        self.path = "/oidc/" + opened.headers["Location"]
        self.browser.cookies |= opened.cookies.get_dict()
        return self

    def call(self, name, headers=None, **body):
        options = {"json": body, "cookies": self.browser.cookies, "headers": headers}
        return requests.post(f"{self.url}{self.path}/{name}", **options).json()

    def screen(self):
        return self.call("step", device_key=self.browser.key.public)["screen"]

    def device(self, purpose):
        issued = self.call("challenge", purpose=purpose)
        return Device(self.app.port, issued["id"], issued["token"], self.browser.key)

    def enrol(self, traces=None):
        self.device("enrol").enrol(traces or samples()).expect(201)
        return self

    def draw(self, trace):
        return self.device("verify").introduce(trace, "A browser")

    def answer(self, call="finish"):
        redirect = self.call(call)["redirect"]
        assert redirect.startswith(BACK + "&")
        return dict(parse_qsl(urlsplit(redirect).query))

    def redeem(self, code, by=None, **changes):
        form = {"grant_type": "authorization_code", "code": code, "redirect_uri": BACK}
        form |= {"code_verifier": self.verifier} | changes
        return requests.post(f"{self.url}/oidc/token", form, auth=self._secret(by or self.app))

    def claims(self):
        token = self.redeem(self.answer()["code"]).json()["id_token"]
        key = jwt.PyJWKClient(f"{self.url}/.well-known/jwks.json").get_signing_key_from_jwt(token)
        options = {"audience": self.app.name, "options": {"verify_iat": False}}
        return jwt.decode(token, key, ["ES256"], **options)

    @staticmethod
    def _secret(app):
        return app.name, app.key
