"""The terminal chat in this process: send a line, and get what `oddboard chat --json` would print."""

import io
import json
from contextlib import AsyncExitStack
from datetime import datetime
from pathlib import Path

from bot.adapters.terminal import PLATFORM, TerminalAdapter, TerminalClock, TerminalOptions
from bot.hosting.service import open_bot
from bot.runtime.app import RunMode
from rules import find_variant

NEW_YEAR = datetime.fromisoformat("2027-01-01T12:00Z").timestamp()


class Answer(list):
    """The messages that one line caused, as dictionaries."""

    @property
    def ok(self):
        return all(message["ok"] for message in self)

    @property
    def text(self):
        return "\n".join(message["text"] for message in self)

    @property
    def game(self):
        """The last game that was mentioned."""
        return next((message["game"] for message in reversed(self) if message["game"]), None)

    @property
    def code(self):
        """Of a link, a club or a challenge."""
        return next(filter(None, (message.get("code") or message.get("challenge") for message in self)))

    def at(self, place):
        """The messages that everyone in a place can read."""
        return Answer(message for message in self if message.get("place") == place and not message["to"])

    def to(self, name):
        return Answer(message for message in self if message["to"] == name)

    @property
    def files(self):
        return [Path(name) for message in self for name in message["files"]]


class Chat:
    """`root` is an admin. The clock stands still until a line such as `+1h` moves it."""

    def __init__(self, folder, *, scripted=True, seed=1, now=NEW_YEAR, admins=("root",)):
        self.db = folder / "oddboard.db"
        self.clock = TerminalClock(now)
        self._options = TerminalOptions(folder / "out", json=True, admins=admins)
        self._scripted = scripted
        self._seed = seed
        self._output = io.StringIO()
        self._stack = AsyncExitStack()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *error):
        await self.stop()

    async def stop(self):
        await self._stack.aclose()

    async def start(self):
        mode = RunMode(terminal=True, scripted=self._scripted, steady_clock=True, seed=self._seed)
        self._seed += 1
        self.bot = await self._stack.enter_async_context(open_bot(self.db, self.clock, mode))
        self.app = self.bot.app
        self.terminal = TerminalAdapter(self.bot, self.clock, self._options, self._output)
        self.app.adapters[PLATFORM] = self.terminal
        await self.terminal.run()
        return self._printed()

    async def restart(self, down_for=0):
        """Stop, let some seconds pass, and start. Returns what the start printed."""
        await self.stop()
        self.clock.stopped_at += down_for
        return await self.start()

    async def send(self, line):
        await self.terminal.answer(line)
        return self._printed()

    async def ok(self, *lines):
        """Send lines that must all be taken. Returns the answer to the last."""
        for line in lines:
            answer = await self.send(line)
            assert answer.ok, f"{line!r} was refused: {answer.text}"
        return answer

    async def refused(self, line):
        """Send a line that must be refused. Returns the reason."""
        answer = await self.send(line)
        assert answer and not answer.ok, f"{line!r} was taken: {answer.text}"
        return answer.text

    async def start_game(self, terms="chess", white="alice", black="bob"):
        """Challenge and accept. `terms` is the game's name and any options. Returns the game."""
        challenge = f"{white}: /play {terms} @{black} color=white"
        return (await self.ok(challenge, f"{black}: /accept")).game

    async def play(self, game, *moves):
        """Play moves in a game, each by the player whose turn it is. Returns the last answer."""
        game = (await self.ok(f"{game['white']}: /board game={game['id']}")).game
        for move in moves:
            answer = await self.ok(f"{game['turn']}: /move {move} game={game['id']}")
            game = answer.game
        return answer

    async def win(self, winner, loser, terms="chess"):
        """A game in which both move, and the loser resigns. Returns the last answer."""
        game = await self.start_game(terms, winner, loser)
        await self.open(game)
        return await self.ok(f"{loser}: /resign game={game['id']}")

    async def open(self, game):
        """Have each side push its a-Pawn, which makes a game count for ratings."""
        return await self.play(game, "a3", f"a{find_variant(game['variant']).ranks - 2}")

    async def link(self, first, second):
        code = (await self.ok(f"{first}: /link")).code
        return await self.ok(f"{second}: /link {code}", f"{first}: /confirm")

    async def form_club(self, host, *guests):
        for guest in guests:
            code = (await self.ok(f"[{host}] root: /club invite")).code
            await self.ok(f"[{guest}] root: /club join {code}")

    async def meet(self, white="[hall] alice", black="[attic] bob", terms="chess"):
        """An open challenge, accepted in another place. Returns the game."""
        code = (await self.ok(f"{white}: /play {terms} color=white")).code
        return (await self.ok(f"{black}: /accept {code}")).game

    def _printed(self):
        lines = self._output.getvalue().splitlines()
        self._output.seek(0)
        self._output.truncate()
        return Answer(map(json.loads, lines))
