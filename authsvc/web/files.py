"""The files in `static`. Those of the module link to clients/web, and a wheel holds copies."""

from functools import partial
from pathlib import Path

from werkzeug import Response

from authsvc.server.replies import file_response
from authsvc.server.request import Request
from authsvc.server.routing import Route

STATIC = Path(__file__).with_name("static")


def routes() -> list[Route]:
    module = {f"/authsvc/{file.name}": file for file in (STATIC / "authsvc").iterdir()}
    module["/authsvc.js"] = STATIC / "authsvc.js"
    own = {f"/static/{file.name}": file for file in STATIC.iterdir() if file.stem != "authsvc"}
    return [
        Route("GET", path, "file", partial(_serve, file)) for path, file in (module | own).items()
    ]


def _serve(file: Path, request: Request) -> Response:
    response = file_response(file)
    # Importing a module from another origin is a CORS request.
    response.access_control_allow_origin = "*"
    return response
