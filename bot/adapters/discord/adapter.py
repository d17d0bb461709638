"""Keeps the bot signed in to Discord, through outages."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Sequence

import discord

from bot.adapters.discord import checks, permissions
from bot.adapters.discord.client import BAD_TOKEN
from bot.adapters.discord.errors import FAULTS, describe
from bot.adapters.discord.gateway import LONGEST_WAIT
from bot.adapters.discord.markup import PLATFORM
from bot.adapters.discord.session import Session
from bot.chat.interfaces import DeliveryError, Finding, Host, PlatformError
from bot.chat.messages import Message, Place, User
from bot.config import Config
from bot.tasks import shielded

log = logging.getLogger(__name__)

FIRST_WAIT = 1.0
_FATAL_CLOSES = {
    4004: BAD_TOKEN,
    4011: "Discord lets one connection serve 2,500 servers, and the bot is in more. Remove it from some.",
}


class DiscordAdapter:
    platform = PLATFORM

    def __init__(self, config: Config, host: Host) -> None:
        self._config = config
        self._host = host
        self._session: Session | None = None
        self._invited = False

    async def run(self) -> None:
        wait = FIRST_WAIT
        while True:
            began = time.monotonic()
            reason = await self._serve_once()
            if time.monotonic() - began > LONGEST_WAIT:
                wait = FIRST_WAIT
            log.warning("Discord is out of reach: %s. Trying again in %.0f s.", reason, wait)
            await asyncio.sleep(wait)
            wait = min(2 * wait, LONGEST_WAIT)

    async def send(self, to: Place | User, message: Message, key: str) -> str:
        if self._session is None or self._session.is_closed():
            raise DeliveryError("the bot is not connected to Discord")
        # Cancelled while it waits out a global rate limit, discord.py would never send anything again.
        return await shielded(asyncio.create_task(self._session.announcer.send(to, message, key)))

    async def open_thread(self, place: Place, message_id: str, title: str) -> str | None:
        if self._session is None or self._session.is_closed():
            return None
        return await self._session.announcer.open_thread(place, message_id, title)

    def is_remote(self, account: str) -> bool:
        return False

    async def forget(self, account: str) -> None:
        """It stores nothing about a person."""

    async def check(self) -> Sequence[Finding]:
        return await checks.check(self._config)

    async def _serve_once(self) -> str:
        """Serve for as long as one sign-in lasts, and say what ended it."""
        try:
            async with Session(self._host, self._config.allow) as session:
                application = await session.sign_in(self._config.discord_token)
                self._show_invite(application.id)
                self._session = session
                await session.serve(application, FIRST_WAIT)
        except FAULTS as error:
            if isinstance(error, discord.ConnectionClosed) and error.code in _FATAL_CLOSES:
                raise PlatformError(_FATAL_CLOSES[error.code]) from None
            return describe(error)
        except PlatformError:
            raise
        except Exception:
            # During an outage a proxy may answer with anything, and the library trips over it.
            log.warning("The Discord session ended unexpectedly.", exc_info=True)
            return "its answer made no sense"
        finally:
            self._session = None
        return "the gateway closed"

    def _show_invite(self, application_id: int) -> None:
        if not self._invited:
            self._invited = True
            print(f"Add the bot to a Discord server: {permissions.invite_link(application_id)}", flush=True)
