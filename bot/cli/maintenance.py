"""`check`, `backup` and `restore`."""

import asyncio
import os
import shutil
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import nullcontext
from pathlib import Path

from bot import config
from bot.chat.interfaces import Finding
from bot.cli.serve import NO_PLATFORM
from bot.config import Config, ConfigError
from bot.games.consistency import fault_in
from bot.hosting import logs
from bot.hosting.service import platform_findings
from club.durations import moment_in_words
from rules import Refusal
from rules.text import counted
from storage import backup as backups
from storage.database import examine, read_only, require_not_emptied
from storage.session import StorageError

LOW_SPACE = 100 * 1024 * 1024


def check(options: Namespace) -> None:
    if failures := asyncio.run(_report(options)):
        raise ConfigError(f"{counted(len(failures), 'thing')} to fix. The first: {failures[0].rstrip()}")


def backup(options: Namespace) -> None:
    stored = _stored(options)
    if options.file == "-":
        asyncio.run(backups.write(stored.db, stored.matrix_store, sys.stdout.buffer))
        return
    target = Path(options.file)
    if target.is_dir():
        raise Refusal(f"{target} is a folder. Name the file to write, such as {target / 'oddboard.zip'}.")
    if _is_in_use(target.resolve(), stored):
        raise Refusal(f"{target} is one of the bot's own files. Give the backup another name.")
    target.parent.mkdir(parents=True, exist_ok=True)
    # An earlier backup of that name stays until this one is whole.
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as scratch:
        partial = Path(scratch) / target.name
        partial.touch(0o600)
        with partial.open("wb") as file:
            asyncio.run(backups.write(stored.db, stored.matrix_store, file))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    keys = " and the Matrix keys. Keep it private" if stored.matrix_store.exists() else ""
    print(f"Wrote {target}, with the database {stored.db}{keys}.")


def restore(options: Namespace) -> None:
    stored = _stored(options)
    with nullcontext(sys.stdin.buffer) if options.file == "-" else Path(options.file).open("rb") as file:
        restored = asyncio.run(backups.restore(file, stored.db, stored.matrix_store, time.time()))
    print(f"Restored {stored.db}{' and the Matrix keys' * restored.with_keys}.")
    if restored.put_aside:
        print(f"What was there before is in {restored.put_aside}. Delete that once all is well.")


def _stored(options: Namespace) -> Config:
    """Only the paths of the database and the keys. A backup must work even if other settings are wrong."""
    return Config(db=options.db or config.database_path(config.environment()))


def _is_in_use(path: Path, stored: Config) -> bool:
    database = stored.db.resolve()
    own = {database.with_name(database.name + ending) for ending in ("", "-wal", "-shm", ".lock")}
    return path in own or stored.matrix_store.resolve() in path.parents


async def _report(options: Namespace) -> list[str]:
    failures = []
    async for finding in _findings(options):
        print(f"{'ok ' if finding.ok else 'FIX'}  {finding.text}", flush=True)
        failures += [finding.text] * (not finding.ok)
    return failures


async def _findings(options: Namespace) -> AsyncIterator[Finding]:
    path = _stored(options).db
    yield _room_for(path)
    try:
        async for finding in _database(path):
            yield finding
    except StorageError as error:
        yield Finding(False, str(error))
    try:
        settings = config.load({**config.environment(), "ODDBOARD_DB": str(path)})
    except ConfigError as error:
        yield Finding(False, str(error))
        return
    logs.start(settings.secrets, quiet=True)
    if not (settings.discord_token or settings.matrix):
        yield Finding(False, NO_PLATFORM)
    async for finding in platform_findings(settings):
        yield finding


def _room_for(database: Path) -> Finding:
    folder = next(each for each in database.absolute().parents if each.exists())
    paths = (folder, database) if database.exists() else (folder,)
    if not folder.is_dir() or database.is_dir() or not all(os.access(path, os.W_OK) for path in paths):
        return Finding(False, f"Cannot write {database}. Set ODDBOARD_DB to a file that this user may write.")
    free = shutil.disk_usage(folder).free
    if free < LOW_SPACE:
        return Finding(False, f"Only {free >> 20} MB are free for {database}. Free some space.")
    return Finding(True, f"{database} can be written, with {free >> 20:,} MB free.")


async def _database(path: Path) -> AsyncIterator[Finding]:
    require_not_emptied(path, Config(db=path).matrix_store)
    if not path.is_file() or not path.stat().st_size:
        yield Finding(True, "There is no database yet. The bot makes one when it starts.")
        return
    if not await examine(path):
        yield Finding(
            True, "The database is sound. The bot will copy it and bring it up to date at its start."
        )
        return
    async with read_only(path) as tables:
        games = await tables.games.all_going()
        for game in games:
            if fault := fault_in(game, await tables.games.log(game.id)):
                yield Finding(
                    False, f"Game {game.id} is damaged: {fault}. Restore a backup, or adjudicate it."
                )
            if game.awaits_board(time.time()) and (unreached := await tables.unreached.get(game.id)):
                until = moment_in_words(game.clock_starts)
                waits = f"Game {game.id} waits, until {until} at most, since its board cannot be delivered"
                yield Finding(False, f"{waits}: {unreached.reason}")
        waiting = counted(await tables.outbox.backlog(), "message")
    yield Finding(
        True, f"The database is sound, with {counted(len(games), 'game')} in play and {waiting} to send."
    )
