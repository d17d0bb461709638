"""Checks request bodies against Discord's OpenAPI file, when DISCORD_OPENAPI names a copy of it."""

import json
import os
from functools import cache, lru_cache
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match


def problems(method, route, body):
    """`route` is a path as the file spells it, such as /channels/{channel_id}/messages."""
    if path := os.environ.get("DISCORD_OPENAPI"):
        yield from _problems(path, method.lower(), route, json.dumps(_ids_as_text(body)))


@cache
def _specification(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


@lru_cache(maxsize=64)
def _problems(path, method, route, text):
    specification = _specification(path)
    schema = specification["paths"][route][method]["requestBody"]["content"]["application/json"]["schema"]
    validator = Draft202012Validator(schema | {"components": specification["components"]})
    error = best_match(validator.iter_errors(json.loads(text)))
    return [f"OpenAPI: {error.json_path}: {error.message[:300]}"] if error else []


def _ids_as_text(value, key=None):
    """Discord takes an id as a number too, but its file allows only strings."""
    if isinstance(value, dict):
        return {name: _ids_as_text(each, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_ids_as_text(each, key) for each in value]
    return str(value) if key in ("id", "recipient_id", "users") and isinstance(value, int) else value
