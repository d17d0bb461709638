"""The three ways in: MATRIX_TOKEN, a stored login from the browser, and MATRIX_PASSWORD."""

from __future__ import annotations

from collections.abc import Awaitable

from bot.adapters.matrix.client import MatrixClient, MatrixError, path
from bot.adapters.matrix.cross_signing import password_proof
from bot.adapters.matrix.key_store import Identity, KeyStore, OAuthGrant
from bot.adapters.matrix.oauth import TokenRefresher
from bot.adapters.matrix.untrusted import Json
from bot.chat.interfaces import PlatformError
from bot.config import MatrixConfig

WHOAMI = path("account", "whoami")
NO_LOGIN = (
    "The bot has no way to log in to Matrix. Set MATRIX_PASSWORD, or run `oddboard matrix login` "
    "if the account has no password."
)
DEAD_TOKEN = (
    "The homeserver no longer accepts MATRIX_TOKEN. Set a new one, set MATRIX_PASSWORD, "
    "or remove it and run `oddboard matrix login`."
)
DEAD_GRANT = (
    "The homeserver has ended the login that was made in the browser, or it comes from an old backup. "
    "Stop the bot and run `oddboard matrix login` again."
)
FOREIGN_DEVICE = (
    "MATRIX_TOKEN belongs to a device whose encryption keys the bot does not have: it was copied from "
    "another client, or the bot's keys were lost. Use a token from a new login, or set MATRIX_PASSWORD."
)
LOST_DEVICE = (
    "The encryption keys of the login that was made in the browser are lost. "
    "Stop the bot and run `oddboard matrix login` again."
)


def is_account(settings: MatrixConfig, user: str) -> bool:
    """Whether MATRIX_USER, which may lack its @ or its server, names this user."""
    given = settings.user.lower().removeprefix("@")
    return given in (user[1:].lower(), user[1:].partition(":")[0].lower())


def stored_identity(settings: MatrixConfig, key_store: KeyStore) -> Identity:
    identity = key_store.load()
    return identity if is_account(settings, identity.user) else Identity()


def stored_grant(settings: MatrixConfig, key_store: KeyStore) -> OAuthGrant | None:
    """The login from the browser. Without one, there must be another way in."""
    grant = key_store.load_grant()
    if is_account(settings, grant.user):
        return grant
    if not (settings.password or settings.token):
        raise PlatformError(NO_LOGIN)
    return None


async def ask_for_token(client: MatrixClient, settings: MatrixConfig, device: str = "") -> None:
    """Log the client in by password, as a new device unless one is given."""
    user = settings.user
    if ":" in user:
        user = "@" + user.removeprefix("@")
    body: Json = password_proof(user if ":" in user else user.removeprefix("@"), settings.password or "")
    body["initial_device_display_name"] = "Oddboard"
    client.access_token, client.renew = "", None
    try:
        answer = await client.call("POST", path("login"), {**body, "device_id": device} if device else body)
    except MatrixError as error:
        if error.retryable and not error.logged_out:
            raise
        raise PlatformError(
            f"Matrix refused the login of {settings.user}: {error}. Check MATRIX_USER and MATRIX_PASSWORD. "
            "If the homeserver takes no passwords, remove MATRIX_PASSWORD and run `oddboard matrix login`."
        ) from None
    client.user_id, client.device_id = answer["user_id"], answer["device_id"]
    client.access_token = answer["access_token"]


async def try_token(client: MatrixClient, settings: MatrixConfig, token: str) -> None:
    """Make the client the token's user and device, or raise."""
    if not (token.isascii() and token.isprintable()):
        raise PlatformError("MATRIX_TOKEN holds characters that no token has. Copy it again.")
    client.access_token, client.renew = token, None
    answer = await client.call("GET", WHOAMI)
    if not is_account(settings, answer["user_id"]):
        raise PlatformError(f"MATRIX_TOKEN belongs to {answer['user_id']}, not to MATRIX_USER. Change one.")
    if "device_id" not in answer:
        raise PlatformError("MATRIX_TOKEN belongs to no device, so it cannot encrypt. Use one from a login.")
    client.user_id, client.device_id = answer["user_id"], answer["device_id"]


async def try_grant(client: MatrixClient, grant: OAuthGrant, key_store: KeyStore) -> None:
    """Make the client the grant's user and device, and have it renew its token from now on."""
    client.access_token, client.renew = grant.access_token, TokenRefresher(client, key_store)
    answer = await client.call("GET", WHOAMI)
    client.user_id, client.device_id = answer["user_id"], answer["device_id"]


async def is_accepted(attempt: Awaitable[None]) -> bool:
    """Whether `try_token` or `try_grant` logged in. Other failures than a dead token are raised."""
    try:
        await attempt
    except MatrixError as error:
        if not error.logged_out:
            raise
        return False
    return True
