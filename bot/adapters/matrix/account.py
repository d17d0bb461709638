"""The bot's account, and its three ways to log in: MATRIX_TOKEN, the browser (OAuth) and MATRIX_PASSWORD."""

from bot.adapters.matrix.client import MatrixClient, MatrixError, path
from bot.adapters.matrix.key_store import Identity, KeyStore, OAuthGrant
from bot.adapters.matrix.oauth import TokenRefresher
from bot.adapters.matrix.rooms import localpart
from bot.adapters.matrix.untrusted import Json
from bot.chat.interfaces import PlatformError
from bot.config import Config, MatrixConfig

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
NO_DEVICE = "MATRIX_TOKEN belongs to no device, so it cannot encrypt. Use one from a login."
FOREIGN_DEVICE = (
    "MATRIX_TOKEN belongs to a device whose encryption keys the bot does not have: it was copied from "
    "another client, or the bot's keys were lost. Use a token from a new login, or set MATRIX_PASSWORD."
)
LOST_DEVICE = (
    "The encryption keys of the login that was made in the browser are lost. "
    "Stop the bot and run `oddboard matrix login` again."
)


class MatrixAccount:
    """The account's settings and key store, and the client that the methods here log in."""

    def __init__(self, settings: MatrixConfig, config: Config) -> None:
        self.settings = settings
        self.key_store = KeyStore(config.matrix_store)
        self.client = MatrixClient(settings.homeserver, config.timings.matrix)

    def is_user(self, user_id: str) -> bool:
        """Whether MATRIX_USER, which may lack its @ or its server, names this user."""
        given = self.settings.user.lower().removeprefix("@")
        return given in (user_id[1:].lower(), localpart(user_id).lower())

    def stored_identity(self) -> Identity:
        identity = self.key_store.load()
        return identity if self.is_user(identity.user) else Identity()

    def stored_grant(self) -> OAuthGrant | None:
        """The login made in the browser, if any. Raises if there is no way at all to log in."""
        grant = self.key_store.load_grant()
        if self.is_user(grant.user):
            return grant
        if not (self.settings.password or self.settings.token):
            raise PlatformError(NO_LOGIN)
        return None

    async def use_password(self, device: str = "") -> None:
        """Log in by password, as a new device unless one is given."""
        client, settings = self.client, self.settings
        user = settings.user.removeprefix("@")
        body = password_auth(f"@{user}" if ":" in user else user, settings.password or "")
        body |= {"initial_device_display_name": "Oddboard"} | ({"device_id": device} if device else {})
        client.access_token, client.renew = "", None
        try:
            answer = await client.call("POST", path("login"), body)
        except MatrixError as error:
            if error.retryable and not error.logged_out:
                raise
            raise PlatformError(
                f"Matrix refused the login of {settings.user}: {error}. Check MATRIX_USER and "
                "MATRIX_PASSWORD. If the homeserver takes no passwords, remove MATRIX_PASSWORD and run "
                "`oddboard matrix login`."
            ) from None
        client.user_id, client.device_id = answer["user_id"], answer["device_id"]
        client.access_token = answer["access_token"]

    async def use_token(self, token: str) -> None:
        """Log in as the token's user and device."""
        if not (token.isascii() and token.isprintable()):
            raise PlatformError("MATRIX_TOKEN holds characters that no token has. Copy it again.")
        self.client.access_token, self.client.renew = token, None
        answer = await self.client.token_owner()
        if not self.is_user(user := answer["user_id"]):
            raise PlatformError(f"MATRIX_TOKEN belongs to {user}, not to MATRIX_USER. Change one.")
        if "device_id" not in answer:
            raise PlatformError(NO_DEVICE)
        self.client.user_id, self.client.device_id = user, answer["device_id"]

    async def use_grant(self, grant: OAuthGrant) -> None:
        """Log in as the grant's user and device, and refresh the token whenever it expires."""
        client = self.client
        client.access_token, client.renew = grant.access_token, TokenRefresher(client, self.key_store)
        answer = await client.token_owner()
        client.user_id, client.device_id = answer["user_id"], answer["device_id"]


def password_auth(user: str, password: str) -> Json:
    identifier = {"type": "m.id.user", "user": user}
    return {"type": "m.login.password", "identifier": identifier, "password": password}
