"""The server's OpenAPI document."""

from typing import Any

from pybash import __version__
from pybash.serve.gate import Access

_REFUSALS = {
    "400": "The body is not a JSON object of this command's flags",
    "401": "The token is missing or wrong",
    "403": "The policy or the Host header forbids it",
    "413": "The body is too large",
    "415": "The body is not application/json",
    "503": "Too many commands are running",
}


def _json(**types: str) -> dict[str, Any]:
    properties = {name: {"type": kind} for name, kind in types.items()}
    return {"application/json": {"schema": {"type": "object", "properties": properties, "required": list(types)}}}


def describe_api(schemas: dict[str, dict[str, Any]], access: Access) -> dict[str, Any]:
    output = {"text/plain": {"schema": {"type": "string"}}}
    output |= _json(exitCode="integer", stdout="string", stderr="string", timedOut="boolean")
    responses = {"200": {"description": "The merged output as it comes, or with Accept, JSON", "content": output}}
    responses |= {status: {"description": text, "content": _json(error="string")} for status, text in _REFUSALS.items()}
    paths = {
        f"/{name}": {
            "post": {
                "operationId": name,
                "summary": schema.get("description", ""),
                "requestBody": {"required": True, "content": {"application/json": {"schema": schema}}},
                "responses": responses,
            }
        }
        for name, schema in schemas.items()
    }
    document: dict[str, Any] = {"openapi": "3.1.0", "info": {"title": "pybash", "version": __version__}, "paths": paths}
    if access.token:
        document["components"] = {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}}
        document["security"] = [{"token": []}]
    return document
