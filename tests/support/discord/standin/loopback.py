"""While a test runs, this process can reach only loopback, so a wrong address fails instead of going out."""

import sys
from contextlib import contextmanager
from unittest.mock import patch

import discord
from yarl import URL

API = "/api/v10"
LOOPBACK = ("127.0.0.1", "::1", "localhost")
_guards = []


def audit(event, arguments):
    if not _guards:
        return
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in LOOPBACK:
        _guards[-1].append(host)
        raise PermissionError(f"tests may reach only loopback, not {host}")


@contextmanager
def only_loopback():
    """Yields the list of hosts that were refused."""
    _guards.append([])
    try:
        yield _guards[-1]
    finally:
        _guards.pop()


def gateway_of(url):
    return url.replace("http", "ws") + "/gateway"


@contextmanager
def pointed_at(url):
    """Point discord.py at the stand-in at `url`. Nothing but its addresses is patched."""
    with (
        patch.object(discord.http.Route, "BASE", url + API),
        patch.object(discord.Asset, "BASE", url),
        patch.object(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", URL(gateway_of(url))),
    ):
        yield


# An audit hook cannot be removed, so there is one, and `only_loopback` switches it.
sys.addaudithook(audit)
