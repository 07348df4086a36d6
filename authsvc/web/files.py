"""The files in `static`. Its authsvc.js links to clients/web, and a wheel holds the content."""

from pathlib import Path

from werkzeug import Response

from authsvc.server.replies import file_response
from authsvc.server.request import Request
from authsvc.server.routing import Route

STATIC = Path(__file__).with_name("static")


def _module(request: Request) -> Response:
    response = file_response(STATIC / "authsvc.js")
    # Importing a module from another origin is a CORS request.
    response.access_control_allow_origin = "*"
    return response


MODULE = Route("GET", "/authsvc.js", "browser_module", _module)
