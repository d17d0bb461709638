"""Tells the bot when Discord, or one guild, is down, so that game clocks run only while players can move.

The gateway goes on acknowledging heartbeats while the rest of Discord is down. So Discord counts as up only
after an acknowledged heartbeat followed by an answer from the REST API.
"""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from bot.adapters.discord.client import PLATFORM, DiscordClient
from bot.adapters.discord.errors import REQUEST_ERRORS, describe
from bot.adapters.discord.gateway import GatewaySocket, Heartbeat
from bot.chat.interfaces import Host

log = logging.getLogger(__name__)


class OutageMonitor:
    def __init__(
        self, client: DiscordClient, host: Host, guilds: GuildMonitor, handled_until: Callable[[float], float]
    ) -> None:
        self._client = client
        self._host = host
        self._timings = client.timings
        self._guilds = guilds
        self._handled_until = handled_until
        self._socket: GatewaySocket | None = None
        self._connected = asyncio.Event()
        self._up = False
        self._reported: tuple[Heartbeat, float] | None = None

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
        failures = 0
        while True:
            await self._connected.wait()
            await self._guilds.wait_until_loaded()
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
            await asyncio.sleep(min(self._timings.report_every * max(1, failures), self._timings.probe_every))

    async def _check(self, socket: GatewaySocket) -> None:
        """Report the time up to which Discord has worked. Raises REQUEST_ERRORS if it does not answer."""
        if not self._up:
            # An outage ends at the time of a heartbeat, so that heartbeat must follow a successful probe.
            await socket.wait_for_ack(self._timings.outage_after)
            await self._client.probe()
            await socket.wait_for_ack(self._timings.outage_after)
        if not self._up or await self._host.flag_due(PLATFORM):
            await socket.beat()
        await socket.wait_for_ack(self._timings.outage_after)
        if (heartbeat := socket.acknowledged) is None:
            return
        advanced = (heartbeat, self._handled_until(heartbeat.sent_at)) != self._reported
        if advanced or self._client.probe_due:
            await self._client.probe()
        if advanced:
            await self._guilds.report()
            if socket is self._socket and socket.open:
                await self._caught_up(heartbeat)

    async def _caught_up(self, heartbeat: Heartbeat) -> None:
        if not self._up:
            log.info("Connected to Discord as %s.", self._client.user)
        at = self._handled_until(heartbeat.sent_at)
        self._up, self._reported = True, (heartbeat, at)
        await self._host.caught_up(PLATFORM, at)

    async def _went_down(self, reason: str) -> None:
        if self._up:
            self._up = False
            log.warning(
                "Lost the connection to Discord: %s. Clocks there stand still until it is back.", reason
            )
            await self._host.went_down(PLATFORM)


class GuildMonitor:
    """Reports which guilds are unavailable. Discord can lose one while the others work."""

    def __init__(self, client: DiscordClient, host: Host) -> None:
        self._client = client
        self._host = host
        self._loading = True
        self._changed = asyncio.Event()
        self._reporting = asyncio.Lock()
        self._reported: frozenset[str] | None = None

    def session_started(self) -> None:
        self._loading, self._reported = True, None

    async def wait_until_loaded(self) -> None:
        """A session starts with every guild unavailable. Wait for as long as they keep arriving."""
        with suppress(TimeoutError):
            while self._loading and any(each.unavailable for each in self._client.guilds):
                self._changed.clear()
                async with asyncio.timeout(self._client.timings.guild_arrival):
                    await self._changed.wait()
        self._loading = False

    async def changed(self) -> None:
        self._changed.set()
        await self.report()

    async def report(self) -> None:
        async with self._reporting:
            missing = frozenset(str(each.id) for each in self._client.guilds if each.unavailable)
            if self._loading or missing == self._reported:
                return
            before, self._reported = self._reported or frozenset(), missing
            for guild_id in missing - before:
                log.warning(
                    "Discord's server %s is unavailable. Its clocks stand still until it is back.", guild_id
                )
            await self._host.unavailable(PLATFORM, missing)
            for guild_id in before - missing:
                if self._client.get_guild(int(guild_id)):
                    log.info("Discord's server %s is available again.", guild_id)
