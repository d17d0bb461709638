"""Tells the bot when Discord, or one guild, is down, so that game clocks run only while players can move.

The gateway goes on acknowledging heartbeats while the rest of Discord is down. So Discord counts as up only
after an acknowledged heartbeat followed by an answer from the REST API.
"""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NoReturn

from bot.adapters.discord.client import PLATFORM, DiscordClient
from bot.adapters.discord.errors import REQUEST_ERRORS, describe
from bot.adapters.discord.gateway import GatewaySocket, Heartbeat
from bot.chat.interfaces import Host

log = logging.getLogger(__name__)


@dataclass
class OutageMonitor:
    client: DiscordClient
    host: Host
    guilds: GuildMonitor
    handled_until: Callable[[float], float]
    _socket: GatewaySocket | None = None
    _connected: asyncio.Event = field(default_factory=asyncio.Event)
    _up: bool = False
    _reported: tuple[Heartbeat, float] | None = None

    def connected(self, socket: GatewaySocket) -> None:
        """Call when a session has started on this socket, or has resumed and received the missed events."""
        self._socket = socket
        self._connected.set()

    async def disconnected(self) -> None:
        self._socket = None
        self._connected.clear()
        await self._went_down("the gateway closed")

    async def run(self) -> NoReturn:
        """Check Discord repeatedly while the gateway is connected. A check sends at most one heartbeat."""
        timings, failures = self.client.timings, 0
        while True:
            await self._connected.wait()
            await self.guilds.wait_until_loaded()
            try:
                if self._socket:
                    await self._check(self._socket)
                failures = 0
            except REQUEST_ERRORS as error:
                failures += 1
                if failures == 1 and not self._up:
                    log.warning("Discord's gateway is connected, but %s.", describe(error))
                await self._went_down(describe(error))
            except Exception:
                log.exception("Could not record that Discord is up.")
            await asyncio.sleep(min(timings.report_every * max(1, failures), timings.probe_every))

    async def _check(self, socket: GatewaySocket) -> None:
        """Report the time up to which Discord has worked. Raises REQUEST_ERRORS if it does not answer."""
        if not self._up:
            # An outage ends at the time of a heartbeat, so that heartbeat must follow a successful probe.
            await socket.wait_for_ack(self.client.timings.outage_after)
            await self.client.probe()
            await socket.wait_for_ack(self.client.timings.outage_after)
        if not self._up or await self.host.flag_due(PLATFORM):
            await socket.beat()
        await socket.wait_for_ack(self.client.timings.outage_after)
        if (heartbeat := socket.acknowledged) is None:
            return
        advanced = (heartbeat, self.handled_until(heartbeat.sent_at)) != self._reported
        if advanced or self.client.probe_due:
            await self.client.probe()
        if advanced:
            await self.guilds.report()
            if socket is self._socket and socket.open:
                await self._caught_up(heartbeat)

    async def _caught_up(self, heartbeat: Heartbeat) -> None:
        if not self._up:
            log.info("Connected to Discord as %s.", self.client.user)
        at = self.handled_until(heartbeat.sent_at)
        self._up, self._reported = True, (heartbeat, at)
        await self.host.caught_up(PLATFORM, at)

    async def _went_down(self, reason: str) -> None:
        if self._up:
            self._up = False
            log.warning(
                "Lost the connection to Discord: %s. Clocks there stand still until it is back.", reason
            )
            await self.host.went_down(PLATFORM)


@dataclass
class GuildMonitor:
    """Reports which guilds are unavailable. Discord can lose one while the others work."""

    client: DiscordClient
    host: Host
    _loading: bool = True
    _changed: asyncio.Event = field(default_factory=asyncio.Event)
    _reporting: asyncio.Lock = field(default_factory=asyncio.Lock)
    _reported: frozenset[str] | None = None

    def session_started(self) -> None:
        self._loading, self._reported = True, None

    async def wait_until_loaded(self) -> None:
        """A session starts with every guild unavailable. Wait for as long as they keep arriving."""
        with suppress(TimeoutError):
            while self._loading and any(each.unavailable for each in self.client.guilds):
                self._changed.clear()
                async with asyncio.timeout(self.client.timings.guild_arrival):
                    await self._changed.wait()
        self._loading = False

    async def changed(self) -> None:
        self._changed.set()
        await self.report()

    async def report(self) -> None:
        async with self._reporting:
            missing = frozenset(str(each.id) for each in self.client.guilds if each.unavailable)
            if self._loading or missing == self._reported:
                return
            before, self._reported = self._reported or frozenset(), missing
            for guild_id in missing - before:
                log.warning(
                    "Discord's server %s is unavailable. Its clocks stand still until it is back.", guild_id
                )
            await self.host.unavailable(PLATFORM, missing)
            for guild_id in before - missing:
                if self.client.get_guild(int(guild_id)):
                    log.info("Discord's server %s is available again.", guild_id)
