"""The whole bot in this process, on every platform that its configuration names."""

import asyncio
import logging
from contextlib import AsyncExitStack

from bot.hosting.service import serving

NEW_YEAR = 1798761600.0
PATIENCE = 120


def assert_clean_log(caplog, *secrets):
    """For a fixture's end: no error and no secret was logged at any time in the test."""
    records = caplog.get_records("setup") + caplog.get_records("call") + caplog.records
    for record in records:
        text = caplog.handler.format(record)
        assert record.levelno < logging.ERROR, text
        assert not any(secret in text for secret in secrets), text


class WholeBot:
    """It serves within an `async with` block. Its clock stands still until `wait` or a test moves `now`."""

    def __init__(self, config):
        self.config = config
        self.now = NEW_YEAR
        self.service = None
        self._running = AsyncExitStack()

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.stop()
            raise
        return self

    async def __aexit__(self, *_):
        await self.stop()

    @property
    def app(self):
        return self.service.bot.app

    async def start(self):
        started = serving(self.config, lambda: self.now, seed=1, steady_clock=True)
        self.service = await self._running.enter_async_context(started)
        await self.catch_up()

    async def stop(self):
        await self._running.aclose()

    async def restart(self):
        await self.stop()
        await self.start()

    async def wait(self, seconds, *platforms):
        """Let time pass while the bot is up."""
        await self.settle()
        self.now += seconds
        await self.catch_up(*platforms)

    async def catch_up(self, *platforms):
        """Wait until these platforms, or all, have been heard up to now, and what is due has been done."""
        for platform in platforms or self.service.platforms:
            await self._reaches(platform, self.now)
            self.app.timers.wake(platform)
        await self.settle()

    async def notices_outage(self, platform):
        await self._reaches(platform, None)

    async def settle(self):
        async with asyncio.timeout(PATIENCE):
            await self.app.timers.idle()
            await self.app.delivery.idle()

    async def stored(self, game_id):
        await self.app.receipts.write()
        return await self.app.db.read.games.get(game_id)

    async def _reaches(self, platform, horizon):
        task = self.service.platforms[platform]
        async with asyncio.timeout(PATIENCE):
            while self.app.uptime.horizon(platform) != horizon:
                assert not task.done(), task.result()
                await asyncio.sleep(0.005)
