"""A made-up chat platform with servers, threads and direct messages, on which anything can fail."""

import asyncio
from contextlib import AsyncExitStack
from itertools import count
from typing import NamedTuple

from bot.adapters.terminal import plain
from bot.chat.interfaces import Request
from bot.chat.messages import Message, Place, User
from bot.hosting.service import open_bot
from bot.runtime.app import RunMode
from bot.timings import Timings
from tests.support.chat import NEW_YEAR


class Post(NamedTuple):
    to: Place | User
    message: Message
    key: str
    id: str

    @property
    def text(self):
        return plain(self.message.text, self.message.notify)


class Said(NamedTuple):
    """What one request led to: replies, and announcements."""

    replies: list[Message]
    posts: list[Post]

    @property
    def messages(self):
        return [*self.replies, *(post.message for post in self.posts)]

    @property
    def ok(self):
        return all(message.ok for message in self.replies)

    @property
    def text(self):
        return "\n".join(plain(message.text, message.notify) for message in self.messages)

    @property
    def game(self):
        return next((message.game for message in reversed(self.messages) if message.game), None)


class Platform:
    """`fault` is awaited with each address and message before it is posted, and may raise or wait."""

    def __init__(self, name, venue):
        self.platform = name
        self.hall = self.place("club", "hall")
        self.posts = []
        self.edits = []
        self.removed = []
        self.forgotten = []
        self.fault = None
        self.remote = set()
        self._venue = venue
        self._ids = count(1)

    def place(self, community, channel, thread=None):
        return Place(self.platform, community, channel, thread)

    def direct(self, name):
        return Place(self.platform, f"with-{name}", f"with-{name}", direct=True)

    def user(self, name):
        return User(self.platform, name, name)

    async def send(self, to, message, key):
        if self.fault:
            await self.fault(to, message)
        self.posts.append(Post(to, message, key, f"m{next(self._ids)}"))
        return self.posts[-1].id

    async def edit(self, place, message_id, message, key):
        if self.fault:
            await self.fault(place, message)
        self.edits.append(Post(place, message, key, message_id))

    async def remove(self, place, message_id):
        self.removed.append(message_id)

    async def open_thread(self, place, message_id, title):
        return f"thread-{message_id}"

    def is_remote(self, account):
        return account in self.remote

    async def forget(self, account):
        self.forgotten.append(account)

    def request(self, name, line, place=None, **fields):
        people = {word: self.user(word[1:]) for word in line.replace("=", " ").split() if word[0] == "@"}
        usual = {"event_id": f"e{next(self._ids)}", "sent_at": self._venue.bot.now()}
        usual |= {"sender": self.user(name), "call": line, "people": people, "admin": name == "root"}
        return Request(place=place or self.hall, **usual | fields)

    async def handle(self, name, line, place=None, **fields):
        """Without waiting for delivery."""
        return list(await self._venue.bot.handle(self.request(name, line, place, **fields)))

    async def say(self, name, line, place=None, **fields):
        before = len(self.posts)
        replies = await self.handle(name, line, place, **fields)
        await self._venue.app.settle()
        return Said(replies, self.posts[before:])

    async def ok(self, name, line, place=None, **fields):
        said = await self.say(name, line, place, **fields)
        assert said.ok, f"{line!r} was refused: {said.text}"
        return said

    async def refused(self, name, line, place=None, **fields):
        said = await self.say(name, line, place, **fields)
        assert not said.ok, f"{line!r} was taken: {said.text}"
        return said.text

    async def press(self, name, message, label, place=None):
        choice = next(each for each in (*message.choices, *message.menu) if each.label.startswith(label))
        return await self.say(name, choice.line, place, stage=choice.stage, pressed=True)

    async def start_game(self, terms="chess", white="alice", black="bob", place=None):
        """Returns the game's id."""
        await self.ok(white, f"play {terms} @{black} color=white", place)
        return (await self.ok(black, f"accept @{white}", place)).game.id

    async def catch_up(self):
        """Tell the bot that it has had all that was sent until now. Returns what it then posts."""
        before = len(self.posts)
        await self._venue.bot.caught_up(self.platform, self._venue.now)
        await self._venue.app.settle()
        return Said([], self.posts[before:])


class Venue:
    """A hosted bot on two platforms, `one` and `two`. Time passes when a test adds to `now`."""

    def __init__(self, folder, *, steady_clock=True, timings=None, processes=False):
        self.db = folder / "oddboard.db"
        self.now = NEW_YEAR
        self.one, self.two = Platform("one", self), Platform("two", self)
        self._mode = RunMode(
            steady_clock=steady_clock, costly_in_thread=not processes, timings=timings or Timings()
        )
        self._stack = AsyncExitStack()

    async def __aenter__(self):
        self.bot = await self._stack.enter_async_context(open_bot(self.db, lambda: self.now, self._mode))
        self.app = self.bot.app
        self.app.adapters |= {"one": self.one, "two": self.two}
        for platform in (self.one, self.two):
            await platform.catch_up()
        return self

    async def __aexit__(self, *error):
        await self._stack.aclose()

    async def restart(self, down_for=0):
        await self._stack.aclose()
        self.now += down_for
        await self.__aenter__()

    async def form_club(self):
        invited = await self.one.ok("root", "club invite")
        await self.two.ok("root", f"club join {invited.replies[0].extra['code']}")

    async def meet(self, terms="chess"):
        """Alice on `one` plays White against bob on `two`. Returns the game's id."""
        challenge = await self.one.ok("alice", f"play {terms} color=white")
        return (await self.two.ok("bob", f"accept {challenge.posts[0].message.extra['challenge']}")).game.id

    async def game(self, game_id):
        return await self.app.db.read.games.get(game_id)

    async def moves(self, game_id):
        return [ply.san for ply in await self.app.db.read.games.log(game_id, 1)]


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110 - the condition is any expression
            await asyncio.sleep(0.005)
