"""A host with a few commands and no games, for testing the adapter by itself."""

import asyncio
import time
from contextlib import asynccontextmanager
from dataclasses import replace

from bot.adapters.discord import DiscordAdapter
from bot.chat.command_spec import Command, Kind, Option
from bot.chat.messages import Message, Place, User
from bot.tasks import stop

GAME = Option("game", "Which game", suggested=True)
COMMANDS = (
    Command(
        "play",
        "Start a game",
        (
            Option("variant", "The game", positional=True, choices=("super", "chess")),
            Option("opponent", "Who", Kind.PERSON, positional=True, choices=("computer", "solo")),
            Option("level", "How strong", Kind.NUMBER, bounds=(1, 8)),
            Option("rated", "Whether it counts", Kind.FLAG),
            Option("fen", "The start", spaces=True, limit=9000),
        ),
    ),
    Command(
        "move",
        "Play a move",
        (
            GAME,
            Option("move", "The move", required=True, positional=True, spaces=True, suggested=True, limit=80),
            Option("at", "The stage", hidden=True),
        ),
    ),
    Command("board", "Show the board", (GAME,)),
    Command("render", "Draw a position", (Option("fen", "The position", spaces=True),), anywhere=True),
    Command("pick", "Choose a piece", hidden=True),
    Command("tournament join", "Enter", (Option("name", "Which", required=True, positional=True),)),
    Command("tournament list", "List them"),
)


class FakeHost:
    """Answers every request with `replies`, once `may_answer` is set."""

    commands = COMMANDS

    def __init__(self):
        self.replies = [Message(("Done.",))]
        self.suggestions = []
        self.may_answer = asyncio.Event()
        self.may_answer.set()
        self.requests = []
        self.completing = None
        self.reports = []
        """The time of each `caught_up`, and None for each `went_down`."""
        self.unavailable_reports = []
        """Each set of unavailable servers, with the length of `reports` at that time."""
        self.flag_is_due = False
        self.flag_checks = 0
        """How often `flag_due` was asked."""
        self.shown = []
        self.memory = {}
        self.known = set()

    def now(self):
        return time.time()

    def introduction(self):
        return Message(("Hello, I host chess variants.",))

    async def handle(self, request):
        self.requests.append(request)
        await self.may_answer.wait()
        return self.replies

    async def suggest(self, request, option):
        self.completing = (request.call, option)
        await self.may_answer.wait()
        return self.suggestions

    async def caught_up(self, platform, at):
        self.reports.append(at)

    async def flag_due(self, platform):
        self.flag_checks += 1
        return self.flag_is_due

    async def unavailable(self, platform, communities):
        self.unavailable_reports.append((set(communities), len(self.reports)))

    async def posted(self, platform, message_id, message):
        self.shown.append(message)

    async def went_down(self, platform):
        self.reports.append(None)

    async def recall(self, platform, key):
        return self.memory.get(key)

    async def remember(self, platform, key, value):
        self.memory[key] = value

    async def knows(self, user):
        return user.id in self.known


@asynccontextmanager
async def running_adapter(discord, config, host, **settings):
    """Run the adapter for the block, which is entered at its first `caught_up`."""
    adapter = DiscordAdapter(replace(config, **settings), host)
    host.reports.clear()
    task = asyncio.create_task(adapter.run())
    try:
        await discord.until(lambda: host.reports or (task.done() and task.result()), "the adapter to connect")
        yield adapter
        assert not task.done(), task.exception()
    finally:
        await stop([task])


def user(person, nickname=""):
    return User("discord", person.id, person.account.name, nickname)


def place(channel):
    if channel.parent:
        return Place("discord", channel.server.id, channel.parent.id, channel.id)
    return Place("discord", channel.server.id, channel.id)
