"""The parameters of a pushed request that are ours to read, once Authlib has passed the rest."""

from collections.abc import Mapping

import msgspec
from authlib.oauth2.rfc6749 import InvalidRequestError

from authsvc.accounts.hosted import Permission, Pushed
from authsvc.accounts.names import Name
from infocap_core import Level
from infocap_core.trace import Sensor

_LISTS = ("acr_values", "allow", "sensors", "prompt")
_UNSUPPORTED = ("request", "request_uri")


class _Parameters(msgspec.Struct, frozen=True):
    """OAuth has a server ignore those that it does not know."""

    login_hint: Name
    redirect_uri: str
    code_challenge: str
    state: str | None = None
    nonce: str | None = None
    acr_values: frozenset[Level] = frozenset()
    prompt: frozenset[str] = frozenset()
    response_mode: str = "query"
    allow: frozenset[Permission] = frozenset()
    gesture: Name | None = None
    sensors: tuple[Sensor, ...] = ("touch",)
    require_device_key: bool = True


def read_pushed(form: Mapping[str, str]) -> Pushed:
    given = {k: v.split() if k in _LISTS else v for k, v in form.items() if v.strip()}
    try:
        found = msgspec.convert(given, _Parameters, strict=False)
    except msgspec.ValidationError as error:
        # A description may hold only some of ASCII, so name the parameter and not its value.
        name = next(each for each in _Parameters.__struct_fields__ if _names(str(error), each))
        raise InvalidRequestError(f"Missing or invalid '{name}' in request.") from None
    if "none" in found.prompt or found.response_mode != "query" or given.keys() & _UNSUPPORTED:
        raise InvalidRequestError(
            "A login is always shown, pushed as a form, and answered by query."
        )
    return Pushed(
        user=found.login_hint,
        redirect_uri=found.redirect_uri,
        state=found.state,
        nonce=found.nonce,
        code_challenge=found.code_challenge,
        strict="strict" in found.acr_values,
        allow=found.allow,
        gesture=found.gesture,
        sensors=found.sensors,
        require_device_key=found.require_device_key,
    )


def _names(message: str, parameter: str) -> bool:
    return message.endswith(f"field `{parameter}`") or f" - at `$.{parameter}" in message
