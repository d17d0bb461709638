"""The homeserver's login service: OAuth 2.0 with the device authorisation grant (RFC 8628)."""

from __future__ import annotations

import asyncio
import secrets
import string
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec.structs import replace

from bot.adapters.matrix import web
from bot.adapters.matrix.client import MatrixClient, MatrixError, path
from bot.adapters.matrix.key_store import KeyStore, OAuthGrant
from bot.adapters.matrix.untrusted import Json
from bot.chat.interfaces import PlatformError
from bot.timings.matrix import MatrixTimings

T = TypeVar("T")
Printable = Annotated[str, msgspec.Meta(pattern=r"\A[ -~]+\Z")]

DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
DEVICE_ID_LENGTH = 12
SLOW_DOWN_SECONDS = 5
AGAIN = "Run `oddboard matrix login` again."
NOT_OFFERED = (
    "The homeserver at {} does not offer login by a code in the browser. "
    "Set MATRIX_PASSWORD, or MATRIX_TOKEN if the account has no password."
)


class OAuthError(Exception):
    """The login service refused a request. The message is its reason."""

    def __init__(self, answer: Json) -> None:
        self.code = str(answer["error"])
        words = ": ".join(str(answer[name]) for name in ("error", "error_description") if answer.get(name))
        super().__init__("".join(filter(str.isprintable, words))[:200].rstrip("."))


class Tokens(msgspec.Struct):
    access_token: Printable
    refresh_token: str | None = None


class DeviceCode(msgspec.Struct):
    device_code: str
    user_code: str
    verification_uri: str
    expires_in: float
    verification_uri_complete: str | None = None
    interval: float = 5


class _Registration(msgspec.Struct):
    client_id: str


class AuthServer:
    def __init__(self, homeserver: str, metadata: Json, timeout: float) -> None:
        self._homeserver = homeserver
        self._timeout = timeout
        self._metadata = metadata

    @classmethod
    async def of(cls, homeserver: str, timings: MatrixTimings) -> AuthServer:
        client = MatrixClient(homeserver, timings)
        try:
            metadata = await client.call("GET", path("auth_metadata", api="client/v1"))
            return cls(homeserver, metadata, timings.web_timeout)
        except MatrixError as error:
            if error.retryable:
                raise
            raise PlatformError(NOT_OFFERED.format(homeserver)) from None
        finally:
            await client.close()

    async def register(self, client_uri: str) -> str:
        """Register the bot as an OAuth client, which each login must do, and return the client id."""
        self._endpoint("device_authorization")
        metadata = {
            "client_name": "Oddboard",
            "client_uri": client_uri,
            "application_type": "native",
            "grant_types": [DEVICE_GRANT, "refresh_token"],
            "response_types": [],
            "token_endpoint_auth_method": "none",
        }
        try:
            return (await self._post("registration", _Registration, json=metadata)).client_id
        except OAuthError as error:
            raise PlatformError(
                f"The homeserver would not register Oddboard as a client ({error}). If it objects to "
                "client_uri, give a page of your own with --client-uri. Otherwise ask its admin."
            ) from None

    async def ask_for_code(self, client_id: str) -> DeviceCode:
        device = "".join(secrets.choice(string.ascii_uppercase) for _ in range(DEVICE_ID_LENGTH))
        form = {"client_id": client_id, "scope": f"urn:matrix:client:api:* urn:matrix:client:device:{device}"}
        try:
            code = await self._post("device_authorization", DeviceCode, data=form)
        except OAuthError as error:
            raise PlatformError(f"The homeserver would not begin a login ({error}). Ask its admin.") from None
        link = code.verification_uri_complete or code.verification_uri
        if not (web.is_secure(link) and code.user_code.isprintable()):
            raise PlatformError("The homeserver's login page has no HTTPS address. Tell its admin.")
        return code

    async def wait_for_approval(self, client_id: str, code: DeviceCode) -> Tokens:
        form = {"grant_type": DEVICE_GRANT, "device_code": code.device_code, "client_id": client_id}
        interval, waited = max(code.interval, 1), 0.0
        while waited < code.expires_in:
            await pause(interval)
            waited += interval
            try:
                return await self._post("token", Tokens, data=form)
            except MatrixError:
                interval += SLOW_DOWN_SECONDS
            except OAuthError as error:
                if error.code == "slow_down":
                    interval += SLOW_DOWN_SECONDS
                elif error.code == "expired_token":
                    break
                elif error.code == "access_denied":
                    raise PlatformError(f"The login was denied in the browser. {AGAIN}") from None
                elif error.code != "authorization_pending":
                    raise PlatformError(f"The homeserver refused the login ({error}). {AGAIN}") from None
        raise PlatformError(f"The code expired before the login was approved. {AGAIN}")

    async def refresh(self, client_id: str, refresh_token: str) -> Tokens:
        form = {"grant_type": "refresh_token", "refresh_token": refresh_token, "client_id": client_id}
        return await self._post("token", Tokens, data=form)

    async def revoke(self, client_id: str, token: str) -> None:
        """End the login that the token belongs to, and with it the device."""
        form = {"token": token, "client_id": client_id}
        await web.request("POST", self._endpoint("revocation"), self._timeout, data=form)

    def _endpoint(self, name: str) -> str:
        url = self._metadata.get(f"{name}_endpoint")
        if url is None:
            raise PlatformError(NOT_OFFERED.format(self._homeserver))
        if not web.is_secure(url):
            raise PlatformError("The homeserver's login service has no HTTPS address. Tell its admin.")
        return url

    async def _post(self, endpoint: str, kind: type[T], **body: Any) -> T:
        status, answer = await web.request("POST", self._endpoint(endpoint), self._timeout, **body)
        if status >= 400 and "error" in answer:
            raise OAuthError(answer)
        try:
            return msgspec.convert(answer, kind, strict=False)
        except msgspec.ValidationError:
            raise MatrixError(f"the login service's answer ({status}) was not understood") from None


