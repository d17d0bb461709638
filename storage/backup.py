"""Backing up and restoring. A backup is one ZIP file with the database and the Matrix key folder."""

import os
import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import IO, NamedTuple

from storage import schema
from storage.database import connect, examine, sole_user
from storage.outbox import Notes
from storage.session import Session, StorageError

DATABASE = "oddboard.db"
KEYS = "keys"
_SQLITE = b"SQLite format 3\0"
_KEY_FILES = (".json", ".db")
_SIDE_FILES = ("-wal", "-shm", "-journal")


class Restored(NamedTuple):
    with_keys: bool
    put_aside: Path | None
    """The folder that now holds what the backup replaced."""


async def write(database: Path, keys: Path, target: IO[bytes]) -> None:
    """Write a backup, even while the bot runs. Keys come last, so they are no older than the database."""
    await examine(database)
    with (
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        sources = {DATABASE: database}
        sources |= {f"{KEYS}/{file.name}": file for file in keys.glob("*") if file.suffix in _KEY_FILES}
        for name, source in sources.items():
            if name.endswith(".db"):
                async with connect(source, read_only=True) as connection:
                    source = Path(scratch) / DATABASE
                    await schema.copy_to(Session(connection), source)
            archive.write(source, name)


async def restore(source: IO[bytes], database: Path, keys: Path, now: float) -> Restored:
    """Restore a backup or a plain database file. Nothing is replaced unless all of it is valid."""
    with (
        sole_user(database),
        tempfile.TemporaryDirectory(dir=database.parent, prefix=".restoring-") as scratch,
    ):
        new = Path(scratch)
        _unpack(source, new)
        try:
            await examine(new / DATABASE)
        except StorageError as error:
            reason = str(error).replace(str(new / DATABASE), "Its database")
            raise StorageError(f"That backup cannot be used, so nothing was changed. {reason}") from error
        async with connect(new / DATABASE) as connection:
            await Notes(Session(connection)).set_restored(now)
        with_keys = (new / KEYS).exists()
        old = [database, *(database.with_name(database.name + ending) for ending in _SIDE_FILES)]
        put_aside = None
        if replaced := [each for each in (*old, *[keys] * with_keys) if each.exists()]:
            put_aside = Path(tempfile.mkdtemp(dir=database.parent, prefix="replaced-"))
            for path in replaced:
                path.replace(put_aside / path.name)
        if with_keys:
            (new / KEYS).replace(keys)
        (new / DATABASE).replace(database)
    return Restored(with_keys, put_aside)


def _unpack(source: IO[bytes], folder: Path) -> None:
    whole = folder / "backup"
    _save(source, whole)
    with whole.open("rb") as file:
        bare = file.read(len(_SQLITE)) == _SQLITE
    if bare:
        whole.replace(folder / DATABASE)
        return
    try:
        with zipfile.ZipFile(whole) as archive:
            keys = [name for name in archive.namelist() if Path(name).parent == Path(KEYS)]
            for name in (DATABASE, *(name for name in keys if Path(name).suffix in _KEY_FILES)):
                with archive.open(name) as member:
                    _save(member, folder / name)
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError):
        raise StorageError(
            "That is not a whole backup, so nothing was changed. Give a file made by `oddboard backup`."
        ) from None


def _save(source: IO[bytes], path: Path) -> None:
    path.parent.mkdir(0o700, exist_ok=True)
    path.touch(0o600)
    with path.open("wb") as file:
        shutil.copyfileobj(source, file)
        file.flush()
        os.fsync(file.fileno())
