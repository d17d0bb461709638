"""The discord.py client, set up for a bot that reads no messages and pings nobody by accident."""

from __future__ import annotations

import logging
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus

import aiohttp
import discord
from discord.http import Route

from bot.adapters.discord.throttle import Throttle
from bot.chat.interfaces import PlatformError

BAD_TOKEN = (
    "Discord refuses DISCORD_TOKEN. Open your application at https://discord.com/developers/applications, "
    "choose Bot, then Reset Token, and use the new one."
)
ENDPOINT_SET = (
    "Discord sends this application's commands to a web address instead of to the bot. "
    "Clear Interactions Endpoint URL under General Information in the developer portal."
)


class Client(discord.Client):
    def __init__(self) -> None:
        # At DEBUG the library logs whole interactions, tokens included.
        logging.getLogger("discord").setLevel(logging.WARNING)
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        trace = aiohttp.TraceConfig()
        trace.on_request_end.append(self._note_answer)
        trace.on_request_exception.append(self._note_no_answer)
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=30,
            guild_ready_timeout=0.1,
            http_trace=trace,
        )
        self._throttle = Throttle()
        self.troubled = False
        """Whether a request has met a server error, or had no answer, since the last probe."""

    @asynccontextmanager
    async def requesting(self) -> AsyncIterator[None]:
        """One request, in its turn. Raises FAULTS, also if the library closes its connections under it."""
        async with self._throttle.request():
            try:
                yield
            except RuntimeError:
                if not self.is_closed():
                    raise
                raise ConnectionAbortedError from None

    async def sign_in(self, token: str | None) -> discord.AppInfo:
        """Raises PlatformError for what only the host can mend, and FAULTS for what may pass."""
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

    async def probe(self, patience: float) -> None:
        """Raises FAULTS unless the REST API answers now. The library would wait its turn, and try again."""
        self.troubled = False
        async with aiohttp.request(
            "GET",
            Route("GET", "/users/@me").url,
            headers={"Authorization": f"Bot {self.http.token}", "User-Agent": self.http.user_agent},
            timeout=aiohttp.ClientTimeout(total=patience),
            allow_redirects=False,
            raise_for_status=True,
        ) as response:
            await response.json()

    def is_unavailable(self, server_id: str) -> bool:
        server = self.get_guild(int(server_id))
        return server is not None and server.unavailable

    async def _note_answer(self, _: object, __: object, ended: aiohttp.TraceRequestEndParams) -> None:
        self.troubled |= ended.response.status >= HTTPStatus.INTERNAL_SERVER_ERROR

    async def _note_no_answer(self, *_: object) -> None:
        self.troubled = True


Interaction = discord.Interaction[Client]
