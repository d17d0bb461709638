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

TICK = 1
"""With the real clock, how often the bot looks for fallen flags while nobody types."""
_LONGEST_KEPT = 8 * MAX_LINE


def chat(options: Namespace) -> None:
    path = options.db or config.database_path(config.environment())
    converse(path, TerminalOptions(options.out, options.json, options.admin), options.now)


def converse(path: Path, options: TerminalOptions, stopped_at: float | None) -> None:
    logs.start((), quiet=True)
    asyncio.run(_converse(path, options, TerminalClock(stopped_at)))


async def _converse(path: Path, options: TerminalOptions, clock: TerminalClock) -> None:
    manner = RunMode(terminal=True, scripted=options.json, steady_clock=clock.stopped_at is not None)
    async with open_bot(path, clock, manner) as bot:
        terminal = bot.app.adapters[PLATFORM] = TerminalAdapter(bot, clock, options, sys.stdout)
        if not options.json:
            terminal.greet()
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
    """Lines of UTF-8, UTF-16 or Windows text. Unbuffered, so that this thread holds no lock at exit."""
    chunks = iter(lambda: os.read(sys.stdin.fileno(), 65_536), b"")
    first = next(chunks, b"")
    wide = first[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    encoding, errors = ("utf-16", "replace") if wide else ("utf-8", "surrogateescape")
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), translate=True)
    rest = ""
    for chunk in chain([first], chunks if first else ()):
        *whole, rest = (rest + decoder.decode(chunk)).split("\n")
        yield from map(_mended, whole)
        rest = rest[:_LONGEST_KEPT]
    if rest := rest + decoder.decode(b"", final=True):
        yield _mended(rest)


def _mended(line: str) -> str:
    """A line that was not UTF-8 is read as Windows-1252."""
    data = line.encode(errors="surrogateescape")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
