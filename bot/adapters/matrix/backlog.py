"""News that is still being read. A room whose history is slow to come is put off, and the others go on."""

from __future__ import annotations

import asyncio
import logging
from collections import deque

from bot.adapters.matrix import batch
from bot.adapters.matrix.client import Client, Json, MatrixError
from bot.adapters.matrix.pacing import RETRIES, pauses
from bot.adapters.matrix.timeline import Event, News
from bot.tasks import stop

log = logging.getLogger(__name__)

PATIENCE = 3.0
"""Seconds for which all rooms wait, so that a person's commands in several rooms keep their order."""


class Backlog:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._queues: dict[str, deque[tuple[News, asyncio.Task[list[Event]]]]] = {}
        self._syncs = 0
        self.put_off: frozenset[str] = frozenset()

    async def get(self, path: str) -> Json:
        """Only failures between good syncs count against a room. An outage is waited out."""
        waits, failures = pauses(), 0
        while True:
            syncs = self._syncs
            try:
                return await batch.get(self._client, path)
            except MatrixError as error:
                if not error.passing:
                    raise
                await asyncio.sleep(max(next(waits), error.retry_after))
                if self._syncs > syncs and not error.limited and (failures := failures + 1) > RETRIES:
                    raise

    def add(self, news: News) -> None:
        self._queues.setdefault(news.room_id, deque()).append((news, asyncio.create_task(news.read())))

    async def take(self) -> list[tuple[News, list[Event]]]:
        """What has been read, as far as nothing earlier in its room is missing. Call it after each sync."""
        self._syncs += 1
        if fresh := [queue[-1][1] for room_id, queue in self._queues.items() if room_id not in self.put_off]:
            await asyncio.wait(fresh, timeout=PATIENCE)
        ready = []
        for room_id, queue in list(self._queues.items()):
            while queue and queue[0][1].done():
                news, task = queue.popleft()
                if error := task.exception():
                    log.error("Skipped some events of %s.", room_id, exc_info=error)
                else:
                    ready.append((news, task.result()))
            if not queue:
                del self._queues[room_id]
            elif room_id not in self.put_off:
                log.warning("Put off %s, and stopped its clocks, until its history can be read.", room_id)
        self.put_off = frozenset(self._queues)
        return ready

    async def drop(self, room_id: str) -> None:
        await stop([task for _, task in self._queues.pop(room_id, ())])

    async def close(self) -> None:
        for room_id in list(self._queues):
            await self.drop(room_id)
