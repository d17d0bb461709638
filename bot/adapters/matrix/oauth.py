"""The homeserver's login service: OAuth 2.0 with the device authorisation grant (RFC 8628)."""

from __future__ import annotations

import asyncio
import secrets
import string
from typing import Annotated, Any, TypeVar

import msgspec

from bot.adapters.matrix import web
from bot.adapters.matrix.client import Client, Json, MatrixError, path
from bot.chat.interfaces import PlatformError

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


class Declined(Exception):
    """The login service said no. The text is its reason."""

    def __init__(self, answer: Json) -> None:
        self.code = str(answer["error"])
        words = ": ".join(str(answer[name]) for name in ("error", "error_description") if answer.get(name))
        super().__init__("".join(filter(str.isprintable, words))[:200].rstrip("."))


class Tokens(msgspec.Struct):
    access_token: Printable
    refresh_token: str | None = None


class Code(msgspec.Struct):
    device_code: str
    user_code: str
    verification_uri: str
    expires_in: float
    verification_uri_complete: str | None = None
    interval: float = 5


class _Registration(msgspec.Struct):
    client_id: str


class LoginService:
    def __init__(self, homeserver: str, metadata: Json) -> None:
        self._homeserver = homeserver
        self._metadata = metadata

    @classmethod
    async def of(cls, homeserver: str) -> LoginService:
        client = Client(homeserver)
        try:
            return cls(homeserver, await client.call("GET", path("auth_metadata", api="client/v1")))
        except MatrixError as error:
            if error.passing:
                raise
            raise PlatformError(NOT_OFFERED.format(homeserver)) from None
        finally:
            await client.close()

    async def register(self, client_uri: str) -> str:
        """Introduce the bot as a client, as each login must, and return its id."""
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
        except Declined as error:
            raise PlatformError(
                f"The homeserver would not register Oddboard as a client ({error}). If it objects to "
                "client_uri, give a page of your own with --client-uri. Otherwise ask its admin."
            ) from None

    async def ask_for_code(self, client_id: str) -> Code:
        """Begin the login of a new device."""
        device = "".join(secrets.choice(string.ascii_uppercase) for _ in range(DEVICE_ID_LENGTH))
        form = {"client_id": client_id, "scope": f"urn:matrix:client:api:* urn:matrix:client:device:{device}"}
        try:
            code = await self._post("device_authorization", Code, data=form)
        except Declined as error:
            raise PlatformError(f"The homeserver would not begin a login ({error}). Ask its admin.") from None
        if not (
            web.is_secure(code.verification_uri_complete or code.verification_uri)
            and code.user_code.isprintable()
        ):
            raise PlatformError("The homeserver's login page has no HTTPS address. Tell its admin.")
        return code

    async def wait_for_approval(self, client_id: str, code: Code) -> Tokens:
        form = {"grant_type": DEVICE_GRANT, "device_code": code.device_code, "client_id": client_id}
        interval, waited = max(code.interval, 1), 0.0
        while waited < code.expires_in:
            await pause(interval)
            waited += interval
            try:
                return await self._post("token", Tokens, data=form)
            except MatrixError:
                interval += SLOW_DOWN_SECONDS
            except Declined as error:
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
        await web.request("POST", self._endpoint("revocation"), data={"token": token, "client_id": client_id})

    def _endpoint(self, name: str) -> str:
        url = self._metadata.get(f"{name}_endpoint")
        if url is None:
            raise PlatformError(NOT_OFFERED.format(self._homeserver))
        if not web.is_secure(url):
            raise PlatformError("The homeserver's login service has no HTTPS address. Tell its admin.")
        return url

    async def _post(self, endpoint: str, kind: type[T], **body: Any) -> T:
        status, answer = await web.request("POST", self._endpoint(endpoint), **body)
        if status >= 400 and "error" in answer:
            raise Declined(answer)
        try:
            return msgspec.convert(answer, kind, strict=False)
        except msgspec.ValidationError:
            raise MatrixError(f"the login service's answer ({status}) was not understood") from None


async def pause(seconds: float) -> None:
    """Between two looks at whether the host has approved something in the browser."""
    await asyncio.sleep(seconds)
