"""The connection to the gateway: its heartbeats, and coming back to the same session when it drops."""

from __future__ import annotations

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, NoReturn

import aiohttp
import discord
from discord.gateway import DiscordWebSocket, ReconnectWebSocket

from bot.adapters.discord.errors import FAULTS, describe

log = logging.getLogger(__name__)

LONGEST_WAIT = 120.0
"""Seconds between attempts. Discord resets the token of a bot that begins 1,000 sessions in a day."""
RESUMABLE = 300.0
"""Seconds for which a session is worth resuming. Discord keeps it for "a few minutes"."""
_OPENING = 60.0
_KEEP_SESSION = 4000
"""Closing with 1000 would end the session."""
_SHORT_FRAME = 100


class Heartbeat(NamedTuple):
    sent_at: float
    """By the bot's clock."""
    sent_monotonic: float


class Line(DiscordWebSocket):
    """One connection. Frames come in order, so all that was sent before an acknowledged heartbeat is here."""

    def __init__(self, socket: aiohttp.ClientWebSocketResponse, *, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(socket, loop=loop)
        self.now: Callable[[], float] | None = None
        self.acknowledged: Heartbeat | None = None
        self.unanswered: Heartbeat | None = None
        """The first since the last acknowledgement. Acknowledgements do not say which they are for."""
        self._answered = asyncio.Event()

    async def beat(self) -> None:
        """Send a heartbeat ahead of the library's next, unless one is on its way. Raises FAULTS."""
        if self.unanswered is None and self._keep_alive:
            await self.send_heartbeat(self._keep_alive.beat())

    async def answered(self, patience: float) -> None:
        """Wait for the acknowledgement that is owed, if any. Raises TimeoutError when it is overdue."""
        if self.unanswered:
            async with asyncio.timeout(self.unanswered.sent_monotonic + patience - time.monotonic()):
                await self._answered.wait()

    async def send_heartbeat(self, data: Any) -> None:
        self._note_heartbeat()
        await super().send_heartbeat(data)

    async def send_as_json(self, data: Any) -> None:
        if data["op"] == self.HEARTBEAT:
            self._note_heartbeat()
        await super().send_as_json(data)

    async def close(self, code: int = _KEEP_SESSION) -> None:
        self.now = None
        self._answered.set()
        await super().close(code)

    def log_receive(self, frame: Any, /) -> None:
        if self.unanswered and len(frame) < _SHORT_FRAME and json.loads(frame)["op"] == self.HEARTBEAT_ACK:
            self.acknowledged, self.unanswered = self.unanswered, None
            self._answered.set()

    def _note_heartbeat(self) -> None:
        if self.now and self.unanswered is None:
            self.unanswered = Heartbeat(self.now(), time.monotonic())
            self._answered.clear()


async def stay_connected(
    client: discord.Client, now: Callable[[], float], first_wait: float, lost: Callable[[], Awaitable[None]]
) -> NoReturn:
    """Raises ConnectionClosed if Discord refuses the bot itself.

    The library's own loop either gives the session up at the first failed attempt, or waits up to 17 minutes.
    """
    last: Line | None = None
    wait, lost_at = 0.0, 0.0
    while True:
        line, began = None, time.monotonic()
        try:
            line = client.ws = await _open(client, last if began - lost_at < RESUMABLE else None)
            line.now = now
            while True:
                await line.poll_event()
        except discord.ConnectionClosed:
            raise
        except ReconnectWebSocket:
            reason = "the gateway closed"
        except FAULTS as error:
            reason = describe(error)
        except Exception:
            log.warning("An event from Discord could not be read.", exc_info=True)
            reason = "its answer made no sense"
        await lost()
        if line:
            await line.close()
            if last is None or (line.session_id, line.sequence) != (last.session_id, last.sequence):
                lost_at = time.monotonic()
            last = line
            if time.monotonic() - began > LONGEST_WAIT:
                wait = 0
        if wait or not line:
            wait = wait or first_wait
            log.warning("Discord is out of reach: %s. Trying again in %.0f s.", reason, wait)
            await asyncio.sleep(wait)
        wait = min(2 * wait or first_wait, LONGEST_WAIT)


async def _open(client: discord.Client, last: Line | None) -> Line:
    async with asyncio.timeout(_OPENING):
        if last is None or last.session_id is None:
            return await Line.from_client(client, initial=True)
        return await Line.from_client(
            client, resume=True, gateway=last.gateway, session=last.session_id, sequence=last.sequence
        )
