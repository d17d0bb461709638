"""Finding the homeserver from the bot's user id, as clients do."""

import re

from bot.adapters.matrix import web
from bot.adapters.matrix.account import MatrixAccount
from bot.adapters.matrix.client import MatrixError, path
from bot.adapters.matrix.key_store import Identity
from bot.adapters.matrix.rooms import server_of
from bot.adapters.matrix.untrusted import at
from bot.chat.interfaces import PlatformError

REMEDY = "Check MATRIX_USER, or set MATRIX_HOMESERVER to the address in your client's settings"


def site_of(host: str) -> str:
    return f"https://{host}"


async def locate(account: MatrixAccount, identity: Identity) -> None:
    """Set the client's homeserver if it has none. If discovery fails, use the address found last time."""
    client = account.client
    if client.homeserver:
        return
    try:
        identity.homeserver = await _discover(server_of(account.settings.user), client.timings.web_timeout)
    except (MatrixError, PlatformError):
        if not identity.homeserver:
            raise
    client.homeserver = identity.homeserver


async def _discover(server_name: str, timeout: float) -> str:
    lead = f"Cannot find the homeserver of {server_name}"
    well_known = site_of(re.sub(r":\d+$", "", server_name)) + "/.well-known/matrix/client"
    try:
        status, answer = await web.request("GET", well_known, timeout)
        address = at(answer, "m.homeserver", "base_url") if status == 200 else None
        if status == 404:
            address = site_of(server_name)
        if not web.is_secure(address):
            raise PlatformError(f"{lead}: {well_known} gives no HTTPS address for it. {REMEDY}.")
        address = address.rstrip("/")
        _, answer = await web.request("GET", address + path("versions", api="client"), timeout)
    except MatrixError as error:
        raise MatrixError(f"the homeserver of {server_name} was not found: {error}. {REMEDY}") from None
    if not isinstance(answer.get("versions"), list):
        raise PlatformError(f"{lead}: what answers at {address} is not a homeserver. {REMEDY}.")
    return address
