"""`run`: serve every configured platform until stopped."""

import asyncio
import logging
import signal
import sys
from argparse import Namespace
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from bot import config
from bot.adapters.terminal import TerminalOptions
from bot.cli.chat import converse
from bot.config import Config, ConfigError
from bot.hosting import health, logs
from bot.hosting.service import serving

NO_PLATFORM = """\
No platform is configured. Put its settings in the environment, or in a file named .env here:

  Discord   Make an application at https://discord.com/developers/applications, open Bot, press
            Reset Token, and set  DISCORD_TOKEN=the token.  The bot then prints its invite link.
  Matrix    Register an account for the bot on any homeserver, and set
            MATRIX_USER=@oddboard:example.org  and  MATRIX_PASSWORD=its password.  If it has no
            password, run `oddboard matrix login`. Then invite it to a room.
"""

log = logging.getLogger(__name__)


def run(options: Namespace) -> None:
    settings = config.load(config.environment())
    if settings.discord_token or settings.matrix:
        logs.start(settings.secrets)
        asyncio.run(_serve(settings))
    elif options.or_chat:
        print(f"{NO_PLATFORM}\nUntil then, here is the same bot in the terminal.\n", file=sys.stderr)
        converse(settings.db, TerminalOptions(Path("out")), None)
    else:
        raise ConfigError(f"{NO_PLATFORM}\nTo play without an account: oddboard chat")


async def _serve(settings: Config) -> None:
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows has only Ctrl-C, which cancels this task.
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with AsyncExitStack() as stack:
        service = await stack.enter_async_context(serving(settings))
        if settings.health:
            await stack.enter_async_context(health.endpoint(service, *settings.health))
        log.info("Serving %s from %s.", " and ".join(service.platforms), settings.db)
        all_failed = asyncio.create_task(asyncio.wait(service.platforms.values()))
        stopped = asyncio.create_task(stop.wait())
        await asyncio.wait([all_failed, stopped], return_when=asyncio.FIRST_COMPLETED)
        if not stop.is_set():
            raise ConfigError("No platform can be served. Mend what is logged above; `oddboard check` helps.")
        log.info("Stopping.")
