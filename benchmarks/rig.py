"""The whole bot on a real database, behind a platform that takes messages at once."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from benchmarks.chance import random_move
from bot.chat.interfaces import Finding, Request
from bot.chat.messages import Message, Place, User
from bot.hosting.host import Bot
from bot.hosting.service import open_bot, warm_up
from bot.runtime.app import RunMode
from rules import Move, Variant

PLATFORM = "bench"
GAMES_IN_A_COMMUNITY = 10
STALE_AFTER = 80
"""Halfmoves after which a script moves a Pawn or captures, so that its game is not drawn."""


def script(variant: Variant, seed: int, plies: int) -> list[str]:
    """A seeded game that does not end and keeps its pieces if it can, as a player would type it."""
    rng, position = random.Random(seed), variant.position()
    typed, seen = [], set()

    def flaws(move: Move) -> tuple[bool, ...]:
        after, stale = move.after, position.halfmove_clock >= STALE_AFTER
        return (
            bool(after.outcome()),
            after.key in seen,
            bool(move.removed),
            stale != (not after.halfmove_clock),
        )

    for ply in range(plies):
        move = random_move(position, rng)
        for _ in range(30):
            if not any(flaws(move)[: 4 if ply > 10 and plies > STALE_AFTER else 2]):
                break
            move = min(move, random_move(position, rng), key=flaws)
        typed.append(move.coordinates if position.read(move.san).question else move.san)
        position = move.after
        seen.add(position.key)
    return typed


@dataclass
class ScriptedGame:
    id: str
    place: Place
    players: tuple[User, User]
    moves: Sequence[str]
    ply: int = 0


class Rig:
    platform = PLATFORM

    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self._numbers = count()
        self._tables = count()
        self._awaited: dict[str, asyncio.Future[Message]] = {}

    async def run(self) -> None:
        while True:
            await self.bot.caught_up(PLATFORM, time.time())
            await asyncio.sleep(5)

    async def send(self, to: Place | User, message: Message, key: str) -> str:
        if message.game and (awaited := self._awaited.pop(message.game.white, None)):
            awaited.set_result(message)
        return key

    async def edit(self, place: Place, message_id: str, message: Message, key: str) -> None:
        """The benchmarks time only what is sent."""

    async def remove(self, place: Place, message_id: str) -> None:
        """The benchmarks time only what is sent."""

    async def open_thread(self, place: Place, message_id: str, title: str) -> str | None:
        return message_id

    def is_remote(self, account: str) -> bool:
        return False

    async def forget(self, account: str) -> None:
        """It keeps nothing."""

    async def check(self) -> Sequence[Finding]:
        return ()

    async def seat(self, variant: Variant, moves: Sequence[str]) -> ScriptedGame:
        """Start a rated game of 3 days a move between two new people."""
        number = next(self._tables)
        white, black = (User(PLATFORM, f"{side}{number}", f"{side} {number}") for side in ("White", "Black"))
        community = str(number // GAMES_IN_A_COMMUNITY)
        place = Place(PLATFORM, community, community)
        await self.say(white, place, f"play {variant.id} @{black.id} color=white setup=default", black)
        board = await self._board(white, black, place, "accept")
        assert board.game
        return ScriptedGame(board.game.id, place, (white, black), moves)

    async def move(self, table: ScriptedGame) -> float:
        """Play the next move. Returns the seconds from the command to its picture's being handed over."""
        start = time.perf_counter()
        line = f"move {table.moves[table.ply]}"
        board = await self._board(table.players[0], table.players[table.ply % 2], table.place, line)
        assert board.files
        table.ply += 1
        return time.perf_counter() - start

    async def say(self, sender: User, place: Place, line: str, *named: User) -> Sequence[Message]:
        """Any command, in which `@ID` mentions one of `named`. It must be taken."""
        event, people = f"{time.time_ns()}-{next(self._numbers)}", {f"@{each.id}": each for each in named}
        replies = await self.bot.handle(Request(event, sender, place, line, time.time(), people))
        assert all(reply.ok for reply in replies), (line, replies)
        return replies

    async def _board(self, white: User, sender: User, place: Place, line: str) -> Message:
        board = self._awaited[white.name] = asyncio.Future[Message]()
        await self.say(sender, place, line, white)
        return await board


@asynccontextmanager
async def running(database: Path) -> AsyncIterator[Rig]:
    async with open_bot(database, time.time, RunMode()) as bot:
        await warm_up()
        rig = Rig(bot)
        bot.app.limiter.enabled = False
        bot.app.adapters[PLATFORM] = rig
        await bot.caught_up(PLATFORM, time.time())
        pulse = asyncio.create_task(rig.run())
        try:
            yield rig
        finally:
            pulse.cancel()
