"""Who may call: with a key, whoever holds it; without, this machine. Never another site's page."""

import hashlib
import hmac
import ipaddress
from urllib.parse import urlsplit

from authsvc.server.request import Request
from infocap_core import InfocapError

KEY_VARIABLE = "AUTHSVC_LAB_KEY"
_SHORTEST_KEY = 20
_PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")
_HOW = f"Set {KEY_VARIABLE} to a random key, such as the output of `openssl rand -hex 32`."


def digest_of_key(key: str | None, host: str) -> bytes | None:
    """All that the lab keeps of its key. Only a lab on loopback may have none."""
    if key is None:
        if not _is_loopback(host):
            raise InfocapError("key_required", f"A lab that listens on {host} needs a key. {_HOW}")
        return None
    key = key.strip()
    if len(key) < _SHORTEST_KEY or not (key.isascii() and key.isprintable()):
        raise InfocapError(
            "invalid_option", f"The key needs {_SHORTEST_KEY} or more ASCII characters. {_HOW}"
        )
    return _digest(key)


def admit(key_digest: bytes | None, request: Request) -> None:
    if request.path == "/healthz":
        return
    if key_digest is None:
        _check_is_local(request)
    elif not hmac.compare_digest(_digest(_offered_key(request)), key_digest):
        raise InfocapError(
            "key_required", "Give the lab's key, as a bearer token or as any user's password."
        )
    if request.method not in ("GET", "HEAD") and request.is_from_another_origin:
        raise InfocapError("origin_not_allowed", "Only the lab's own pages may send it this.")


def _check_is_local(request: Request) -> None:
    """A site can point its own name at 127.0.0.1, and a proxy can bring the world to loopback."""
    try:
        name = urlsplit("//" + request.headers.get("Host", "")).hostname or ""
    except ValueError:
        name = ""
    is_proxied = any(header in request.headers for header in _PROXY_HEADERS)
    if is_proxied or not (name == "localhost" or _is_loopback(name)):
        raise InfocapError(
            "host_not_allowed",
            f"With no key, the lab answers only at localhost, and to no proxy. {_HOW}",
        )


def _offered_key(request: Request) -> str:
    """A script sends a bearer token, and a browser asks its user for a password."""
    is_readable = request.headers.get("Authorization", "").isascii()
    basic = request.authorization if is_readable else None
    return request.bearer_token or (basic and basic.password) or ""


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
