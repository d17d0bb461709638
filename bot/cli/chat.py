"""`chat`: the bot in the terminal."""

import asyncio
import codecs
import concurrent.futures
import io
import os
import sys
import threading
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from bot import config
from bot.adapters.terminal import PLATFORM, TerminalAdapter, TerminalClock, TerminalOptions
from bot.chat.limits import MAX_LINE
from bot.hosting import logs
from bot.hosting.service import open_bot
from bot.runtime.app import RunMode
from rules.charset import encoding_of

TICK = 1
"""With the real clock: how often, in seconds, due timers are run while nobody types."""
_LONGEST_KEPT = 8 * MAX_LINE


def chat(options: Namespace) -> None:
    path = options.db or config.database_path(config.environment())
    converse(path, TerminalOptions(options.out, options.json, options.admin), options.now)


def converse(path: Path, options: TerminalOptions, stopped_at: float | None) -> None:
    logs.start((), quiet=True)
    asyncio.run(_converse(path, options, TerminalClock(stopped_at)))


async def _converse(path: Path, options: TerminalOptions, clock: TerminalClock) -> None:
    mode = RunMode(terminal=True, scripted=options.json, steady_clock=clock.stopped_at is not None)
    async with open_bot(path, clock, mode) as bot:
        terminal = bot.app.adapters[PLATFORM] = TerminalAdapter(bot, clock, options, sys.stdout)
        if not options.json:
            terminal.greet()
            bot.app.prepare_engine()
        await terminal.run()
        lines: asyncio.Queue[str | None] = asyncio.Queue(1)
        threading.Thread(target=_feed, args=(lines, asyncio.get_running_loop()), daemon=True).start()
        while True:
            try:
                async with asyncio.timeout(TICK):
                    line = await lines.get()
            except TimeoutError:
                await terminal.catch_up()
                continue
            if line is None:
                return
            await terminal.answer(line)


def _feed(lines: asyncio.Queue[str | None], loop: asyncio.AbstractEventLoop) -> None:
    with suppress(RuntimeError, concurrent.futures.CancelledError):
        for line in chain(_input_lines(), [None]):
            asyncio.run_coroutine_threadsafe(lines.put(line), loop).result()


def _input_lines() -> Iterator[str]:
    """The lines of standard input. It is read unbuffered, so that this thread holds no lock at exit."""
    chunks = iter(lambda: os.read(sys.stdin.fileno(), 65_536), b"")
    sample = first = next(chunks, b"")
    while len(sample) > 4 and sample[-1] > 127:  # A read can end in the middle of a character.
        sample = sample[:-4]
    decoder = codecs.getincrementaldecoder(encoding_of(sample))("replace")
    newlines, rest = io.IncrementalNewlineDecoder(decoder, translate=True), ""
    for chunk in chain([first], chunks if first else ()):
        *whole, rest = (rest + newlines.decode(chunk)).split("\n")
        yield from whole
        rest = rest[:_LONGEST_KEPT]
    if rest := rest + newlines.decode(b"", final=True):
        yield rest
