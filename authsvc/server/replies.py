"""Documents, files and refusals as responses."""

import mimetypes
from http import HTTPStatus
from pathlib import Path

import msgspec
from werkzeug import Response

from infocap_core import InfocapError

PROBLEM_TYPE = "application/problem+json"
_RETRY_AFTER_S = 2
# Python's own table, which no file of this machine changes.
_TYPES = mimetypes.MimeTypes()
_TYPES.add_type("text/javascript", ".js")
# Their messages are for the operator and name files, so they go only to the log.
_PRIVATE = {"master_key_missing", "invalid_key_ring"}


def json_response(document: object, status: int = 200, kind: str = "application/json") -> Response:
    return Response(msgspec.json.encode(document), status, content_type=kind)


def no_content() -> Response:
    response = Response(status=204)
    del response.headers["Content-Type"]
    return response


def file_response(file: Path) -> Response:
    return Response(file.read_bytes(), mimetype=_TYPES.guess_type(file.name)[0])


def download(name: str, text: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(text, headers=headers, mimetype=_TYPES.guess_type(name)[0])


def problem(refusal: InfocapError, status: int) -> Response:
    """An RFC 9457 problem document."""
    detail = "This node cannot use its keys." if refusal.code in _PRIVATE else str(refusal)
    document = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    document |= {"code": refusal.code, "detail": detail, **refusal.details}
    response = json_response(document, status, PROBLEM_TYPE)
    if status in (429, 503):
        response.headers["Retry-After"] = str(refusal.details.get("retry_after", _RETRY_AFTER_S))
    return response
