"""The OpenAPI document, made from the endpoints and the schemas that validate their requests."""

import re
from collections.abc import Sequence
from http import HTTPStatus
from importlib.metadata import version
from types import NoneType
from typing import Any

import msgspec

from authsvc.accounts.names import Name
from authsvc.api import schemas
from authsvc.api.endpoint import Endpoint
from authsvc.server.replies import PROBLEM_TYPE

_Json = dict[str, Any]

_SECURITY_SCHEMES = {
    "apiKey": {"type": "http", "scheme": "bearer", "description": "An app's API key."},
    "challenge": {"type": "http", "scheme": "bearer", "description": "A challenge's token."},
}
_SIGNATURE = {
    "name": "Device-Signature",
    "in": "header",
    "description": "Base64 of the ECDSA P-256 SHA-256 signature of `<token>.<body>`: DER or r||s.",
    "schema": {"type": "string"},
}


def describe(endpoints: Sequence[Endpoint]) -> _Json:
    shapes = [shape for e in endpoints for shape in (e.body, e.reply) if shape is not None]
    shapes += [Name, schemas.Problem, *schemas.TRACE_FORMS]
    references, components = msgspec.json.schema_components(
        shapes, ref_template="#/components/schemas/{name}"
    )
    schema_of = dict(zip(shapes, references, strict=True))
    paths: dict[str, _Json] = {}
    for endpoint in endpoints:
        operations = paths.setdefault(endpoint.path, {})
        operations[endpoint.method.lower()] = _operation(endpoint, schema_of)
    return {
        "openapi": "3.1.0",
        "info": {"title": "authsvc", "version": version("infocap")},
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": _SECURITY_SCHEMES},
    }


def _operation(endpoint: Endpoint, schema_of: dict[Any, _Json]) -> _Json:
    operation: _Json = {
        "operationId": endpoint.name,
        "summary": endpoint.handler.__doc__,
        "parameters": _parameters(endpoint, schema_of[Name]),
        "responses": _responses(endpoint, schema_of),
    }
    if endpoint.access != "public":
        operation["security"] = [{"challenge" if endpoint.is_for_devices else "apiKey": []}]
    if endpoint.body:
        content = {"application/json": {"schema": schema_of[endpoint.body]}}
        operation["requestBody"] = {"required": True, "content": content}
    return operation


def _parameters(endpoint: Endpoint, name_schema: _Json) -> list[_Json]:
    parameters: list[_Json] = [
        {"name": part, "in": "path", "required": True, "schema": name_schema}
        for part in re.findall(r"\{(\w+)\}", endpoint.path)
    ]
    if endpoint.query:
        for field in msgspec.structs.fields(endpoint.query):
            schema = msgspec.json.schema(field.type)
            # A query has no null: an optional parameter is left out.
            given = next(s for s in schema.get("anyOf", [schema]) if s != {"type": "null"})
            parameters.append({"name": field.name, "in": "query", "schema": given})
    return [*parameters, _SIGNATURE] if endpoint.is_for_devices else parameters


def _responses(endpoint: Endpoint, schema_of: dict[Any, _Json]) -> _Json:
    success: _Json = {"description": HTTPStatus(endpoint.status).phrase}
    if endpoint.reply is not NoneType:
        success["content"] = {"application/json": {"schema": schema_of[endpoint.reply]}}
    content = {PROBLEM_TYPE: {"schema": schema_of[schemas.Problem]}}
    return {str(endpoint.status): success} | {
        str(status): {"description": HTTPStatus(status).phrase, "content": content}
        for status in sorted(_refusals(endpoint))
    }


def _refusals(endpoint: Endpoint) -> set[int]:
    statuses = {*endpoint.refusals, 400, 408, 413, 422, 500, 503}
    if endpoint.access != "public":
        statuses.add(401)
    if endpoint.access == "backend":
        statuses.add(403)
    if endpoint.is_for_devices:
        statuses |= {403, 409}
    if "{" in endpoint.path:
        statuses.add(404)
    return statuses
