"""One signed-in client: wires the adapter's parts together, and passes gateway events to them."""

import asyncio
import logging
from contextlib import suppress

import discord

from bot.adapters.discord import permissions
from bot.adapters.discord.client import PLATFORM, DiscordClient, Interaction
from bot.adapters.discord.command_sync import sync_commands
from bot.adapters.discord.gateway import GatewaySocket, stay_connected
from bot.adapters.discord.interactions import InteractionHandler
from bot.adapters.discord.outages import GuildMonitor, OutageMonitor
from bot.adapters.discord.sender import ChannelSender
from bot.adapters.discord.slash import Slash
from bot.chat.interfaces import DeliveryError, Host
from bot.chat.messages import Place
from bot.config import Config
from bot.tasks import stop

log = logging.getLogger(__name__)


class DiscordSession(DiscordClient):
    def __init__(self, host: Host, config: Config) -> None:
        super().__init__(config.timings.discord)
        self._host = host
        self._slash = Slash(host.commands)
        self.sender = ChannelSender(self, self._slash)
        self._interactions = InteractionHandler(host, config, self._slash, self.sender)
        self._guilds = GuildMonitor(self, host)
        self._outages = OutageMonitor(self, host, self._guilds, self._interactions.handled_until)

    async def serve(self, application: discord.AppInfo) -> None:
        """Raises ConnectionClosed if the gateway refuses the bot."""
        self._slash.invite = permissions.invite_link(application.id)
        sync_attempted = asyncio.Event()
        syncing = asyncio.create_task(sync_commands(self, self._slash, application, sync_attempted))
        tasks = syncing, asyncio.create_task(self._outages.run())
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(self.timings.command_sync_wait):
                    await sync_attempted.wait()
            await stay_connected(self, self._host.now, self._outages.disconnected)
        except Exception:
            await self._outages.disconnected()
            raise
        finally:
            # Responses go through the REST API, so those under way can finish without the gateway.
            await asyncio.gather(stop(tasks), self._interactions.close(), return_exceptions=True)

    async def on_interaction(self, interaction: Interaction) -> None:
        await self._interactions.receive(interaction)

    async def on_connect(self) -> None:
        self._guilds.session_started()
        await self.on_resumed()

    async def on_resumed(self) -> None:
        assert isinstance(self.ws, GatewaySocket)
        self._outages.connected(self.ws)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.on_guild_available(guild)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        await self._guilds.changed()
        # The bot may have been added to the guild while it was not running.
        await self._introduce(guild)

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        await self._guilds.changed()

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        log.info("Removed from server %s. Its games are kept.", guild.id)
        await self._guilds.changed()
        await self._host.remember(PLATFORM, _introduced_key(guild), None)

    async def _introduce(self, guild: discord.Guild) -> None:
        if not self._interactions.serves(guild.id):
            log.warning("Server %s is not in ODDBOARD_ALLOW, so its commands are refused.", guild.id)
            return
        if await self._host.recall(PLATFORM, _introduced_key(guild)):
            return
        await self._host.remember(PLATFORM, _introduced_key(guild), "yes")
        for channel in filter(None, (guild.system_channel, *guild.text_channels)):
            if not permissions.missing(channel.permissions_for(guild.me), permissions.IN_CHANNEL):
                place = Place(PLATFORM, str(guild.id), str(channel.id))
                try:
                    await self.sender.send(place, self._host.introduction(), f"i{guild.id}")
                except DeliveryError as error:
                    log.warning("No introduction in server %s: %s", guild.id, error)
                return


def _introduced_key(guild: discord.Guild) -> str:
    return f"introduced:{guild.id}"