async def pause(seconds: float) -> None:
    """Wait between two polls for an approval in the browser."""
    await asyncio.sleep(seconds)


class TokenRefresher:
    """Renews the access token of a browser login.

    A refresh token works once, and a second use may end the login. So it is kept only in the file,
    and is read, used and replaced under a lock that other processes share.
    """

    def __init__(self, client: MatrixClient, key_store: KeyStore) -> None:
        self._client = client
        self._key_store = key_store
        self._lock = asyncio.Lock()

    async def __call__(self, refused: str) -> str:
        """Return the token that replaces `refused`. Another task or process may already have fetched it."""
        try:
            async with self._lock, self._key_store.grant_lock(self._client.timings.login_lock_timeout):
                grant = self._key_store.load_grant()
                if grant.access_token == refused:
                    grant = await self._refreshed(grant)
                    # If saving fails, the old refresh token still works, since the new tokens are unused.
                    self._key_store.save_grant(grant)
                return grant.access_token
        except OSError as error:
            reason = error.strerror or "another process is using it"
            raise MatrixError(f"the login in {self._key_store.folder} cannot be saved ({reason})") from None
        except PlatformError as error:
            raise MatrixError(f"the login cannot be renewed. {str(error).rstrip('.')}") from None

    async def _refreshed(self, grant: OAuthGrant) -> OAuthGrant:
        try:
            service = await AuthServer.of(self._client.homeserver, self._client.timings)
            tokens = await service.refresh(grant.client_id, grant.refresh_token)
        except (OAuthError, PlatformError):
            raise MatrixError("the homeserver has ended the bot's login", 401) from None
        refresh_token = tokens.refresh_token or grant.refresh_token
        return replace(grant, access_token=tokens.access_token, refresh_token=refresh_token)
