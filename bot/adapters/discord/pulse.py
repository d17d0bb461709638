"""Tells the bot how far Discord is known to have worked, so that clocks run no further.

The gateway goes on acknowledging heartbeats while the rest of Discord is down. So it takes both: an
acknowledged heartbeat, and after it an answer from the REST API.
"""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable
from typing import NoReturn

from bot.adapters.discord.client import Client
from bot.adapters.discord.errors import FAULTS, describe
from bot.adapters.discord.gateway import Heartbeat, Line
from bot.adapters.discord.markup import PLATFORM
from bot.adapters.discord.servers import Servers
from bot.chat.interfaces import Host

log = logging.getLogger(__name__)

SILENCE = 10.0
"""Seconds without an answer, to a heartbeat or a probe, after which Discord counts as down."""
PULSES_A_PROBE = 15


class Pulse:
    def __init__(
        self, client: Client, host: Host, servers: Servers, handled_until: Callable[[float], float]
    ) -> None:
        self._client = client
        self._host = host
        self._servers = servers
        self._handled_until = handled_until
        self._line: Line | None = None
        self._connected = asyncio.Event()
        self._up = False
        self._reported: tuple[Heartbeat, float] | None = None
        self._probed_at = 0.0
        self._failures = 0

    def connected(self, line: Line) -> None:
        """The session on this line has begun, or has been sent all that it missed."""
        self._line = line
        self._connected.set()

    async def disconnected(self) -> None:
        self._line = None
        self._connected.clear()
        await self._went_down("the gateway closed")

    async def run(self, every: float) -> NoReturn:
        """Each round sends one early heartbeat at most."""
        while True:
            await self._connected.wait()
            await self._servers.arrived()
            try:
                if self._line:
                    await self._take(self._line, every * PULSES_A_PROBE)
                self._failures = 0
            except FAULTS as error:
                self._failures += 1
                if self._failures == 1 and not self._up:
                    log.warning("Discord's gateway is connected, but %s.", describe(error))
                await self._went_down(describe(error))
            except Exception:
                log.exception("Could not record that Discord is up.")
            await asyncio.sleep(every * min(PULSES_A_PROBE, max(1, self._failures)))

    async def _take(self, line: Line, probe_every: float) -> None:
        """Raises FAULTS if Discord does not answer."""
        if not self._up:
            # The outage ends at the heartbeat, so that must be sent after the API is back.
            await line.answered(SILENCE)
            await self._probe()
            await line.answered(SILENCE)
        if not self._up or await self._host.flag_due(PLATFORM):
            await line.beat()
        await line.answered(SILENCE)
        if (heartbeat := line.acknowledged) is None:
            return
        news = (heartbeat, self._handled_until(heartbeat.sent_at)) != self._reported
        if news or self._client.troubled or time.monotonic() - self._probed_at >= probe_every:
            await self._probe()
        if news:
            await self._servers.report()
            if line is self._line and line.open:
                await self._caught_up(heartbeat)

    async def _probe(self) -> None:
        self._probed_at = time.monotonic()
        await self._client.probe(SILENCE)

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
