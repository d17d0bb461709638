"""Running SQL statements on one connection, and storage errors."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from typing import Any, TypeVar

import aiosqlite
import msgspec

Row = Sequence[Any]
_T = TypeVar("_T")

OLDEST_SQLITE = (3, 35)
"""The first version with RETURNING. The JSON functions are a build option until 3.38."""


class StorageError(Exception):
    """The database cannot be opened, read or written. The text says why and what to do."""


class Conflict(Exception):
    """A row has changed since it was read. The transaction is rolled back."""


def require_sqlite() -> None:
    """Refuse an SQLite that lacks a feature we use, so that no statement fails later in mid-operation."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        lack = "is too old: Oddboard needs {}.{} or later".format(*OLDEST_SQLITE)
    elif not _has_json():
        lack = "was built without the JSON functions that Oddboard needs"
    else:
        return
    raise StorageError(
        f"This Python uses SQLite {sqlite3.sqlite_version}, which {lack}. Nothing was changed. Upgrade the "
        "system's SQLite library, use a Python that brings its own (from uv or conda), or use Docker."
    )


def _has_json() -> bool:
    with closing(sqlite3.connect(":memory:")) as connection:
        try:
            connection.execute("SELECT value FROM json_each('[]')")
        except sqlite3.OperationalError:
            return False
    return True


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def explained(error: sqlite3.Error) -> StorageError:
    advice = {
        sqlite3.SQLITE_FULL: "The disk is full. Free some space; nothing already saved is lost.",
        sqlite3.SQLITE_NOTADB: "Point ODDBOARD_DB or --db at another file.",
        sqlite3.SQLITE_CORRUPT: "The database is damaged. Restore a backup with `oddboard restore`.",
        sqlite3.SQLITE_READONLY: "The database is read-only. Let this user write to it and its folder.",
        sqlite3.SQLITE_CANTOPEN: "Let this user write to the database and its folder.",
        sqlite3.SQLITE_IOERR: "Check that the disk works and has room.",
    }.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "")
    return StorageError(f"SQLite says: {error}. {advice}".strip())


class Session:
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def all(self, sql: str, *values: object) -> list[Row]:
        """Run one statement and return its rows. To learn what a write changed, use RETURNING."""
        try:
            return list(await self._connection.execute_fetchall(sql, values))
        except sqlite3.Error as error:
            raise explained(error) from error

    async def each(self, sql: str, rows: Sequence[Row]) -> None:
        """Run one statement for each row of values."""
        try:
            if rows:
                await self._connection.executemany(sql, rows)
        except sqlite3.Error as error:
            raise explained(error) from error

    async def one(self, sql: str, *values: object) -> Row | None:
        rows = await self.all(sql, *values)
        return rows[0] if rows else None

    async def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        row = await self.one(sql, *values)
        return row[0] if row else None

    async def column(self, sql: str, *values: object) -> list[Any]:
        """The first column of every row."""
        return [row[0] for row in await self.all(sql, *values)]

    async def decoded(self, kind: type[_T], sql: str, *values: object) -> list[_T]:
        """The first column of every row, decoded from JSON."""
        return [msgspec.json.decode(text, type=kind) for text in await self.column(sql, *values)]

    async def exists(self, sql: str, *values: object) -> bool:
        """Whether the statement returns any row."""
        return bool(await self.all(sql, *values))


class TableQueries:
    """Base class for the queries about one subject, on a reading or a writing session."""

    def __init__(self, session: Session) -> None:
        self._sql = session
