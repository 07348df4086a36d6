"""The calls that need no credential."""

from authsvc.accounts import assertions
from authsvc.accounts.service import Service
from authsvc.api import schemas
from authsvc.api.endpoint import AT_ONCE, Routes
from authsvc.store.database import check_writable

route = Routes()


@route("GET", "/healthz", "public", limits=AT_ONCE)
def health(service: Service) -> schemas.Health:
    """Whether the process is alive. It does not ask the database."""
    return schemas.Health("ok")


@route("GET", "/readyz", "public")
def readiness(service: Service) -> schemas.Health:
    """Whether this node can write to its database, and has every master key in use."""
    service.check_ready()
    check_writable(service.database)
    return schemas.Health("ready")


@route("GET", "/.well-known/jwks.json", "public")
def assertion_keys(service: Service) -> schemas.KeySet:
    """The public keys that check assertions."""
    return schemas.KeySet(assertions.published_keys(service))
