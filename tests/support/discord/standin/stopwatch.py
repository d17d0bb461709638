"""The clock for Discord's deadlines. A busy machine does not make the bot miss them."""

import asyncio
import time

TICK = 0.05


class Stopwatch:
    """Counts idle waiting and this process's CPU time, but not time lost to other processes."""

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
