"""Who is calling, and from which page."""

from authsvc.accounts import challenges, service
from authsvc.accounts.device_calls import DeviceCall
from authsvc.accounts.service import Caller, Service
from authsvc.api.endpoint import Endpoint
from authsvc.server.request import Request
from authsvc.store import apps
from authsvc.store.challenges import Challenge
from infocap_core import InfocapError

_DEVICE_CALLS = "/v1/device/"


def guard(request: Request) -> None:
    # Once decoded, a user named "a%2Fgestures%2Fb" would be a call about user "a".
    if b"%2f" in request.raw_path.lower():
        raise InfocapError("invalid_name", "A name cannot hold a slash.")
    # Until its origin is judged, a refusal tells nothing of any app, and a page must read it.
    if request.path.startswith(_DEVICE_CALLS):
        request.reader = request.origin


def authenticate(
    on: Service, endpoint: Endpoint, request: Request
) -> Service | Caller | DeviceCall:
    """What the endpoint's handler takes first."""
    if endpoint.access == "public":
        return on
    # Before the token is judged, so that a page can read why its challenge was refused.
    is_foreign = request.is_from_another_origin
    allowing = admit_origin(on, request) if is_foreign else None
    caller, challenge = identify(on, endpoint, request)
    if challenge is None:
        return caller
    if challenge.login_id:  # It is for the hosted page alone.
        if is_foreign:
            raise _foreign_origin(request)
    elif request.reader and caller.app.id not in (allowing or admit_origin(on, request) or ()):
        raise _foreign_origin(request)
    signature = request.headers.get("Device-Signature")
    return DeviceCall(caller, challenge, request.bearer_token, request.get_data(), signature)


def identify(on: Service, endpoint: Endpoint, request: Request) -> tuple[Caller, Challenge | None]:
    """The app behind a call that needs a credential, and the challenge if a device made it."""
    challenge, token = None, request.bearer_token
    if endpoint.access == "enrol" or endpoint.access == "verify":
        caller, challenge = challenges.authenticate(on, token, endpoint.access, request.id)
    else:
        caller = service.authenticate(on, token, request.id)
    request.caller = caller.app.name
    if endpoint.access == "backend" and caller.role != "backend":
        raise InfocapError("not_allowed", "A support key may only read and unlock.")
    if challenge and endpoint.budget:  # already here, so that a spent token cannot even upload
        endpoint.budget.check(challenge.calls)
    return caller, challenge


def admit_origin(on: Service, request: Request) -> set[str] | None:
    """The apps that allow the calling page; None unless a page is making a device's call."""
    if request.reader is None:
        return None
    with on.database.read() as session:
        if allowing := apps.allowing_origin(session, request.reader):
            return allowing
    raise _foreign_origin(request)


def _foreign_origin(request: Request) -> InfocapError:
    request.reader = None
    return InfocapError(
        "origin_not_allowed", "The app does not allow this origin. See `authsvc apps set --origin`."
    )
