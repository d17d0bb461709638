"""The schema's versions, and the runner that brings a database to the latest."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

import aiosqlite

from storage.session import Session, StorageError, explained

APPLICATION_ID = int.from_bytes(b"Oddb")


def migrations() -> list[str]:
    """The migration scripts in order. A database's `user_version` is the number that it has run."""
    scripts = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
    return [script.read_text("utf-8") for script in scripts]


async def version_of(session: Session, path: Path, latest: int) -> int:
    """The database's version, 0 if it is empty. Refuses a database of another program or a newer release."""
    version: int = await session.value("PRAGMA user_version")
    empty = not await session.value("SELECT count(*) FROM sqlite_master")
    if not empty and await session.value("PRAGMA application_id") != APPLICATION_ID:
        raise StorageError(f"{path} is another program's database. Choose another file.")
    if version > latest:
        raise StorageError(
            f"{path} was written by a newer Oddboard (format {version}; this one reads up to {latest}). "
            "Upgrade Oddboard, or restore a backup made by this release. The file was not changed."
        )
    return version


async def copy_to(session: Session, target: Path) -> None:
    """Write a consistent copy of the database. The file gets its name only once it is complete."""
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(0o600)
    await session.all("VACUUM INTO ?", str(partial))
    partial.replace(target)


async def migrate(connection: aiosqlite.Connection, path: Path, scripts: Sequence[str]) -> None:
    """Back up the database, then run all the scripts that it lacks in one transaction."""
    session = Session(connection)
    version = await version_of(session, path, len(scripts))
    if version == len(scripts):
        return
    if version:
        await copy_to(session, path.with_name(f"{path.name}.format-{version}.bak"))
    marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {len(scripts)};"
    try:
        await connection.executescript("\n".join(["BEGIN IMMEDIATE;", *scripts[version:], marks, "COMMIT;"]))
    except sqlite3.Error as error:
        await connection.rollback()
        raise explained(error) from error
