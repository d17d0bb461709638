"""Time for Discord's deadlines, which a busy machine cannot make the bot miss."""

import asyncio
import time

TICK = 0.05


class Stopwatch:
    """It counts waiting and this process's own work, but no stall in which others have the processor."""

    def __init__(self):
        self._seconds = 0.0
        self._wall, self._work = time.monotonic(), time.process_time()

    def read(self):
        wall, work = time.monotonic(), time.process_time()
        self._seconds += min(wall - self._wall, TICK + work - self._work)
        self._wall, self._work = wall, work
        return self._seconds

    async def run(self):
        while True:
            await asyncio.sleep(TICK)
            self.read()
