"""What a worker serves: the API, OpenID Connect, the browser's files and, if asked, the demo."""

from authsvc.accounts.service import Service
from authsvc.api import access, metrics
from authsvc.api.routes import Api
from authsvc.api.statuses import CODES_BY_STATUS
from authsvc.demo import shop as demo
from authsvc.oidc.page import HostedPage
from authsvc.oidc.provider import Provider
from authsvc.server.routing import Site
from authsvc.web import files


def assemble(service: Service, issuer: str, demo_service: Service | None) -> Site:
    api = Api(service)
    return Site(
        [
            *api.routes(),
            *Provider(service, issuer).routes(api.lanes["logins"]),
            *HostedPage(service, issuer).routes(api.lanes["logins"]),
            *files.routes(),
            *(demo.routes(demo_service) if demo_service else []),
        ],
        CODES_BY_STATUS,
        access.guard,
        not_found="There is no such call. /openapi.json lists them all.",
        count=metrics.count_request,
    )
