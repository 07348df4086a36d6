"""The calls that read many rows, and so keep to a lane where no login waits."""

from msgspec.structs import asdict

from authsvc.accounts import audit, directory, statistics
from authsvc.accounts.service import Caller
from authsvc.api import schemas
from authsvc.api.endpoint import REPORT, Routes

route = Routes()


@route("GET", "/v1/users", "support", limits=REPORT)
def list_users(caller: Caller, query: schemas.UsersQuery) -> directory.UserPage:
    """A page of the app's users, and how many there are."""
    return directory.page(caller, **asdict(query))


@route("GET", "/v1/users/{user}/export", "backend", limits=REPORT)
def export_user(caller: Caller, user: str) -> directory.Export:
    """All that is held about a user, without the gesture itself."""
    return directory.export(caller, user)


@route("GET", "/v1/audit", "support", 200, 404, limits=REPORT)
def read_audit(caller: Caller, query: schemas.AuditQuery) -> audit.AuditPage:
    """A page of the app's audit trail."""
    return audit.page(caller, **asdict(query))


@route("GET", "/v1/statistics", "support", limits=REPORT)
def read_statistics(caller: Caller, query: schemas.StatisticsQuery) -> statistics.Statistics:
    """How well the app's logins worked in a period, by default the last 30 days."""
    return statistics.report(caller, query.since, query.until)
