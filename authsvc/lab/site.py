"""The lab's routes, and what all its replies share."""

from functools import partial
from typing import Any

from werkzeug import Response
from werkzeug.exceptions import NotFound

from authsvc.lab import guard
from authsvc.lab.calls import Calls
from authsvc.lab.intake import Intake
from authsvc.lab.limits import LONGEST_UPLOAD_S, MIB
from authsvc.server.lanes import Lane
from authsvc.server.request import Request
from authsvc.server.routing import Route, Site

# Each but `submit` is a method of `Calls`.
ROUTES = [
    ("GET", "/", "front_page"),
    ("GET", "/healthz", "health"),
    ("GET", "/limits", "limits"),
    ("GET", "/static/<name>", "static"),
    ("POST", "/jobs", "submit"),
    ("GET", "/jobs/<token>", "job_page"),
    ("GET", "/jobs/<token>/status", "status"),
    ("GET", "/jobs/<token>/throughput.csv", "csv"),
    ("GET", "/jobs/<token>/by-<any(limb, marker, feature):part>.csv", "csv"),
    ("GET", "/jobs/<token>/throughput.json", "json"),
    ("GET", "/jobs/<token>/plots/<name>", "plot"),
    ("DELETE", "/jobs/<token>", "delete"),
]
CODES_BY_STATUS = {
    400: ("incomplete_body", "invalid_form"),
    401: ("key_required",),
    403: ("host_not_allowed", "origin_not_allowed"),
    404: ("not_found",),
    405: ("method_not_allowed",),
    408: ("body_timeout",),
    409: ("not_finished",),
    413: ("body_too_large", "too_many_files"),
    500: ("internal_error",),
    503: ("queue_full", "storage_full", "busy"),
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex",
}


def assemble(calls: Calls, intake: Intake, key_digest: bytes | None) -> Site:
    pages, uploads = Lane(threads=4, patience_s=60), Lane(threads=1, patience_s=LONGEST_UPLOAD_S)
    largest = calls.chosen.upload_mib * MIB
    return Site(
        [
            Route(method, path, name, intake.submit, uploads, largest, intake.receive)
            if name == "submit"
            else Route(method, path, name, partial(_answer, calls, name), pages)
            for method, path, name in ROUTES
        ],
        CODES_BY_STATUS,
        partial(guard.admit, key_digest),
        not_found="Nothing is here. A job may have expired or been deleted.",
        authenticate_with='Basic realm="Lab key, as the password"',
        headers=_HEADERS,
    )


def _answer(calls: Calls, call: str, request: Request, /, **arguments: Any) -> Response:
    try:
        response: Response = getattr(calls, call)(**arguments)
    except FileNotFoundError:
        raise NotFound from None
    return response
