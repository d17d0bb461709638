"""Requests for homeserver discovery and to the login service. None carries the access token."""

from typing import Any, TypeGuard
from urllib.parse import urlsplit

import aiohttp

from bot.adapters.matrix.client import MatrixError
from bot.adapters.matrix.untrusted import Json, json_object

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def is_secure(url: object) -> TypeGuard[str]:
    """Whether this is an address that secrets may be sent to, and that is safe to print."""
    if not isinstance(url, str) or not url.isprintable() or " " in url:
        return False
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    if parts.scheme == "http":
        return parts.hostname in LOOPBACK
    return parts.scheme == "https" and bool(parts.hostname)


async def request(method: str, url: str, seconds: float, **body: Any) -> tuple[int, Json]:
    """Return the status and the JSON object, or `{}` if there is none. Only a GET follows redirects."""
    host, timeout = urlsplit(url).hostname, aiohttp.ClientTimeout(seconds)
    try:
        async with aiohttp.request(
            method, url, timeout=timeout, allow_redirects=method == "GET", **body
        ) as response:
            data = await response.read()
    except (aiohttp.ClientError, OSError, UnicodeError) as error:
        raise MatrixError(f"{host} cannot be reached ({type(error).__name__})") from None
    if response.status == 429 or response.status >= 500:
        raise MatrixError(f"{host} answered {response.status}", response.status)
    if not all(is_secure(str(step.url)) for step in (*response.history, response)):
        raise MatrixError(f"{host} redirects to an address without HTTPS")
    return response.status, json_object(data) or {}
