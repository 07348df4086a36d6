"""What a worker serves: the API, the browser module and, if asked, the demo beside them."""

from typing import Any

from authsvc.accounts.service import Service
from authsvc.api.app import create_app
from authsvc.server.edge import Edge
from authsvc.server.hosting import AsgiApp, Send
from authsvc.server.uploads import Receive
from authsvc.web import demo, files


def assemble(service: Service, demo_service: Service | None) -> AsgiApp:
    app = create_app(service)
    files.add_module(app)
    if demo_service is None:
        return Edge(service, app)
    demo.add_signposts(app)
    main, mounted = Edge(service, app), Edge(demo_service, demo.create_app(demo_service))

    async def dispatch(scope: dict[str, Any], receive: Receive, send: Send) -> None:
        if scope["path"].startswith(demo.PREFIX + "/"):
            await mounted(scope | {"path": scope["path"].removeprefix(demo.PREFIX)}, receive, send)
        else:
            await main(scope, receive, send)

    return dispatch
