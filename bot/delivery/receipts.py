"""Records which messages were delivered. Receipts are written in batches, to save commits."""

import asyncio
import logging
from dataclasses import dataclass
from typing import Self

from bot.backoff import Backoff
from bot.chat.messages import Choice, GameBrief, Message
from bot.tasks import Tasks
from storage.database import Database
from storage.outbox import OutboxItem, PostedAnswer
from storage.session import StorageError

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Receipt:
    platform: str
    at: float
    item: OutboxItem | None = None
    """None for a reply, since replies do not go through the outbox."""
    message_id: str | None = None
    game: GameBrief | None = None
    starts_clock: bool = False
    choices: tuple[Choice, ...] = ()
    exercise: str | None = None

    @classmethod
    def of(
        cls,
        platform: str,
        at: float,
        message_id: str | None,
        message: Message,
        item: OutboxItem | None = None,
    ) -> Self:
        exercise = message.exercise.id if message.exercise else None
        return cls(
            platform, at, item, message_id, message.game, message.starts_clock, message.answers, exercise
        )

    @property
    def answers(self) -> list[PostedAnswer]:
        return [
            PostedAnswer(
                self.platform, self.message_id, answer.yes, answer.person, each.line, each.stage, self.at
            )
            for each in self.choices
            if self.message_id and (answer := each.answer)
        ]


class Receipts:
    def __init__(self, db: Database, backoff: Backoff) -> None:
        self._db = db
        self._backoff = backoff
        self._waiting: list[Receipt] = []
        self._writing = asyncio.Lock()
        self._tasks = Tasks()

    def add(self, receipt: Receipt) -> None:
        self._waiting.append(receipt)
        if not self._tasks:
            self._tasks.start(self._write_soon())

    def post(self, platform: str, message_id: str) -> GameBrief | None:
        """The game shown by a message whose receipt is not written yet."""
        posts = (each for each in self._waiting if (each.platform, each.message_id) == (platform, message_id))
        return next((post.game for post in posts), None)

    async def answer(self, platform: str, message_id: str, yes: bool) -> PostedAnswer | None:
        """The command that a yes or a no to a message stands for, even if its receipt is not written yet."""
        waiting = (answer for receipt in self._waiting for answer in receipt.answers)
        found = next((each for each in waiting if each[:3] == (platform, message_id, yes)), None)
        return found or await self._db.read.answers.get(platform, message_id, yes)

    async def exercise(self, platform: str, message_id: str) -> str | None:
        """The id of the exercise that a message showed, even if its receipt is not written yet."""
        posts = (each for each in self._waiting if (each.platform, each.message_id) == (platform, message_id))
        found = next((post.exercise for post in posts), None)
        return found or await self._db.read.exercise_posts.get(platform, message_id)

    def clock_starts(self) -> dict[tuple[str, int], float]:
        """The delivery times of boards whose receipts are not written yet, by game and stage.

        Call it before reading the games: a receipt that has left this list is in the database by then.
        """
        return {(r.game.id, r.game.stage): r.at for r in self._waiting if r.game and r.starts_clock}

    async def write(self) -> None:
        """Store the waiting receipts. If that fails they go on waiting; at worst a message is sent twice."""
        async with self._writing:
            batch = self._waiting[:]
            if not batch:
                return
            try:
                await self._store(batch)
            except StorageError as error:
                log.error("Could not note %d deliveries, and will try again. %s", len(batch), error)
            else:
                del self._waiting[: len(batch)]

    async def close(self) -> None:
        await self._tasks.close()
        await self.write()

    async def _write_soon(self) -> None:
        failures = 0
        while self._waiting:
            await asyncio.sleep(self._backoff.pause(failures))
            first = self._waiting[:1]
            await self.write()
            failures = failures + 1 if first == self._waiting[:1] else 0

    async def _store(self, batch: list[Receipt]) -> None:
        shown = [(each, each.game) for each in batch if each.game]
        posts = [(r.platform, r.message_id, g.id, g.stage) for r, g in shown if r.message_id]
        exercises = [
            (r.platform, r.message_id, r.exercise, r.at) for r in batch if r.message_id and r.exercise
        ]
        async with self._db.write() as tables:
            await tables.exercise_posts.add(exercises)
            await tables.outbox.remove([each.item for each in batch if each.item])
            await tables.outbox.note_posts(posts)
            await tables.answers.add([answer for each in batch for answer in each.answers])
            await tables.games.start_clocks([(g.id, g.stage, r.at) for r, g in shown if r.starts_clock])
