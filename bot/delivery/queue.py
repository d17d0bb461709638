"""Queues announcements for the platforms. Each is sent at least once, and a game's go in order.

Each channel and each person has a separate queue, so that one that fails delays no other.
"""

import asyncio
import logging
import math
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from bot.chat.interfaces import DeliveryError
from bot.tasks import Tasks
from bot.timings import Timings
from storage.database import Database
from storage.outbox import OutboxItem
from storage.session import StorageError

SENDS_AT_ONCE = 16
"""The most bulk announcements and retries that are sent to one platform at a time."""

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Queued:
    item: OutboxItem
    failures: int = 0
    not_before: float = 0
    drawing: asyncio.Task[object] | None = None
    """The task that draws its slow pictures. Other streams go ahead until it ends."""

    @property
    def due(self) -> float:
        return math.inf if self.drawing and not self.drawing.done() else self.not_before


@dataclass(slots=True)
class _AddressQueue:
    waiting: list[_Queued] = field(default_factory=list)
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    def heads(self) -> list[_Queued]:
        """The first item of each stream. Streams that hold only bulk items come last, and wait for pictures
        that are being drawn for earlier items.
        """
        heads: dict[str, _Queued] = {}
        urgent = {queued.item.stream for queued in self.waiting if not queued.item.bulk}
        drawing = False
        for queued in self.waiting:
            if queued.item.stream in urgent or not drawing:
                heads.setdefault(queued.item.stream, queued)
            drawing = drawing or queued.due == math.inf
        return sorted(heads.values(), key=lambda queued: queued.item.stream not in urgent)


class DeliveryQueue:
    def __init__(
        self,
        db: Database,
        timings: Timings,
        send: Callable[[OutboxItem], Awaitable[None]],
        prepare: Callable[[OutboxItem], asyncio.Task[object] | None] | None = None,
        *,
        one_queue: bool = False,
    ) -> None:
        """`prepare` begins any slow work that an item needs before it can be sent.

        With `one_queue`, channels and people share a queue, so that the order of their messages repeats.
        """
        self._one_queue = one_queue
        self._db = db
        self._retry = timings.delivery_retry
        self._prepare = prepare
        self._send = send
        self._queues: dict[tuple[int | None, int | None], _AddressQueue] = {}
        self._open: set[str] = set()
        self._held: dict[str, list[OutboxItem]] = {}
        self._slots: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(SENDS_AT_ONCE))
        self._tasks = Tasks(timings.cancel_again)

    async def open(self, platform: str) -> None:
        """Begin delivering to a platform, starting with what is already stored."""
        if platform in self._open or platform in self._held:
            return
        # Items that commit during this read may or may not be in its result, so they are held and merged.
        held = self._held[platform] = []
        try:
            stored = await self._db.read.outbox.pending(platform)
        finally:
            del self._held[platform]
        self._open.add(platform)
        self.add({item.key: item for item in (*stored, *held)}.values())

    def add(self, items: Iterable[OutboxItem]) -> None:
        """Queue items that have just been committed."""
        for item in items:
            if item.platform in self._open:
                self._enqueue(item)
            elif item.platform in self._held:
                self._held[item.platform].append(item)

    def hurry(self, platform: str) -> None:
        """Retry a platform's items at once, because it has come back."""
        for queue in self._queues.values():
            for queued in queue.waiting:
                if queued.item.platform == platform:
                    queued.not_before = 0
                    queue.changed.set()

    async def idle(self) -> None:
        await self._tasks.idle()

    async def close(self) -> None:
        await self._tasks.close()

    def _enqueue(self, item: OutboxItem) -> None:
        address = (None, None) if self._one_queue else (item.place, item.person)
        if address not in self._queues:
            self._queues[address] = _AddressQueue()
            self._tasks.start(self._send_all(address))
        queue, drawing = self._queues[address], self._prepare(item) if self._prepare else None
        if drawing:
            drawing.add_done_callback(lambda _: queue.changed.set())
        queue.waiting.append(_Queued(item, drawing=drawing))
        queue.changed.set()

    async def _send_all(self, address: tuple[int | None, int | None]) -> None:
        queue = self._queues[address]
        while queue.waiting:
            heads, now = queue.heads(), time.monotonic()
            if queued := next((each for each in heads if each.due <= now), None):
                if await self._try(queued):
                    queue.waiting.remove(queued)
                continue
            queue.changed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(min(self._retry.longest, *(each.due - now for each in heads))):
                    await queue.changed.wait()
        del self._queues[address]

    async def _try(self, queued: _Queued) -> bool:
        item = queued.item
        try:
            if item.bulk or queued.failures:
                async with self._slots[item.platform]:
                    await self._send(item)
            else:
                await self._send(item)
        except Exception as error:
            pause = self._retry.pause(queued.failures)
            if isinstance(error, DeliveryError):
                pause = max(pause, error.retry_after)
            queued.failures += 1
            queued.not_before = time.monotonic() + pause
            trace = not isinstance(error, DeliveryError | StorageError)
            note = "%s: a message about %s will be tried again in %.0f s: %s"
            log.warning(note, item.platform, item.stream, pause, error, exc_info=trace)
            return False
        return True
