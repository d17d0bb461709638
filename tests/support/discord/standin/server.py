"""The stand-in as a test sees it: its state, ways to wait, and faults to inject."""

import asyncio
import re
import threading
import time
from contextlib import asynccontextmanager

import aiohttp
from aiohttp import web

from tests.support.discord.standin import limits
from tests.support.discord.standin.gateway import Gateway
from tests.support.discord.standin.loopback import API, gateway_of, only_loopback, pointed_at
from tests.support.discord.standin.rest import FIRST_RESPONSE, RestApi, json_response
from tests.support.discord.standin.stopwatch import Stopwatch
from tests.support.discord.standin.users import SimulatedUser
from tests.support.discord.standin.world import (
    LONG_AGO,
    Account,
    Channel,
    DiscordHttpError,
    Server,
    snowflake,
)

PATIENCE = 60


class Discord:
    def __init__(self):
        self.url = ""
        self.token = "stand-in.bot-secret"
        self.bot = Account("Oddboard", bot=True)
        self.application = {
            "id": self.bot.id,
            "name": "Oddboard",
            "description": "",
            "icon": None,
            "bot_public": True,
            "bot_require_code_grant": False,
            "owner": Account("host").json(),
            "verify_key": "",
            "integration_types_config": {"0": {}, "1": {}},
        }
        self.accounts = {self.bot.id: self.bot}
        self.servers, self.channels, self.commands, self.exchanges = [], {}, {}, {}
        self.gateway = Gateway(self)
        self.stopwatch = Stopwatch()
        self.upload_limit = limits.UPLOAD
        self.down = False
        """While set, every request gets a 503. An open gateway goes on acknowledging heartbeats."""
        self.requests = []
        """Each as "METHOD /path"."""
        self.files = {}
        self.rates = None
        """Set it to a `RateLimits`, and a request over a limit is a violation."""
        self.in_process = True
        """False if the bot is a separate process. It may be killed, so users' actions await no answer."""
        self.violations = []
        """The rules of Discord that the bot broke. Any left at the end fail the test."""
        self._messages, self._names, self._faults = {}, {}, []
        self.server = self.new_server("Club", has_bot=True)
        self.channel = self.server.channel

    @property
    def gateway_url(self):
        return gateway_of(self.url)

    @property
    def messages(self):
        return list(self._messages)

    def person(self, name, *, admin=False, bot=False, channel=None):
        account = Account(name, bot)
        self.accounts[account.id], self._names[account.id] = account, name
        return SimulatedUser(self, account, channel or self.channel, admin)

    def new_server(self, name, *, has_bot=False):
        """Use `has_bot` before the bot starts, and `invite` after."""
        server = Server(name, has_bot)
        self.servers.append(server)
        self.add(Channel("welcome", server))
        self.add(Channel("chess", server))
        return server

    def add(self, channel):
        self.channels[channel.id] = channel
        if channel.server:
            channel.server.channels.append(channel)
        return channel

    def direct(self, account):
        found = [channel for channel in self.channels.values() if channel.recipient is account]
        return found[0] if found else self.add(Channel(account.name, recipient=account))

    def record(self, message):
        message.names = self._names
        self._messages.pop(message, None)
        self._messages[message] = None

    def expect(self, exchange):
        """Register an interaction, and start the clock for its first response."""
        exchange.sent = self.stopwatch.read() - exchange.age
        self.exchanges[exchange.token] = exchange
        return exchange

    def keep(self, data):
        """Put a file on the CDN, and return its address."""
        file_id = snowflake()
        self.files[file_id] = data
        return f"{self.url}/attachments/{file_id}"

    def count(self, route):
        return sum(bool(re.search(route, each)) for each in self.requests)

    async def download(self, attachment):
        async with aiohttp.ClientSession() as session, session.get(attachment.url) as response:
            return await response.read()

    async def until(self, condition, what="a condition"):
        """Wait until a function returns something true, and return that."""
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            if time.monotonic() > deadline:
                latest = "\n".join(
                    f"#{m.channel.name}: {m.text} {[*m.buttons, *m.menu]}" for m in self.messages[-8:]
                )
                raise AssertionError(f"Waited in vain for {what}. The latest messages:\n{latest}")
            await asyncio.sleep(0.005)
        return result

    async def finished(self, exchange):
        """Wait until the bot has finished responding to an interaction."""
        if not self.in_process:
            return
        await self.until(lambda: exchange.closed and not _answering(), "the answer to an interaction")
        if exchange.missed and exchange.age < FIRST_RESPONSE:
            self.violations.append("an interaction had no response within 3 s")

    async def invite(self, server):
        server.has_bot = True
        await self.gateway.dispatch("GUILD_CREATE", server.json(self.bot))

    async def kick(self, server):
        server.has_bot = False
        await self.gateway.dispatch("GUILD_DELETE", {"id": server.id})

    async def set_available(self, server, available):
        server.available = available
        if available:
            await self.gateway.dispatch("GUILD_CREATE", server.json(self.bot) | {"unavailable": False})
        else:
            await self.gateway.dispatch("GUILD_DELETE", {"id": server.id, "unavailable": True})

    def private_thread(self):
        """A new private thread. The bot gets no event about it until `add_bot_to`."""
        return self.add(Channel("plans", self.server, self.channel, private=True))

    async def add_bot_to(self, thread):
        thread.has_bot = True
        member = {"id": thread.id, "user_id": self.bot.id, "join_timestamp": LONG_AGO, "flags": 0}
        await self.gateway.dispatch("THREAD_CREATE", thread.json() | {"member": member})

    async def remove_bot_from(self, thread):
        thread.has_bot = False
        change = {"id": thread.id, "guild_id": thread.server.id, "member_count": 1}
        await self.gateway.dispatch("THREAD_MEMBERS_UPDATE", change | {"removed_member_ids": [self.bot.id]})

    async def deny(self, channel, permissions):
        """Take these permissions from the bot in a channel and its threads; 0 gives all back."""
        channel.denied = permissions
        await self.gateway.dispatch("CHANNEL_UPDATE", channel.json())

    async def archive(self, thread, *, locked=False):
        thread.archived, thread.locked = True, locked
        await self.gateway.dispatch("THREAD_UPDATE", thread.json())

    async def delete(self, channel):
        channel.deleted = True
        await self.gateway.dispatch("THREAD_DELETE" if channel.parent else "CHANNEL_DELETE", channel.json())

    def fail(self, route, status, *, code=0, times=1, acted=False, **body):
        """Fail the next requests whose "METHOD /path" matches. With `acted`, they still take effect."""
        self._faults += [(route, acted, DiscordHttpError(status, code, "injected", **body))] * times

    def mend(self):
        """Cancel the injected failures that have not happened yet."""
        self._faults.clear()

    def _admit(self, route):
        try:
            return self.rates.admit(route) if self.rates else {}
        except DiscordHttpError as error:
            self.violations.append(str(error))
            raise

    @web.middleware
    async def _with_faults(self, request, handler):
        route = f"{request.method} {request.path.removeprefix(API)}"
        self.requests.append(route)
        try:
            if self.down:
                raise DiscordHttpError(503, 0, "Service Unavailable")
            for fault in self._faults:
                pattern, acted, error = fault
                if re.search(pattern, route):
                    self._faults.remove(fault)
                    await (handler(request) if acted else request.read())
                    raise error
            headers = self._admit(route)
            response = await handler(request)
            response.headers.update(headers)
            return response
        except DiscordHttpError as error:
            return json_response(error.body, error.status)
        except ConnectionError:
            return web.Response(status=400, text="The bot hung up in mid-request.")
        except web.HTTPException:
            self.violations.append(f"there is no route {request.method} {request.path}")
            raise

    @asynccontextmanager
    async def listening(self):
        """Serve on a free loopback port, with discord.py pointed at it and all other hosts barred."""
        app = web.Application(client_max_size=25 * 1024 * 1024, middlewares=[self._with_faults])
        app.add_routes([*RestApi(self).routes(), web.get("/gateway", self.gateway.serve)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        ticking = asyncio.create_task(self.stopwatch.run())
        try:
            with only_loopback() as refused, pointed_at(self.url):
                yield self
        finally:
            ticking.cancel()
            await runner.cleanup()
            for thread in threading.enumerate():
                if thread.name.startswith("keep-alive"):  # Its last heartbeat needs the event loop.
                    await asyncio.to_thread(thread.join, 1)
        assert not refused, f"The bot tried to reach {refused}"
        assert not self.violations, self.violations


def _answering():
    """Whether an interaction is being handled. No follow-up is marked as last, so look for the task."""
    return any(task.get_name() == "discord.py: on_interaction" for task in asyncio.all_tasks())
