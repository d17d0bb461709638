"""Draws the pictures of announcements, and begins each as early as it safely can."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence

from cachetools import FIFOCache
from msgspec.structs import replace

from bot.catalog import Catalog
from bot.chat.messages import File, Message
from bot.delivery.announcement import ANNOUNCEMENT_DECODER, Announcement
from bot.delivery.pictures import BoardPicture, drawn
from bot.tasks import off_loop, stop
from storage.outbox import OutboxItem

Drawing = Callable[[str], Awaitable[Sequence[File]]]
"""Draws the files for the subject of an `Announcement.drawing`."""

MAX_EARLY_BOARDS = 32
"""Beyond this many undelivered boards the oldest is dropped, and is drawn again when it is needed."""

log = logging.getLogger(__name__)


class Attachments:
    def __init__(self) -> None:
        self.drawings: Catalog[Drawing] = Catalog()
        self._boards: FIFOCache[str, asyncio.Task[Message]] = FIFOCache(MAX_EARLY_BOARDS)
        self._others: dict[str, asyncio.Task[Message]] = {}

    def begin_board(self, key: str, announcement: Announcement) -> None:
        """Draw a board while its transaction commits. A board needs nothing from the database."""
        if len(self._boards) == MAX_EARLY_BOARDS:
            self._boards.popitem()[1].cancel()
        self._boards[key] = asyncio.create_task(self._draw(announcement))

    def begin_drawing(self, item: OutboxItem) -> asyncio.Task[Message] | None:
        """Begin a committed item's slow drawing, if it has one, so that boards need not wait behind it."""
        announcement = ANNOUNCEMENT_DECODER.decode(item.body)
        if announcement.drawing is None:
            return None
        self._others[item.key] = asyncio.create_task(self._draw(announcement))
        return self._others[item.key]

    async def attach(self, key: str, announcement: Announcement) -> Message:
        """The announcement's message with its pictures."""
        begun = self._boards.pop(key, None) or self._others.pop(key, None)
        return await (begun or self._draw(announcement))

    async def close(self) -> None:
        await stop([*self._boards.values(), *self._others.values()])

    async def _draw(self, announcement: Announcement) -> Message:
        message = announcement.message
        try:
            if announcement.board:
                return await off_loop(_with_board, message, announcement.board)
            if announcement.drawing:
                kind, subject = announcement.drawing
                return replace(message, files=tuple(await self.drawings[kind](subject)))
        except Exception:
            log.exception("A picture could not be drawn, so its message goes without it.")
        return message


def _with_board(message: Message, board: BoardPicture) -> Message:
    scene = board.scene()
    return replace(message, files=(drawn(scene, board.name, board.alt),), board_text=scene.diagram.text())
