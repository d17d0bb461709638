"""Which servers are unavailable. Discord can lose one server while the others work."""

from __future__ import annotations

import asyncio
import logging
from contextlib import suppress

import discord

from bot.adapters.discord.markup import PLATFORM
from bot.chat.interfaces import Host

log = logging.getLogger(__name__)

ARRIVING = 3.0
"""A session begins with every server unavailable. Once none has come for so many seconds, the rest are."""


class Servers:
    def __init__(self, client: discord.Client, host: Host) -> None:
        self._client = client
        self._host = host
        self._arriving = True
        self._changed = asyncio.Event()
        self._reporting = asyncio.Lock()
        self._reported: frozenset[str] | None = None

    def expect(self) -> None:
        """A new session has begun."""
        self._arriving, self._reported = True, None

    async def arrived(self) -> None:
        with suppress(TimeoutError):
            while self._arriving and any(each.unavailable for each in self._client.guilds):
                self._changed.clear()
                async with asyncio.timeout(ARRIVING):
                    await self._changed.wait()
        self._arriving = False

    async def changed(self) -> None:
        self._changed.set()
        await self.report()

    async def report(self) -> None:
        async with self._reporting:
            if self._arriving:
                return
            before = self._reported
            missing = frozenset(str(each.id) for each in self._client.guilds if each.unavailable)
            if missing == before:
                return
            for server in missing - (before or frozenset()):
                log.warning(
                    "Discord's server %s is unavailable. Its clocks stand still until it is back.", server
                )
            self._reported = missing
            await self._host.unavailable(PLATFORM, missing)
            for server in (before or frozenset()) - missing:
                if self._client.get_guild(int(server)):
                    log.info("Discord's server %s is available again.", server)
