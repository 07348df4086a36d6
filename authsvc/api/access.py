"""Who is calling, and from which page."""

from authsvc.accounts import challenges
from authsvc.accounts.service import Caller, Service, authenticate
from authsvc.api.endpoint import Endpoint
from authsvc.store import apps
from authsvc.store.challenges import Challenge


def bearer_token(authorization: str) -> str:
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def identify(
    service: Service, endpoint: Endpoint, token: str, request_id: str
) -> tuple[Caller, Challenge | None]:
    """The app behind a call that needs a credential, and the challenge if a device made it."""
    if endpoint.access == "enrol" or endpoint.access == "verify":
        caller, challenge = challenges.authenticate(service, token, endpoint.access, request_id)
        if endpoint.budget:  # already here, so that a spent token cannot even upload
            endpoint.budget.check(challenge.calls)
        return caller, challenge
    return authenticate(service, token, request_id), None


def apps_allowing(service: Service, origin: str) -> set[str]:
    with service.database.read() as session:
        return apps.allowing_origin(session, origin)
