"""The gateway: identify, heartbeats, events, and replaying missed events on resume."""

import json
import time
from contextlib import suppress

from aiohttp import WSMsgType, web

from tests.support.discord.standin.world import snowflake

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
PRIVILEGED_INTENTS = 1 << 1 | 1 << 8 | 1 << 15
REAL_INTERVAL = 41250
FRAMES_A_MINUTE = 120


class Gateway:
    def __init__(self, discord):
        self._discord = discord
        self._socket = None
        self._session = None
        self._events = []
        self._sent = 0
        self.silent = False
        """While set, the socket stays open but every frame is held back."""
        self.identified = 0
        self.resumed = 0
        self.heartbeats = 0
        self.interval = 50
        """Milliseconds between heartbeats, short so that the bot soon notices when a test moves its clock.

        At REAL_INTERVAL, Discord's limit on frames is enforced too.
        """
        self.held_back = set()
        """Servers for which a new session sends no GUILD_CREATE."""

    @property
    def connected(self):
        return self._socket is not None and not self._socket.closed

    async def dispatch(self, name, data):
        self._events.append({"op": DISPATCH, "t": name, "s": len(self._events) + 1, "d": data})
        await self._flush()

    async def drop(self, code=4000):
        """Close the connection. With 4000 the client resumes."""
        socket, self._socket = self._socket, None
        if socket is not None:
            await socket.close(code=code)

    def forget_session(self):
        self._session = None

    async def serve(self, request):
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        with suppress(ConnectionError):
            await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": self.interval}})
            times = []
            async for frame in socket:
                times = [each for each in times if each > time.monotonic() - 60] + [time.monotonic()]
                if self.interval == REAL_INTERVAL and len(times) > FRAMES_A_MINUTE:
                    self._discord.violations.append("over the gateway's rate limit")
                    await socket.close(code=4008)
                await self._discord.until(lambda: not self.silent, "the end of the silence")
                if frame.type is WSMsgType.TEXT:
                    await self._receive(socket, json.loads(frame.data))
        return socket

    async def _receive(self, socket, frame):
        data = frame["d"]
        if frame["op"] == HEARTBEAT:
            self.heartbeats += 1
            await self._flush()
            await socket.send_json({"op": HEARTBEAT_ACK})
        elif data["token"] != self._discord.token:
            await socket.close(code=4004)
        elif frame["op"] == IDENTIFY and data["intents"] & PRIVILEGED_INTENTS:
            await socket.close(code=4014)
        elif frame["op"] == IDENTIFY:
            await self._begin(socket)
        elif frame["op"] == RESUME and data["session_id"] == self._session:
            self._socket, self._sent = socket, data["seq"]
            self.resumed += 1
            await self.dispatch("RESUMED", {})
        else:
            await socket.send_json({"op": INVALID_SESSION, "d": False})

    async def _begin(self, socket):
        discord = self._discord
        self._socket, self._session, self._events, self._sent = socket, snowflake(), [], 0
        self.identified += 1
        servers = [server for server in discord.servers if server.has_bot]
        ready = {
            "v": 10,
            "user": discord.bot.json(),
            "guilds": [{"id": server.id, "unavailable": True} for server in servers],
            "session_id": self._session,
            "resume_gateway_url": discord.gateway_url,
            "application": {"id": discord.bot.id, "flags": 0},
        }
        await self.dispatch("READY", ready)
        for server in servers:
            if server not in self.held_back:
                await discord.set_available(server, server.available)

    async def _flush(self):
        with suppress(ConnectionError):
            while self.connected and not self.silent and self._sent < len(self._events):
                self._sent += 1
                await self._socket.send_json(self._events[self._sent - 1])
