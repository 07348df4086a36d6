"""Opening a store for use: migrated, and with its keys."""

from pathlib import Path

from authsvc.accounts.service import Clock, Service
from authsvc.admin import master_keys
from authsvc.location import Location, attach, naming_the_cause
from authsvc.store.schema import migrate


def open_service(location: Location, clock: Clock, model_file: Path | None = None) -> Service:
    """Migrate the store. On SQLite, also make the first keys, or refuse if its keys are gone."""
    service = attach(location, clock, model_file)
    try:
        migrate(service.database)
        # Nodes that each made a key for one PostgreSQL store could not read each other's users.
        if location.database_url is None:
            with naming_the_cause():
                master_keys.initialise(service)
            service.check_ready()
    except BaseException:
        service.database.close()
        raise
    return service
