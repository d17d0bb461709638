"""A change and its announcements: they commit together, and only then go out."""

import secrets

import msgspec

from bot.chat.messages import Message, User
from bot.delivery.pictures import BoardPicture
from storage.database import Tables
from storage.outbox import OutboxItem
from storage.session import to_json

AT_ONCE = 0.0
"""As a timer's due time: as soon as the change is committed."""


class Announcement(msgspec.Struct, frozen=True, omit_defaults=True):
    """A message as it waits in the outbox. Its picture is described, not stored."""

    message: Message
    board: BoardPicture | None = None
    drawing: tuple[str, str] | None = None
    """Another kind of picture: the name of a registered drawing, and its subject."""
    opens_thread: str | None = None
    """The title of the thread that this message starts for its game."""
    readers: tuple[User, ...] = ()
    """Who gets it directly if its place will not take it. By default, those whom it notifies."""
    starts_clock: bool = False
    """Whether its delivery starts the clock of its game's turn."""


ANNOUNCEMENT = msgspec.json.Decoder(Announcement)


class Transaction:
    """One transaction. Get one from `App.change` or `Context.change`."""

    def __init__(self, tables: Tables, now: float) -> None:
        self.tables = tables
        self.now = now
        self.parcels: list[OutboxItem] = []
        self.urgent_boards: dict[str, Announcement] = {}
        self.woken: set[str] = set()

    async def announce(
        self,
        announcement: Announcement,
        *,
        platform: str,
        stream: str,
        place: int | None = None,
        person: int | None = None,
        bulk: bool = False,
    ) -> None:
        """Queue a message to a place, or directly to a person. One stream's messages keep their order."""
        parcel = OutboxItem(
            secrets.token_hex(10), platform, place, person, stream, bulk, to_json(announcement)
        )
        if announcement.board and not bulk:
            self.urgent_boards[parcel.key] = announcement
        self.parcels.append(await self.tables.outbox.add(parcel))

    async def set_timer(self, kind: str, subject: str, platform: str, due: float) -> None:
        """Have the job of that kind run once the platform has caught up to `due`."""
        await self.tables.timers.set(kind, subject, platform, due)
        if due == AT_ONCE:
            self.woken.add(platform)
