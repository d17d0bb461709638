"""Drawing an announcement's pictures. A board is begun while its move is still on its way to the disk."""

from __future__ import annotations

import asyncio
import logging
from typing import TYPE_CHECKING

from msgspec.structs import replace

from bot.chat.messages import Message
from bot.delivery.pictures import BoardPicture, drawn
from bot.runtime.transaction import ANNOUNCEMENT, Announcement
from bot.tasks import stop
from storage.outbox import OutboxItem

if TYPE_CHECKING:
    from bot.runtime.app import App

MAX_BEGUN = 32
"""Beyond so many that wait for delivery or were never committed, the oldest is thrown away."""

log = logging.getLogger(__name__)


class Attachments:
    def __init__(self, app: App) -> None:
        self._app = app
        self._begun: dict[str, asyncio.Task[Message]] = {}
        self._costly: dict[str, asyncio.Task[Message]] = {}

    def begin(self, key: str, announcement: Announcement) -> None:
        """Only for a board: any other drawing reads what is not committed yet."""
        self._begun[key] = asyncio.create_task(self._draw(announcement))
        if len(self._begun) > MAX_BEGUN:
            self._begun.pop(next(iter(self._begun))).cancel()

    def prepare(self, parcel: OutboxItem) -> asyncio.Task[Message] | None:
        """Begin a committed announcement's costly drawing, if any, so that no board waits behind it."""
        announcement = ANNOUNCEMENT.decode(parcel.body)
        if announcement.drawing is None:
            return None
        self._costly[parcel.key] = asyncio.create_task(self._draw(announcement))
        return self._costly[parcel.key]

    async def illustrated(self, key: str, announcement: Announcement) -> Message:
        """The message with its picture."""
        begun = self._begun.pop(key, None) or self._costly.pop(key, None)
        return await (begun or self._draw(announcement))

    async def close(self) -> None:
        await stop([*self._begun.values(), *self._costly.values()])

    async def _draw(self, announcement: Announcement) -> Message:
        """A picture that cannot be drawn must not hold up the words."""
        app, message = self._app, announcement.message
        try:
            if announcement.board:
                return await app.off_loop(_with_board, message, announcement.board)
            if announcement.drawing:
                kind, subject = announcement.drawing
                return replace(message, files=tuple(await app.features.drawings[kind](app, subject)))
        except Exception:
            log.exception("A picture could not be drawn, so its message goes without it.")
        return message


def _with_board(message: Message, board: BoardPicture) -> Message:
    scene = board.scene()
    return replace(message, files=(drawn(scene, board.name, board.alt),), board_text=scene.diagram.text())
