"""Starts and stops the whole bot."""

import asyncio
import gc
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from bot.chat.interfaces import Adapter, Finding, Host, PlatformError
from bot.config import Config
from bot.hosting.host import Bot
from bot.runtime.app import App, RunMode
from bot.tasks import off_loop, stop
from rules import VARIANTS, Variant
from storage.database import open_database, require_not_emptied
from storage.session import StorageError

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_bot(path: Path, clock: Callable[[], float], mode: RunMode) -> AsyncIterator[Bot]:
    """The bot on a database, with no adapter yet: add them to `bot.app.adapters`."""
    require_not_emptied(path, Config(db=path).matrix_store)
    async with open_database(path) as db:
        app = App(db, clock, mode)
        try:
            bot = Bot(app)
            await bot.date.check_at_start()
            yield bot
        finally:
            try:
                await app.close()
            except StorageError as error:
                log.error("Could not note the time of stopping. %s", error)


async def warm_up() -> None:
    """Build each game's tables now, so that neither a player nor the event loop waits for them later."""
    for variant in VARIANTS:
        await off_loop(_exercise, variant)
    # A full collection stops every thread, and would spend most of its time on these lasting objects.
    gc.freeze()


def _exercise(variant: Variant) -> None:
    start = variant.position()
    start.outcome()
    variant.setup()


async def platform_findings(config: Config) -> AsyncIterator[Finding]:
    """What each configured platform says of the bot's credentials and permissions."""
    for adapter in adapters_for(config, cast(Host, None)):  # `Adapter.check` does not use the host.
        for finding in await adapter.check():
            yield finding


def adapters_for(config: Config, host: Host) -> list[Adapter]:
    """An adapter for each configured platform. Each large library is imported only if it is needed."""
    adapters: list[Adapter] = []
    if config.discord_token:
        from bot.adapters.discord import DiscordAdapter

        adapters.append(DiscordAdapter(config, host))
    if config.matrix:
        from bot.adapters.matrix import MatrixAdapter

        adapters.append(MatrixAdapter(config, host))
    return adapters


@dataclass(frozen=True, slots=True)
class Service:
    bot: Bot
    platforms: dict[str, asyncio.Task[str]]
    """The task that serves each platform. It ends only if that fails, and returns the reason."""


@asynccontextmanager
async def serving(
    config: Config,
    clock: Callable[[], float] | None = None,
    seed: int | None = None,
    steady_clock: bool = False,
) -> AsyncIterator[Service]:
    """Serve every configured platform until the block ends. One that fails does not stop another."""
    mode = RunMode(steady_clock=steady_clock, workers=config.workers, seed=seed, timings=config.timings)
    async with AsyncExitStack() as stack:
        bot = await stack.enter_async_context(open_bot(config.db, clock or time.time, mode))
        bot.app.adapters |= {adapter.platform: adapter for adapter in adapters_for(config, bot)}
        bot.app.prepare_engine()
        await warm_up()
        tasks = {name: asyncio.create_task(_serve(bot, each)) for name, each in bot.app.adapters.items()}
        stack.push_async_callback(_stop, bot, list(tasks.values()))
        yield Service(bot, tasks)


async def _serve(bot: Bot, adapter: Adapter) -> str:
    try:
        await adapter.run()
        reason = "its connection ended"
    except PlatformError as error:
        reason = str(error)
    except Exception as error:
        log.exception("%s failed.", adapter.platform)
        reason = f"it failed with {type(error).__name__}; restart the bot"
    finally:
        await bot.went_down(adapter.platform)
    log.error("%s is not being served: %s", adapter.platform, reason)
    return reason


async def _stop(bot: Bot, tasks: list[asyncio.Task[str]]) -> None:
    await bot.app.stop_delivering()
    await stop(tasks, bot.app.mode.timings.cancel_again)
