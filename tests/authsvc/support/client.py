"""A backend and a device, over HTTP. Every reply is held to the OpenAPI document."""

import base64
import http.client
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache

import jsonschema_rs
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature

from authsvc.api.catalogue import ENDPOINTS
from authsvc.api.openapi import describe
from tests.authsvc.support.people import OWNER, STRANGER, samples

DOCUMENT = describe(ENDPOINTS)


@dataclass(frozen=True)
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def refusal(self):
        return self.status, self.json.get("code")

    def __getitem__(self, member):
        assert member in self.json, (self.status, self.body)
        return self.json[member]

    def expect(self, status):
        assert self.status == status, self.body
        return self


def send(port, method, path, body=None, token=None, headers=None):
    """`body` is a document to encode, or bytes or an iterator of chunks to send as they are."""
    headers = ({"Authorization": f"Bearer {token}"} if token else {}) | (headers or {})
    payload = encode(body) if isinstance(body, dict) else body
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        connection.request(method, path, payload, headers)
        response = connection.getresponse()
        reply = Reply(response.status, response.headers, response.read())
    _check_documented(method.lower(), path.partition("?")[0], reply)
    return reply


def encode(document):
    return json.dumps(document).encode()


def at_once(function, items):
    items = list(items)
    with ThreadPoolExecutor(len(items)) as threads:
        return list(threads.map(function, items))


def _check_documented(method, path, reply):
    for template, operations in DOCUMENT["paths"].items():
        if method in operations and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path):
            assert str(reply.status) in operations[method]["responses"], (path, reply)
            if reply.body:
                media_type = reply.headers["Content-Type"]
                _validator(template, method, reply.status, media_type).validate(reply.json)


@cache
def _validator(template, method, status, media_type):
    response = DOCUMENT["paths"][template][method]["responses"][str(status)]
    schema = response["content"][media_type]["schema"]
    return jsonschema_rs.validator_for(schema | {"components": DOCUMENT["components"]})


@dataclass(frozen=True)
class Backend:
    port: int
    name: str
    key: str

    def at(self, server):
        return replace(self, port=server.port)

    def call(self, method, path, body=None, **options):
        return send(self.port, method, path, body, self.key, **options)

    def try_enrol(self, user, traces, **fields):
        return self.call("POST", f"/v1/users/{user}/enrolments", {"samples": traces, **fields})

    def enrol(self, user, writer=OWNER, **fields):
        return self.try_enrol(user, samples(writer), **fields).expect(201)

    def verify(self, user, trace, **fields):
        return self.call("POST", f"/v1/users/{user}/verifications", {"trace": trace, **fields})

    def fail(self, user, times, **fields):
        for repeat in range(times):
            assert self.verify(user, STRANGER.draw(repeat), **fields)["accepted"] is False

    def confirm(self, user, *attempts):
        return self.call("POST", f"/v1/users/{user}/confirmations", {"attempts": attempts})

    def status(self, user):
        return self.call("GET", f"/v1/users/{user}")

    def delete(self, user):
        return self.call("DELETE", f"/v1/users/{user}")

    def audit(self, query=""):
        return self.call("GET", f"/v1/audit?{query}")["events"]

    def statistics(self, query=""):
        return self.call("GET", f"/v1/statistics?{query}")

    def try_challenge(self, user, purpose, **fields):
        return self.call("POST", f"/v1/users/{user}/challenges", {"purpose": purpose, **fields})

    def challenge(self, user, purpose="verify", key=None, **fields):
        """A device that holds a new challenge, which requires a device key only if it has one."""
        fields = {"require_device_key": key is not None} | fields
        issued = self.try_challenge(user, purpose, **fields).expect(201)
        return Device(self.port, issued["id"], issued["token"], key)

    def bind(self, user, key):
        path = f"/v1/users/{user}/gestures/default/device-keys"
        return self.call("POST", path, {"public_key": key.public})


class DeviceKey:
    """Signs as a browser does, with raw r||s, or as Android does, with DER."""

    def __init__(self, form="raw", curve=ec.SECP256R1):
        self._form, self._key = form, ec.generate_private_key(curve())
        der = self._key.public_key().public_bytes(
            serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
        )
        self.public = base64.b64encode(der).decode()

    def sign(self, message):
        signature = self._key.sign(message, ec.ECDSA(hashes.SHA256()))
        if self._form == "raw":
            signature = b"".join(half.to_bytes(32) for half in decode_dss_signature(signature))
        return base64.b64encode(signature).decode()


@dataclass(frozen=True)
class Device:
    port: int
    challenge_id: str
    token: str
    key: DeviceKey | None

    def at(self, server):
        return replace(self, port=server.port)

    def holding(self, key):
        return replace(self, key=key)

    def post(self, call, document, headers=None):
        body = encode(document)
        signed = {"Device-Signature": self.sign(body)} if self.key else {}
        path = f"/v1/device/{call}"
        return send(self.port, "POST", path, body, self.token, signed | (headers or {}))

    def sign(self, body):
        return self.key.sign(f"{self.token}.".encode() + body)

    def enrol(self, traces, **fields):
        offer = {"device_key": self.key.public} if self.key else {}
        return self.post("enrolments", {"samples": traces} | offer | fields)

    def verify(self, trace, **options):
        return self.post("verifications", {"trace": trace}, **options)

    def introduce(self, trace, name=None):
        """Log in as the browser module does, which always offers its key."""
        offer = {"device_key": self.key.public, "device_name": name}
        return self.post("verifications", {"trace": trace} | offer)
