"""Keeps a place quiet by editing or removing the bot's own earlier messages."""

import asyncio
import logging
from dataclasses import dataclass

from msgspec.structs import replace

from bot.chat.interfaces import Adapter, DeliveryError
from bot.chat.messages import Message, Place
from storage.database import Database
from storage.outbox import LiveMessage, OutboxItem

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class LivePost:
    """The message about one subject in an item's place, which is at `home`."""

    db: Database
    adapter: Adapter
    item: OutboxItem
    home: Place
    subject: str
    timeout: float

    async def edit(self, message: Message) -> bool:
        """False if there is nothing to edit, so that it must be posted. Raises if the fault may pass."""
        if (live := await self._stored()) is None or live.channel != self.home.channel:
            return False
        try:
            async with asyncio.timeout(self.timeout):
                await self.adapter.edit(
                    replace(self.home, thread=live.thread), live.message, message, self.item.key
                )
        except DeliveryError as error:
            if error.retry_after:
                raise
            return False
        except TimeoutError:
            return False
        return True

    async def note(self, live: LiveMessage | None) -> None:
        assert self.item.place
        async with self.db.write() as tables:
            await tables.live_messages.set(self.item.place, self.subject, live)

    async def remove_board(self, successor: str, message: Message) -> None:
        """Remove the board before, if the platform will. One at which a thread starts becomes words."""
        if (live := await self._stored()) is None or live.message == successor:
            return
        place = replace(self.home, channel=live.channel, thread=live.thread)
        try:
            async with asyncio.timeout(self.timeout):
                if live.is_root and (game := message.game):
                    words = Message(
                        (f"Game {game.id}: {game.white} – {game.black}. The board is in its thread.",)
                    )
                    await self.adapter.edit(place, live.message, words, f"{self.item.key} root")
                else:
                    await self.adapter.remove(place, live.message)
        except (DeliveryError, TimeoutError) as error:
            log.warning("%s: an old board of %s stays: %s", self.item.platform, self.item.stream, error)

    async def _stored(self) -> LiveMessage | None:
        assert self.item.place
        return await self.db.read.live_messages.get(self.item.place, self.subject)
