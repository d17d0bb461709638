"""The adapter as the bot sees it. It signs in to Discord, and signs in again whenever a session fails."""

import asyncio
import logging
import time
from collections.abc import Sequence

import discord

from bot.adapters.discord import checks, permissions
from bot.adapters.discord.client import BAD_TOKEN, PLATFORM
from bot.adapters.discord.errors import REQUEST_ERRORS, describe
from bot.adapters.discord.sender import ChannelSender
from bot.adapters.discord.session import DiscordSession
from bot.chat.interfaces import DeliveryError, Finding, Host, PlatformError
from bot.chat.messages import Message, Place, User
from bot.config import Config
from bot.tasks import shielded

log = logging.getLogger(__name__)

_FATAL_CLOSES = {
    4004: BAD_TOKEN,
    4011: "Discord lets one connection serve 2,500 servers, and the bot is in more. Remove it from some.",
}


class DiscordAdapter:
    platform = PLATFORM

    def __init__(self, config: Config, host: Host) -> None:
        self._config = config
        self._host = host
        self._session: DiscordSession | None = None
        self._invite_shown = False

    async def run(self) -> None:
        backoff, failures = self._config.timings.discord.reconnect, 0
        while True:
            began = time.monotonic()
            reason = await self._serve_once()
            if time.monotonic() - began > backoff.longest:
                failures = 0
            wait = backoff.pause(failures)
            log.warning("Discord is out of reach: %s. Trying again in %.0f s.", reason, wait)
            await asyncio.sleep(wait)
            failures += 1

    async def send(self, to: Place | User, message: Message, key: str) -> str:
        # If a send is cancelled while it waits out a global rate limit, discord.py never sends again.
        return await shielded(asyncio.create_task(self._sender().send(to, message, key)))

    async def edit(self, place: Place, message_id: str, message: Message, key: str) -> None:
        await shielded(asyncio.create_task(self._sender().change(place, message_id, message)))

    async def remove(self, place: Place, message_id: str) -> None:
        await shielded(asyncio.create_task(self._sender().change(place, message_id, None)))

    async def open_thread(self, place: Place, message_id: str, title: str) -> str | None:
        if self._session is None or self._session.is_closed():
            return None
        return await self._session.sender.open_thread(place, message_id, title)

    def is_remote(self, account: str) -> bool:
        return False

    async def forget(self, account: str) -> None:
        """This adapter stores nothing about people."""

    async def check(self) -> Sequence[Finding]:
        return await checks.check(self._config)

    def _sender(self) -> ChannelSender:
        if self._session is None or self._session.is_closed():
            raise DeliveryError("the bot is not connected to Discord")
        return self._session.sender

    async def _serve_once(self) -> str:
        """Sign in and serve until the session ends. Returns the reason, for the log."""
        try:
            async with DiscordSession(self._host, self._config) as session:
                application = await session.sign_in(self._config.discord_token)
                if not self._invite_shown:
                    self._invite_shown = True
                    link = permissions.invite_link(application.id)
                    print(f"Add the bot to a Discord server: {link}", flush=True)
                self._session = session
                await session.serve(application)
        except REQUEST_ERRORS as error:
            if isinstance(error, discord.ConnectionClosed) and error.code in _FATAL_CLOSES:
                raise PlatformError(_FATAL_CLOSES[error.code]) from None
            return describe(error)
        except PlatformError:
            raise
        except Exception:
            # During an outage a proxy may answer with anything, which discord.py then fails to parse.
            log.warning("The Discord session ended unexpectedly.", exc_info=True)
            return "its answer made no sense"
        finally:
            self._session = None
        return "the gateway closed"
