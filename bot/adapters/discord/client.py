"""The discord.py client, set up for a bot that reads no messages and pings nobody by accident."""

import asyncio
import logging
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus

import aiohttp
import discord
from discord.http import Route

from bot.chat.interfaces import PlatformError
from bot.timings.discord import DiscordTimings

PLATFORM = "discord"
BAD_TOKEN = (
    "Discord refuses DISCORD_TOKEN. Open your application at https://discord.com/developers/applications, "
    "choose Bot, then Reset Token, and use the new one."
)
ENDPOINT_SET = (
    "Discord sends this application's commands to a web address instead of to the bot. "
    "Clear Interactions Endpoint URL under General Information in the developer portal."
)
REQUESTS_A_SECOND = 45
"""Discord allows 50, not counting responses to interactions. The rest are left for signing in."""


class DiscordClient(discord.Client):
    def __init__(self, timings: DiscordTimings) -> None:
        # At DEBUG the library logs whole interactions, tokens included.
        logging.getLogger("discord").setLevel(logging.WARNING)
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        trace = aiohttp.TraceConfig()
        trace.on_request_end.append(self._on_response)
        trace.on_request_exception.append(self._on_request_error)
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=30,
            guild_ready_timeout=0.1,
            http_trace=trace,
        )
        self.timings = timings
        self._free_requests = asyncio.Semaphore(REQUESTS_A_SECOND)
        self._probed_at = 0.0
        self._request_failed = False
        """Whether a request has had a 5xx response, or none, since the last probe."""

    @asynccontextmanager
    async def rate_limited(self) -> AsyncIterator[None]:
        """Keep one request within the global rate limit, which discord.py heeds only once it is broken.

        Raises REQUEST_ERRORS, also if the client is closed during the request.
        """
        await self._free_requests.acquire()
        try:
            yield
        except RuntimeError:
            if not self.is_closed():
                raise
            raise ConnectionAbortedError from None
        finally:
            # A request counts until a second after its response, so network delays cannot bunch them.
            asyncio.get_running_loop().call_later(1, self._free_requests.release)

    async def sign_in(self, token: str | None) -> discord.AppInfo:
        """Raises PlatformError for a wrong token or setting, and REQUEST_ERRORS for temporary failures."""
        if not token or not re.fullmatch(r"[!-~]+", token):
            raise PlatformError(BAD_TOKEN)
        try:
            await self.login(token)
        except discord.LoginFailure:
            raise PlatformError(BAD_TOKEN) from None
        assert self.application is not None
        if self.application.interactions_endpoint_url:
            raise PlatformError(ENDPOINT_SET)
        return self.application

    @property
    def probe_due(self) -> bool:
        return self._request_failed or time.monotonic() - self._probed_at >= self.timings.probe_every

    async def probe(self) -> None:
        """Raises REQUEST_ERRORS unless the REST API answers. It bypasses discord.py's queue and retries."""
        self._request_failed, self._probed_at = False, time.monotonic()
        async with aiohttp.request(
            "GET",
            Route("GET", "/users/@me").url,
            headers={"Authorization": f"Bot {self.http.token}", "User-Agent": self.http.user_agent},
            timeout=aiohttp.ClientTimeout(total=self.timings.outage_after),
            allow_redirects=False,
            raise_for_status=True,
        ) as response:
            await response.json()

    async def _on_response(self, _: object, __: object, ended: aiohttp.TraceRequestEndParams) -> None:
        self._request_failed |= ended.response.status >= HTTPStatus.INTERNAL_SERVER_ERROR

    async def _on_request_error(self, *_: object) -> None:
        self._request_failed = True


Interaction = discord.Interaction[DiscordClient]
