"""Transactions. A change and its announcements are committed together, and only then sent."""

import secrets
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from random import Random

from bot.delivery.announcement import Announcement
from storage.database import Tables
from storage.outbox import OutboxItem
from storage.session import to_json

AT_ONCE = 0.0
"""As a timer's due time: as soon as the transaction is committed."""


class Transaction:
    """The tables to write to, and what must happen after the commit. Get one from `Store.transaction`."""

    def __init__(self, tables: Tables, now: float) -> None:
        self.tables = tables
        self.now = now
        self.items: list[OutboxItem] = []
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
        """Queue a message for a place, or for a `person` by their account's id.

        Messages of one stream keep their order. `bulk` ones, such as a tournament's first boards, wait behind
        all others.
        """
        item = OutboxItem(secrets.token_hex(10), platform, place, person, stream, bulk, to_json(announcement))
        if announcement.board and not bulk:
            self.urgent_boards[item.key] = announcement
        self.items.append(await self.tables.outbox.add(item))

    async def set_timer(self, kind: str, subject: str, platform: str, due: float) -> None:
        """Have the job of that kind run with `subject`, once the platform has caught up to `due`."""
        await self.tables.timers.set(kind, subject, platform, due)
        if due == AT_ONCE:
            self.woken.add(platform)


@dataclass(frozen=True, slots=True)
class Store:
    """A service's access to stored state, and to the time and randomness that go into it."""

    read: Tables
    """Sees only what is committed."""
    transaction: Callable[[], AbstractAsyncContextManager[Transaction]]
    """Holds the write lock until the block ends, so do slow work before it."""
    now: Callable[[], float]
    rng: Random
