"""Reading JSON that other people wrote. What is missing, or of the wrong type, reads as empty."""

import json
import re
from typing import Any

Json = dict[str, Any]

MAX_DEPTH = 100
MAX_DIGITS = 100
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"|[][{}]')


def parse(document: str) -> Any:
    """Like `json.loads`, but a value too deeply nested or too long for Python becomes None."""
    try:
        return json.loads(document)
    except (RecursionError, ValueError):
        return json.loads(_shallow(document), parse_int=_integer)


def json_object(body: bytes) -> Json | None:
    """The body of an HTTP response, if it is a JSON object."""
    try:
        value = parse(body.decode(json.detect_encoding(body), errors="replace"))
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def _integer(digits: str) -> int | None:
    return int(digits) if len(digits) <= MAX_DIGITS else None


def _shallow(document: str) -> str:
    kept, start, depth = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(document):
        if token[0] in ("[", "{"):
            depth += 1
            if depth == MAX_DEPTH:
                kept.append(document[start : token.start()])
        elif token[0] in ("]", "}"):
            if depth == MAX_DEPTH:
                start = token.end()
            depth -= 1
    return "null".join([*kept, document[start:] if depth < MAX_DEPTH else ""])


def at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def section(value: object, *keys: str) -> Json:
    found = at(value, *keys)
    return found if isinstance(found, dict) else {}


def items(value: object, *keys: str) -> list[object]:
    found = at(value, *keys)
    return found if isinstance(found, list) else []


def name(value: object, *keys: str) -> str:
    """A printable string, such as an id or a token, which is safe to log, store and put in a request."""
    found = at(value, *keys)
    return found if isinstance(found, str) and found.isprintable() else ""


def names(value: object, *keys: str) -> list[str]:
    return list(filter(None, map(name, items(value, *keys))))


def count(value: object, *keys: str) -> int | None:
    """A non-negative integer within Matrix's range, or None."""
    found = at(value, *keys)
    return found if type(found) is int and 0 <= found < 2**53 else None
