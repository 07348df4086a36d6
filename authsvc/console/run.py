"""The console's process. It has one worker, which keeps the sign-ins in its memory."""

from functools import partial

from authsvc.accounts.service import Clock
from authsvc.console import site
from authsvc.location import Location, attach
from authsvc.opening import open_service
from authsvc.server import hosting
from authsvc.server.edge import Edge


def serve(location: Location, host: str, port: int, clock: Clock) -> None:
    server = hosting.prepare(host, port, workers=1)
    location.require_store()
    open_service(location, clock).database.close()
    hosting.serve(server, partial(_load_worker, location, clock))


def _load_worker(location: Location, clock: Clock) -> hosting.AsgiApp:
    return Edge(site.assemble(attach(location, clock)))
