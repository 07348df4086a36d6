"""The demo's store: a temporary one, with its own signing key and no API key.

So the demo can reach no real user, and the service's published keys check none of its assertions.
"""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from authsvc.accounts.service import Clock, Service
from authsvc.admin import apps
from authsvc.location import Location
from authsvc.opening import open_service

APP = "authsvc-demo"


@contextmanager
def temporary_store(clock: Clock) -> Iterator[tuple[Location, Service]]:
    with tempfile.TemporaryDirectory(prefix="authsvc-demo-") as folder:
        location = Location(Path(folder))
        service = open_service(location, clock)
        with closing(service.database):
            apps.ensure(service, APP)
            apps.configure(service, APP, apps.Changes(title="Demo shop"))
            yield location, service
