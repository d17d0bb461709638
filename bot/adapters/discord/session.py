"""One sign-in to Discord: its parts, and the gateway's events that they act on."""

from __future__ import annotations

import asyncio
import logging
from contextlib import suppress

import discord

from bot.adapters.discord import permissions
from bot.adapters.discord.client import Client, Interaction
from bot.adapters.discord.declaring import Declaring
from bot.adapters.discord.gateway import Line, stay_connected
from bot.adapters.discord.interactions import Desk
from bot.adapters.discord.markup import PLATFORM
from bot.adapters.discord.pulse import Pulse
from bot.adapters.discord.sender import Announcer
from bot.adapters.discord.servers import Servers
from bot.adapters.discord.slash import Slash
from bot.chat.interfaces import DeliveryError, Host
from bot.chat.messages import Place
from bot.tasks import stop

log = logging.getLogger(__name__)

PULSE = 1.0
"""Seconds between looks at the clocks. Each may send a heartbeat, and the gateway allows 120 a minute."""
_DECLARING = 5.0
"""Seconds for which connecting waits for the commands' ids, with which messages mention them."""


class Session(Client):
    def __init__(self, host: Host, allow: frozenset[str]) -> None:
        super().__init__()
        self._host = host
        self._slash = Slash(host.commands)
        self.announcer = Announcer(self, self._slash)
        self._desk = Desk(host, allow, self._slash, self.announcer)
        self._servers = Servers(self, host)
        self._pulse = Pulse(self, host, self._servers, self._desk.handled_until)

    async def serve(self, application: discord.AppInfo, first_wait: float) -> None:
        """Raises ConnectionClosed if the gateway refuses the bot."""
        self._slash.invite = permissions.invite_link(application.id)
        declaring = Declaring(self, self._slash)
        tasks = (
            asyncio.create_task(declaring.run(application, first_wait)),
            asyncio.create_task(self._pulse.run(PULSE)),
        )
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_DECLARING):
                    await declaring.tried.wait()
            await stay_connected(self, self._host.now, first_wait, self._pulse.disconnected)
        except Exception:
            await self._pulse.disconnected()
            raise
        finally:
            # Answers need no gateway, so they finish.
            await asyncio.gather(stop(tasks), self._desk.close(), return_exceptions=True)

    async def on_interaction(self, interaction: Interaction) -> None:
        await self._desk.receive(interaction)

    async def on_connect(self) -> None:
        self._servers.expect()
        await self.on_resumed()

    async def on_resumed(self) -> None:
        assert isinstance(self.ws, Line)
        self._pulse.connected(self.ws)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.on_guild_available(guild)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        """The bot may have been added while it was not running."""
        await self._servers.changed()
        await self._introduce(guild)

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        await self._servers.changed()

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        log.info("Removed from server %s. Its games are kept.", guild.id)
        await self._servers.changed()
        await self._host.remember(PLATFORM, _introduced(guild), None)

    async def _introduce(self, guild: discord.Guild) -> None:
        if not self._desk.serves(guild.id):
            log.warning("Server %s is not in ODDBOARD_ALLOW, so its commands are refused.", guild.id)
            return
        if await self._host.recall(PLATFORM, _introduced(guild)):
            return
        await self._host.remember(PLATFORM, _introduced(guild), "yes")
        for channel in filter(None, (guild.system_channel, *guild.text_channels)):
            if not permissions.missing(channel.permissions_for(guild.me), permissions.IN_CHANNEL):
                place = Place(PLATFORM, str(guild.id), str(channel.id))
                try:
                    await self.announcer.send(place, self._host.introduction(), f"i{guild.id}")
                except DeliveryError as error:
                    log.warning("No introduction in server %s: %s", guild.id, error)
                return


def _introduced(guild: discord.Guild) -> str:
    return f"introduced:{guild.id}"
