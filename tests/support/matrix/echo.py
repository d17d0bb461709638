"""The adapter alone, under a host that echoes what it is asked."""

import asyncio
import time
from collections import Counter
from uuid import uuid4

import pytest

from bot.adapters.matrix import MatrixAdapter
from bot.chat.command_spec import Command, Kind, Option
from bot.chat.interfaces import DeliveryError
from bot.chat.messages import Message, Place
from bot.tasks import stop
from tests.support.matrix.players import until

BOARD = Message(("board",))
COMMANDS = (
    Command("move", "Move", (Option("move", "The move"),)),
    Command("play", "Play", (Option("opponent", "Whom", Kind.PERSON, choices=("solo", "computer")),)),
    Command("tournament add", "Add", (Option("player", "Whom", Kind.PERSON),)),
    *(Command(name, name) for name in ("help", "render", "try", "resign", "pgn", "rules", "board")),
)


class EchoHost:
    """Answers each request with its own text, or with what `script` holds for that text."""

    commands = COMMANDS

    def __init__(self):
        self.requests = []
        self.script = {}
        self.holds = {}
        """An asyncio event by a request's text. That request is not answered until the event is set."""
        self.memory = {}
        self.posts = {}
        self.moves = []
        self.players = set()
        self.standing_still = None
        self.calls = Counter()
        self.caught_up_to = 0

    @property
    def lines(self):
        return [request.call for request in self.requests]

    def now(self):
        return time.time()

    def introduction(self):
        return Message(("Hello",))

    async def handle(self, request):
        self.requests.append(request)
        if request.call in self.holds:
            await self.holds[request.call].wait()
        return self.script.get(request.call, [Message((request.call,))])

    async def posted(self, platform, message_id, message):
        self.posts[message_id] = message

    async def caught_up(self, platform, at):
        self.calls["caught_up"] += 1
        self.caught_up_to = at

    async def unavailable(self, platform, communities):
        self.standing_still = set(communities)

    async def went_down(self, platform):
        self.calls["went_down"] += 1

    async def recall(self, platform, key):
        return self.memory.get(key)

    async def remember(self, platform, key, value):
        self.memory[key] = value

    async def plays_in(self, user, community):
        return user.id in self.players

    async def community_moved(self, platform, old, new):
        self.moves.append((old, new))


class EchoBot:
    def __init__(self, config):
        self.config = config
        self.host = EchoHost()
        self.adapter = self.task = None

    def launch(self):
        self.adapter = MatrixAdapter(self.config, self.host)
        self.task = asyncio.create_task(self.adapter.run())

    async def start(self):
        before = self.host.calls["caught_up"]
        self.launch()
        await until(lambda: self.host.calls["caught_up"] > before or self.task.done())
        if self.task.done():
            self.task.result()

    async def stop(self):
        if self.task:
            await stop([self.task])

    async def restart(self):
        await self.stop()
        await self.start()


async def announce(bot, room, message=BOARD, *, thread=None, key=None):
    return await bot.adapter.send(Place("matrix", room, room, thread), message, key or uuid4().hex[:25])


async def refusal(bot, room, **how):
    with pytest.raises(DeliveryError) as raised:
        await announce(bot, room, **how)
    return raised.value
