"""nio's client, changed so that every failure is raised at once, as one kind of error."""

import asyncio
import io
import json
import logging
from collections.abc import AsyncIterable, Awaitable, Callable
from typing import Any, TypeVar, TypeVarTuple
from urllib.parse import quote

import aiohttp
import nio

from bot.adapters.matrix.untrusted import Json, json_object
from bot.tasks import Tasks
from bot.timings.matrix import MatrixTimings

T = TypeVar("T")
Args = TypeVarTuple("Args")

RENEWALS = 3
"""Token renewals for one request. Another process may replace the token again before it is used."""
NOT_UNDERSTOOD = "the homeserver's answer was not understood"
LOCKED = "the homeserver's admin has locked the bot's account (M_USER_LOCKED), and only they can unlock it"

# nio logs whole responses and decrypted events, and peewee the keys that it stores.
for _library in ("nio", "peewee"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)


class MatrixError(Exception):
    """A request failed. `status` is 0 if no usable response came. The message is safe to log."""

    def __init__(
        self, reason: str, status: int = 0, answer: Json | None = None, retry_after: float = 0
    ) -> None:
        super().__init__(reason)
        self.status = status
        self.answer = answer or {}
        self.retry_after = retry_after

    @property
    def errcode(self) -> str:
        """Such as `M_FORBIDDEN`; empty if the answer had none."""
        code = self.answer.get("errcode")
        return code if isinstance(code, str) else ""

    @property
    def rate_limited(self) -> bool:
        return self.status == 429

    @property
    def locked(self) -> bool:
        """The homeserver's admin has locked the account. Its tokens work again once that is lifted."""
        return self.errcode == "M_USER_LOCKED"

    @property
    def logged_out(self) -> bool:
        return self.status == 401 and not self.locked

    @property
    def retryable(self) -> bool:
        """Whether the same request may succeed later. An error without a code is taken to be a proxy's."""
        return self.rate_limited or self.locked or self.logged_out or self.status >= 500 or not self.errcode


async def is_accepted(login: Awaitable[None]) -> bool:
    """Whether a login by token succeeded. Any failure other than a refused token is raised."""
    try:
        await login
    except MatrixError as error:
        if not error.logged_out:
            raise
        return False
    return True


def _error_from(response: aiohttp.ClientResponse, answer: Json, default_retry_after: float) -> MatrixError:
    wait = 0.0
    if response.status == 429:
        header, milliseconds = response.headers.get("Retry-After", ""), answer.get("retry_after_ms")
        if isinstance(milliseconds, int):
            wait = milliseconds / 1000
        else:
            wait = float(header) if header.isdecimal() else default_retry_after
    reason = f"the homeserver answered {response.status} {answer.get('errcode', response.reason)}"
    error = MatrixError(reason, response.status, answer, wait)
    return MatrixError(LOCKED, response.status, answer) if error.locked else error


def path(*segments: str, api: str = "client/v3") -> str:
    return "/".join((f"/_matrix/{api}", *(quote(segment, safe="") for segment in segments)))


