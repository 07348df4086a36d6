"""Who this provider is, and where its endpoints are."""

import re

from infocap_core import LEVELS

PUSH, AUTHORISE, TOKEN = "/oidc/par", "/oidc/authorize", "/oidc/token"
REQUEST_URI_PREFIX = "urn:ietf:params:oauth:request_uri:"
CLIENT_AUTH_METHODS = ["client_secret_basic", "client_secret_post"]

_ISSUER = re.compile(
    r"(https://[a-z0-9.:\[\]-]+|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?)(/[\w.~-]+)*",
    re.ASCII,
)


def check_issuer(url: str) -> str:
    if not _ISSUER.fullmatch(issuer := url.removesuffix("/")):
        raise ValueError("Write it as https://login.example. Only loopback may use http.")
    return issuer


def document(issuer: str) -> dict[str, object]:
    return {
        "issuer": issuer,
        "pushed_authorization_request_endpoint": issuer + PUSH,
        "authorization_endpoint": issuer + AUTHORISE,
        "token_endpoint": issuer + TOKEN,
        "jwks_uri": issuer + "/.well-known/jwks.json",
        "require_pushed_authorization_requests": True,
        "authorization_response_iss_parameter_supported": True,
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": ["authorization_code"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": CLIENT_AUTH_METHODS,
        "id_token_signing_alg_values_supported": ["ES256"],
        "subject_types_supported": ["public"],
        "scopes_supported": ["openid"],
        "acr_values_supported": LEVELS,
        "claims_supported": ["iss", "sub", "aud", "iat", "exp", "auth_time", "nonce", "acr", "amr"],
    }
