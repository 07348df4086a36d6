"""What a worker serves: the API, the browser module and, if asked, the demo beside them."""

from authsvc.accounts.service import Service
from authsvc.api import access, metrics
from authsvc.api.routes import Api
from authsvc.api.statuses import CODES_BY_STATUS
from authsvc.server.routing import Site
from authsvc.web import demo, files


def assemble(service: Service, demo_service: Service | None) -> Site:
    return Site(
        [
            *Api(service).routes(),
            files.MODULE,
            *(demo.routes(demo_service) if demo_service else []),
        ],
        CODES_BY_STATUS,
        access.guard,
        not_found="There is no such call. /openapi.json lists them all.",
        count=metrics.count_request,
    )