class MatrixClient(nio.AsyncClient):  # type: ignore[misc]
    """Raises MatrixError where nio would return an error or retry for ever."""

    def __init__(self, homeserver: str, timings: MatrixTimings) -> None:
        super().__init__(homeserver, config=nio.AsyncClientConfig(request_timeout=timings.request_timeout))
        self.timings = timings
        self.renew: Callable[[str], Awaitable[str]] | None = None
        """Set for a login whose tokens expire. It takes a refused token and returns a new one."""
        self.background = Tasks()
        """Work that ends when the client is closed."""

    async def close(self) -> None:
        await self.background.close()
        await super().close()

    async def send(
        self,
        method: str,
        path: str,
        data: Any = None,
        headers: dict[str, str] | None = None,
        trace_context: Any = None,
        timeout: float | None = None,
    ) -> aiohttp.ClientResponse:
        """Send a request. If its token has expired, renew the token and send the request again."""
        timeout = self.timings.long_request_timeout if timeout == 0 else timeout
        headers, renew = dict(headers or {}), self.renew
        if renew is None or "Authorization" not in headers:
            return await self._send_once(method, path, data, headers, trace_context, timeout)
        if isinstance(data, AsyncIterable):  # an upload, which can be read only once
            data = b"".join([chunk async for chunk in data])
        for renewals in range(RENEWALS + 1):
            if renewals:
                token = await renew(headers["Authorization"].removeprefix("Bearer "))
                headers["Authorization"] = f"Bearer {token}"
                if self.renew is renew:
                    self.access_token = token
            try:
                body = io.BytesIO(data) if isinstance(data, bytes) else data
                return await self._send_once(method, path, body, headers, trace_context, timeout)
            except MatrixError as error:
                if error.errcode != "M_UNKNOWN_TOKEN":
                    raise
        # The Matrix Authentication Service goes on renewing the tokens of an account that it has locked.
        raise MatrixError(
            "the homeserver refuses tokens that it has just issued; ask its admin if the account is locked"
        )

    async def _send_once(self, *request: Any) -> aiohttp.ClientResponse:
        try:
            response: aiohttp.ClientResponse = await super().send(*request)
            body = await response.read()
        except (aiohttp.ClientError, OSError) as error:
            raise MatrixError(f"the homeserver cannot be reached ({type(error).__name__})") from None
        if response.status >= 400:
            raise _error_from(response, json_object(body) or {}, self.timings.default_retry_after)
        return response

    async def receive_response(self, response: nio.Response) -> None:
        if isinstance(response, nio.ErrorResponse):
            raise MatrixError(NOT_UNDERSTOOD)
        await super().receive_response(response)

    def _assert_logged_in(self) -> None:
        if not self.logged_in:
            raise MatrixError("not logged in")

    async def call(
        self, method: str, path: str, body: Json | None = None, *, timeout: float | None = None
    ) -> Json:
        """Make a JSON request directly, where nio lacks the endpoint or drops part of its response."""
        headers = {"Content-Type": "application/json"}
        if self.access_token:
            headers["Authorization"] = f"Bearer {self.access_token}"
        data = None if body is None else json.dumps(body)
        response = await self.send(method, path, data, headers, timeout=timeout)
        if (answer := json_object(await response.read())) is None:
            raise MatrixError(NOT_UNDERSTOOD)
        return answer

    async def retry(self, call: Callable[[*Args], Awaitable[T]], *args: *Args, times: int | None = None) -> T:
        """Await `call(*args)`, and again after each retryable error, by default `timings.retries` times."""
        for failures in range(self.timings.retries if times is None else times):
            try:
                return await call(*args)
            except MatrixError as error:
                if not error.retryable:
                    raise
                await asyncio.sleep(max(self.timings.retry.pause(failures), error.retry_after))
        return await call(*args)

    async def lookup(self, path: str) -> Json:
        """GET a resource. Returns `{}` for any lasting error, such as not found or forbidden."""
        try:
            return await self.call("GET", path)
        except MatrixError as error:
            if error.retryable:
                raise
            return {}

    async def get_if_set(self, path: str) -> Json:
        """GET a resource. Unlike `lookup`, this returns `{}` only for M_NOT_FOUND."""
        try:
            return await self.call("GET", path)
        except MatrixError as error:
            if error.errcode != "M_NOT_FOUND":
                raise
            return {}

    async def token_owner(self) -> Json:
        """The `user_id` that the access token belongs to, and its `device_id` if it has one."""
        return await self.call("GET", path("account", "whoami"))

    async def own_keys(self) -> Json:
        """The public keys that the homeserver holds for this account, by kind."""
        answer = await self.call("POST", path("keys", "query"), {"device_keys": {self.user_id: []}})
        kinds = ("device_keys", "master_keys", "self_signing_keys")
        return {kind: answer.get(kind, {}).get(self.user_id, {}) for kind in kinds}

    async def upload_limit(self) -> int | None:
        limit: int | None = (await self.lookup(path("media", "config", api="client/v1"))).get("m.upload.size")
        return limit
