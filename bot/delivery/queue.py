"""Taking announcements from the outbox to the platforms: at least once, and in order for each game.

Each channel and each person has a lane of its own, so that a dead one delays no other.
"""

import asyncio
import logging
import math
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from bot.backoff import Backoff
from bot.chat.interfaces import DeliveryError
from bot.tasks import Tasks
from storage.database import Database
from storage.outbox import OutboxItem
from storage.session import StorageError

SENDS_AT_ONCE = 16
"""Across the lanes of one platform, for bulk announcements and retries."""

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Attempt:
    parcel: OutboxItem
    failures: int = 0
    not_before: float = 0
    drawing: asyncio.Task[object] | None = None
    """Costly pictures that are being drawn for it. Meanwhile other streams go ahead."""

    @property
    def due(self) -> float:
        return math.inf if self.drawing and not self.drawing.done() else self.not_before


@dataclass(slots=True)
class _Lane:
    waiting: list[_Attempt] = field(default_factory=list)
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    def heads(self) -> list[_Attempt]:
        """The first of each stream; streams with anything urgent in them come first."""
        heads: dict[str, _Attempt] = {}
        for attempt in self.waiting:
            heads.setdefault(attempt.parcel.stream, attempt)
        urgent = {attempt.parcel.stream for attempt in self.waiting if not attempt.parcel.bulk}
        return sorted(heads.values(), key=lambda attempt: attempt.parcel.stream not in urgent)


class DeliveryQueue:
    def __init__(
        self,
        db: Database,
        retry: Backoff,
        send: Callable[[OutboxItem], Awaitable[None]],
        prepare: Callable[[OutboxItem], asyncio.Task[object] | None] | None = None,
    ) -> None:
        """`prepare` begins whatever slow work a parcel needs before it can be sent."""
        self._db = db
        self._retry = retry
        self._prepare = prepare
        self._send = send
        self._lanes: dict[tuple[int | None, int | None], _Lane] = {}
        self._open: set[str] = set()
        self._held: dict[str, list[OutboxItem]] = {}
        self._slots: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(SENDS_AT_ONCE))
        self._tasks = Tasks()

    async def open(self, platform: str) -> None:
        """Begin delivering to a platform, starting with what is already stored."""
        if platform in self._open or platform in self._held:
            return
        # What commits during the read may or may not be in it, so it is held and merged.
        held = self._held[platform] = []
        try:
            stored = await self._db.read.outbox.pending(platform)
        finally:
            del self._held[platform]
        self._open.add(platform)
        self.add({parcel.key: parcel for parcel in (*stored, *held)}.values())

    def add(self, parcels: Iterable[OutboxItem]) -> None:
        """Take parcels that have just been committed."""
        for parcel in parcels:
            if parcel.platform in self._open:
                self._enqueue(parcel)
            elif parcel.platform in self._held:
                self._held[parcel.platform].append(parcel)

    def hurry(self, platform: str) -> None:
        """A platform is back: stop backing off."""
        for lane in self._lanes.values():
            for attempt in lane.waiting:
                if attempt.parcel.platform == platform:
                    attempt.not_before = 0
                    lane.changed.set()

    async def idle(self) -> None:
        await self._tasks.idle()

    async def close(self) -> None:
        await self._tasks.close()

    def _enqueue(self, parcel: OutboxItem) -> None:
        address = parcel.place, parcel.person
        if address not in self._lanes:
            self._lanes[address] = _Lane()
            self._tasks.start(self._drive(address))
        lane, drawing = self._lanes[address], self._prepare(parcel) if self._prepare else None
        if drawing:
            drawing.add_done_callback(lambda _: lane.changed.set())
        lane.waiting.append(_Attempt(parcel, drawing=drawing))
        lane.changed.set()

    async def _drive(self, address: tuple[int | None, int | None]) -> None:
        lane = self._lanes[address]
        while lane.waiting:
            heads, now = lane.heads(), time.monotonic()
            if attempt := next((each for each in heads if each.due <= now), None):
                if await self._try(attempt):
                    lane.waiting.remove(attempt)
                continue
            lane.changed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(min(self._retry.longest, *(each.due - now for each in heads))):
                    await lane.changed.wait()
        del self._lanes[address]

    async def _try(self, attempt: _Attempt) -> bool:
        parcel = attempt.parcel
        try:
            if parcel.bulk or attempt.failures:
                async with self._slots[parcel.platform]:
                    await self._send(parcel)
            else:
                await self._send(parcel)
        except Exception as error:
            pause = self._retry.pause(attempt.failures)
            if isinstance(error, DeliveryError):
                pause = max(pause, error.retry_after)
            attempt.failures += 1
            attempt.not_before = time.monotonic() + pause
            trace = not isinstance(error, DeliveryError | StorageError)
            note = "%s: a message about %s will be tried again in %.0f s: %s"
            log.warning(note, parcel.platform, parcel.stream, pause, error, exc_info=trace)
            return False
        return True
