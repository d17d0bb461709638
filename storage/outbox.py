"""What passes to and from the platforms: announcements, handled events and adapters' notes."""

from collections.abc import Sequence
from typing import NamedTuple

from club.people import Seat
from storage.session import TableQueries

_RESTORED = "", "restored"
"""The platform and key of a note that belongs to no platform."""


class OutboxItem(NamedTuple):
    """An announcement that waits for delivery, to a place or to a person."""

    key: str
    platform: str
    place: int | None
    person: int | None
    """The id of the account that gets it."""
    stream: str
    """Items of one stream to one address are delivered in order."""
    bulk: bool
    body: str
    id: int = 0


class Outbox(TableQueries):
    async def add(self, item: OutboxItem) -> OutboxItem:
        sql = "INSERT INTO outbox VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id"
        return item._replace(id=await self._sql.value(sql, *item[:-1]))

    async def pending(self, platform: str) -> list[OutboxItem]:
        sql = "SELECT key, platform, place, person, stream, bulk, body, id FROM outbox WHERE platform = ?"
        return [OutboxItem(*row) for row in await self._sql.all(f"{sql} ORDER BY id", platform)]

    async def backlog(self) -> int:
        count: int = await self._sql.value("SELECT count(*) FROM outbox")
        return count

    async def holds(self, stream: str, seat: Seat) -> bool:
        """Whether something of a stream has still to reach a seat's place or account."""
        sql = "SELECT 1 FROM outbox WHERE stream = ? AND (place = ? OR person = ?) LIMIT 1"
        return await self._sql.exists(sql, stream, seat.place, seat.account)

    async def remove(self, items: Sequence[OutboxItem]) -> None:
        await self._sql.each("DELETE FROM outbox WHERE id = ? AND key = ?", [(i.id, i.key) for i in items])

    async def note_posts(self, posts: Sequence[tuple[str, str, str, int]]) -> None:
        """Record sent messages, each as its platform, its id there, and the game and stage that it showed."""
        await self._sql.each("INSERT OR REPLACE INTO posts VALUES (?, ?, ?, ?)", posts)

    async def post(self, platform: str, message: str) -> tuple[str, int] | None:
        """The game and the stage that one of the bot's messages showed."""
        sql = "SELECT game, stage FROM posts WHERE platform = ? AND message = ?"
        row = await self._sql.one(sql, platform, message)
        return (row[0], row[1]) if row else None

    async def prune_posts(self, platform: str, before: float) -> None:
        """Forget the messages about games that ended before that time."""
        sql = "DELETE FROM posts WHERE platform = ? AND (SELECT ended_at FROM games WHERE id = game) < ?"
        await self._sql.all(sql, platform, before)


class LiveMessage(NamedTuple):
    message: str
    channel: str
    thread: str | None
    is_root: bool
    """Whether a thread starts at it."""


class LiveMessages(TableQueries):
    """For each place and subject, the message that the next one edits or removes."""

    async def get(self, place: int, subject: str) -> LiveMessage | None:
        sql = "SELECT message, channel, thread, is_root FROM live_messages WHERE place = ? AND subject = ?"
        row = await self._sql.one(sql, place, subject)
        return LiveMessage(*row) if row else None

    async def set(self, place: int, subject: str, live: LiveMessage | None) -> None:
        await self._sql.all("DELETE FROM live_messages WHERE place = ? AND subject = ?", place, subject)
        if live:
            await self._sql.all("INSERT INTO live_messages VALUES (?, ?, ?, ?, ?, ?)", place, subject, *live)


class PostedAnswer(NamedTuple):
    """The command to run when someone answers one of the bot's messages with yes, or with no."""

    platform: str
    message: str
    yes: bool
    person: int | None
    line: str
    stage: int | None
    at: float


class Answers(TableQueries):
    async def add(self, answers: Sequence[PostedAnswer]) -> None:
        await self._sql.each("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?)", answers)

    async def get(self, platform: str, message: str, yes: bool) -> PostedAnswer | None:
        sql = "SELECT * FROM answers WHERE platform = ? AND message = ? AND yes = ?"
        row = await self._sql.one(sql, platform, message, yes)
        return PostedAnswer(*row) if row else None

    async def prune(self, before: float) -> None:
        await self._sql.all("DELETE FROM answers WHERE at < ?", before)


class UnreachedTurn(NamedTuple):
    reason: str
    told: bool
    """Whether the opponent has been told."""


class Unreached(TableQueries):
    """Why a game's messages could not be delivered. Each entry holds for one stage of its game."""

    async def note(self, game: str, reason: str) -> bool:
        """Record a failed delivery. Returns whether it is the first at the game's current stage."""
        before = await self.get(game)
        sql = "INSERT OR REPLACE INTO unreached SELECT id, stage, ?, ? FROM games WHERE id = ?"
        await self._sql.all(sql, reason, bool(before and before.told), game)
        return before is None

    async def get(self, game: str) -> UnreachedTurn | None:
        sql = "SELECT reason, told FROM unreached JOIN games ON id = game AND games.stage = unreached.stage"
        row = await self._sql.one(f"{sql} WHERE game = ?", game)
        return UnreachedTurn(row[0], bool(row[1])) if row else None

    async def set_told(self, game: str) -> None:
        await self._sql.all("UPDATE unreached SET told = 1 WHERE game = ?", game)


class Events(TableQueries):
    async def add(self, platform: str, event: str, at: float) -> bool:
        """Record an event as handled. Returns False if it had been already."""
        sql = "INSERT OR IGNORE INTO events VALUES (?, ?, ?) RETURNING 1"
        return await self._sql.exists(sql, platform, event, at)

    async def prune(self, platform: str, before: float) -> None:
        await self._sql.all("DELETE FROM events WHERE platform = ? AND at < ?", platform, before)


class Notes(TableQueries):
    async def get(self, platform: str, key: str) -> str | None:
        sql = "SELECT value FROM notes WHERE platform = ? AND key = ?"
        value: str | None = await self._sql.value(sql, platform, key)
        return value

    async def set(self, platform: str, key: str, value: str | None) -> None:
        if value is None:
            await self._sql.all("DELETE FROM notes WHERE platform = ? AND key = ?", platform, key)
        else:
            await self._sql.all("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", platform, key, value)

    async def restored(self) -> float | None:
        """When this database was last restored from a backup."""
        value = await self.get(*_RESTORED)
        return None if value is None else float(value)

    async def set_restored(self, at: float) -> None:
        await self.set(*_RESTORED, str(at))
