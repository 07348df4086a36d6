"""Every call of the API, and the one that describes them all."""

from functools import cache
from typing import Any

from authsvc.accounts.service import Service
from authsvc.api import backend, device, openapi, public, reports
from authsvc.api.endpoint import Routes

route = Routes()


@route("GET", "/openapi.json", "public")
def openapi_document(service: Service) -> dict[str, Any]:
    """This document."""
    return _document()


ENDPOINTS = [
    endpoint
    for routes in (backend.route, reports.route, device.route, public.route, route)
    for endpoint in routes.endpoints
]


@cache
def _document() -> dict[str, Any]:
    return openapi.describe(ENDPOINTS)
