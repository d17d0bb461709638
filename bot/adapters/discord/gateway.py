"""The gateway connection: tracks heartbeats, and resumes the session after a drop."""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, NoReturn

import aiohttp
import discord
from discord.gateway import DiscordWebSocket, ReconnectWebSocket

from bot.adapters.discord.client import DiscordClient
from bot.adapters.discord.errors import REQUEST_ERRORS, describe

log = logging.getLogger(__name__)

_KEEP_SESSION = 4000
"""A close code that leaves the session resumable, as 1000 would not."""
_SHORT_FRAME = 100


class Heartbeat(NamedTuple):
    sent_at: float
    """By the bot's clock."""
    sent_monotonic: float


class GatewaySocket(DiscordWebSocket):
    """One connection. Frames arrive in order, so a heartbeat's ACK proves that all earlier events arrived."""

    def __init__(self, socket: aiohttp.ClientWebSocketResponse, *, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__(socket, loop=loop)
        self.now: Callable[[], float] | None = None
        self.acknowledged: Heartbeat | None = None
        self.unanswered: Heartbeat | None = None
        """The first heartbeat since the last ACK. An ACK does not say which heartbeat it answers."""
        self._acked = asyncio.Event()

    async def beat(self) -> None:
        """Send an extra heartbeat now, unless one is still unanswered. Raises REQUEST_ERRORS."""
        if self.unanswered is None and self._keep_alive:
            await self.send_heartbeat(self._keep_alive.beat())

    async def wait_for_ack(self, timeout: float) -> None:
        """Wait for the ACK of any unanswered heartbeat. Raises TimeoutError `timeout` s after its sending."""
        if self.unanswered:
            async with asyncio.timeout(self.unanswered.sent_monotonic + timeout - time.monotonic()):
                await self._acked.wait()

    async def send_heartbeat(self, data: Any) -> None:
        self._note_heartbeat()
        await super().send_heartbeat(data)

    async def send_as_json(self, data: Any) -> None:
        if data["op"] == self.HEARTBEAT:
            self._note_heartbeat()
        await super().send_as_json(data)

    async def close(self, code: int = _KEEP_SESSION) -> None:
        self.now = None
        self._acked.set()
        await super().close(code)

    def log_receive(self, frame: Any, /) -> None:
        # discord.py calls this with each frame. Only a short one can be an ACK, so others are not parsed.
        if self.unanswered and len(frame) < _SHORT_FRAME and json.loads(frame)["op"] == self.HEARTBEAT_ACK:
            self.acknowledged, self.unanswered = self.unanswered, None
            self._acked.set()

    def _note_heartbeat(self) -> None:
        if self.now and self.unanswered is None:
            self.unanswered = Heartbeat(self.now(), time.monotonic())
            self._acked.clear()


async def stay_connected(
    client: DiscordClient, now: Callable[[], float], on_disconnect: Callable[[], Awaitable[None]]
) -> NoReturn:
    """Receive events, and reconnect after each drop. Raises ConnectionClosed if Discord refuses the bot.

    discord.py's own loop either gives the session up at the first failed attempt, or waits up to 17 minutes.
    """
    timings = client.timings
    last: GatewaySocket | None = None
    failures, lost_at = 0, 0.0
    while True:
        socket, began = None, time.monotonic()
        try:
            resumable = last if began - lost_at < timings.resume_within else None
            socket = client.ws = await _open(client, resumable)
            socket.now = now
            while True:
                await socket.poll_event()
        except discord.ConnectionClosed:
            raise
        except ReconnectWebSocket:
            reason = "the gateway closed"
        except REQUEST_ERRORS as error:
            reason = describe(error)
        except Exception:
            log.warning("An event from Discord could not be read.", exc_info=True)
            reason = "its answer made no sense"
        await on_disconnect()
        if socket:
            await socket.close()
            first_attempt = last is None and not failures
            if last is None or (socket.session_id, socket.sequence) != (last.session_id, last.sequence):
                lost_at = time.monotonic()
            last = socket
            if first_attempt or time.monotonic() - began > timings.reconnect.longest:
                failures = 0
                continue
        wait = timings.reconnect.pause(failures)
        log.warning("Discord is out of reach: %s. Trying again in %.0f s.", reason, wait)
        await asyncio.sleep(wait)
        failures += 1


async def _open(client: DiscordClient, last: GatewaySocket | None) -> GatewaySocket:
    async with asyncio.timeout(client.timings.connect_timeout):
        if last is None or last.session_id is None:
            return await GatewaySocket.from_client(client, initial=True)
        return await GatewaySocket.from_client(
            client, resume=True, gateway=last.gateway, session=last.session_id, sequence=last.sequence
        )
