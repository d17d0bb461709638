"""Starting and stopping the whole bot."""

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
from bot.commands import FEATURES
from bot.config import Config
from bot.games import date_change
from bot.hosting.host import Bot
from bot.runtime.app import App, RunMode
from bot.tasks import stop
from rules import VARIANTS, Variant
from storage.database import open_database, require_not_emptied
from storage.session import StorageError

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_bot(path: Path, clock: Callable[[], float], manner: RunMode) -> AsyncIterator[Bot]:
    """The bot on a database, with no adapter yet: add them to `bot.app.adapters`."""
    require_not_emptied(path, Config(db=path).matrix_store)
    async with open_database(path) as db:
        app = App(db, FEATURES, clock, manner)
        try:
            await date_change.check_at_start(app)
            yield Bot(app)
        finally:
            try:
                await app.close()
            except StorageError as error:
                log.error("Could not note the time of stopping. %s", error)


async def prepare(app: App) -> None:
    """Do the work of first use now, so that neither a player nor the event loop waits for it later."""
    for variant in VARIANTS:
        await app.off_loop(_exercise, variant)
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
    """One for each configured platform. Their libraries are large, so each is imported only if needed."""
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
    """Each ends only if its platform cannot be served, with the reason."""


@asynccontextmanager
async def serving(
    config: Config,
    clock: Callable[[], float] | None = None,
    seed: int | None = None,
    steady_clock: bool = False,
) -> AsyncIterator[Service]:
    """Serve every configured platform until the block ends. One that fails does not stop another."""
    manner = RunMode(steady_clock=steady_clock, workers=config.workers, seed=seed, timings=config.timings)
    async with AsyncExitStack() as stack:
        bot = await stack.enter_async_context(open_bot(config.db, clock or time.time, manner))
        bot.app.adapters = {adapter.platform: adapter for adapter in adapters_for(config, bot)}
        await prepare(bot.app)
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
    await stop(tasks)
