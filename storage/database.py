"""Opening the database, and its transactions."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path

import aiosqlite
import filelock

from storage import schema
from storage.clubs import Clubs, Invitations
from storage.communities import Communities
from storage.following import Subscriptions, Watchers
from storage.games import Challenges, Games
from storage.links import Links
from storage.notebook import Notebook
from storage.outbox import Answers, Events, LiveMessages, Notes, Outbox, Unreached
from storage.pending import Drafts, Proposals, Questions
from storage.people import People
from storage.ratings import Ratings
from storage.session import Session, StorageError, explained, require_sqlite
from storage.time import Holidays, Outages, TimerQueries
from storage.tournaments import Tournaments, Unseen
from storage.training import Dailies, ExercisePosts, Learners, Reviews

BUSY_SECONDS = 5


class InUse(StorageError):
    """Another process has the database."""


class Tables:
    """The queries for every table, on one connection."""

    def __init__(self, session: Session) -> None:
        self.people = People(session)
        self.communities = Communities(session)
        self.links = Links(session)
        self.clubs = Clubs(session)
        self.invitations = Invitations(session)
        self.watchers = Watchers(session)
        self.subscriptions = Subscriptions(session)
        self.challenges = Challenges(session)
        self.games = Games(session)
        self.drafts = Drafts(session)
        self.notebook = Notebook(session)
        self.live_messages = LiveMessages(session)
        self.questions = Questions(session)
        self.proposals = Proposals(session)
        self.ratings = Ratings(session)
        self.tournaments = Tournaments(session)
        self.unseen = Unseen(session)
        self.holidays = Holidays(session)
        self.outages = Outages(session)
        self.timers = TimerQueries(session)
        self.outbox = Outbox(session)
        self.unreached = Unreached(session)
        self.answers = Answers(session)
        self.events = Events(session)
        self.notes = Notes(session)
        self.learners = Learners(session)
        self.exercise_posts = ExercisePosts(session)
        self.dailies = Dailies(session)
        self.reviews = Reviews(session)


class Database:
    """Two connections: `read` sees only committed data, and `write` runs one transaction at a time."""

    def __init__(self, path: Path, reader: aiosqlite.Connection, writer: aiosqlite.Connection) -> None:
        self.path = path.resolve()
        self.read = Tables(Session(reader))
        self._writer = writer
        self._session = Session(writer)
        self._tables = Tables(self._session)
        self._write_lock = asyncio.Lock()

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Tables]:
        """A transaction: committed when the block ends, or rolled back if it raises. Do not nest them."""
        async with self._write_lock:
            try:
                await self._session.all("BEGIN IMMEDIATE")
                yield self._tables
                await self._session.all("COMMIT")
            except BaseException:
                await self._writer.rollback()
                raise

    async def scrub(self) -> None:
        """Empty the write-ahead log, so that what was erased is not left in it."""
        async with self._write_lock:
            await self._session.all("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def sole_user(path: Path) -> Iterator[None]:
    """Hold the file lock that keeps a second bot off this database. It is released if the process dies."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        real = path.resolve()
        lock = filelock.FileLock(real.with_name(f"{real.name}.lock"), blocking=False)
        lock.acquire()
    except filelock.Timeout:
        raise InUse(f"Another Oddboard is using {path}. Stop it, or use another database.") from None
    except OSError as error:
        raise StorageError(
            f"Cannot use {path}: {error.strerror}. Choose a folder that you can write to."
        ) from error
    try:
        yield
    finally:
        lock.release()


def require_not_emptied(path: Path, keys: Path) -> None:
    """Refuse an empty file where the bot's other files show that there was a database."""
    if not path.is_file() or path.stat().st_size:
        return
    copies = sorted(each for each in path.parent.iterdir() if each.name.startswith(f"{path.name}.format-"))
    if traces := [each for each in (*copies, path.with_name(f"{path.name}-wal"), keys) if each.exists()]:
        raise StorageError(
            f"{path} is empty, but {traces[0].name} beside it shows that it has been in use. "
            "Put a backup back with `oddboard restore`, or delete the empty file to start afresh."
        )


@asynccontextmanager
async def connect(path: Path, *, read_only: bool = False) -> AsyncIterator[aiosqlite.Connection]:
    require_sqlite()
    address = path.resolve().as_uri() + ("?mode=ro" if read_only else "")
    try:
        connection = await aiosqlite.connect(address, uri=True, isolation_level=None, timeout=BUSY_SECONDS)
    except sqlite3.Error as error:
        raise StorageError(f"Cannot open {path}. {explained(error)}") from error
    try:
        yield connection
    finally:
        await connection.close()


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    """Open the database for this process alone, creating or migrating it as needed."""
    async with AsyncExitStack() as stack:
        stack.enter_context(sole_user(path))
        writer = await stack.enter_async_context(connect(path))
        await schema.migrate(writer, path, schema.migrations())
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            await Session(writer).all(f"PRAGMA {pragma}")
        reader = await stack.enter_async_context(connect(path))
        await Session(reader).all("PRAGMA query_only = ON")
        yield Database(path, reader, writer)


@asynccontextmanager
async def read_only(path: Path) -> AsyncIterator[Tables]:
    """Open a read-only snapshot of a database that a running bot may be using."""
    async with _snapshot(path) as (session, up_to_date):
        if not up_to_date:
            raise StorageError(
                f"{path} is from an earlier release. Start the bot on it once, to bring it up to date."
            )
        yield Tables(session)


async def examine(path: Path) -> bool:
    """Refuse a damaged database, or one that this release cannot open. Returns whether it is up to date."""
    async with _snapshot(path) as (session, up_to_date):
        if (verdict := await session.value("PRAGMA integrity_check(1)")) != "ok":
            raise StorageError(f"{path} is damaged ({' '.join(verdict.split())}). Restore a backup.")
        return up_to_date


@asynccontextmanager
async def _snapshot(path: Path) -> AsyncIterator[tuple[Session, bool]]:
    """A read transaction on the database, and whether its format is the latest."""
    if not path.is_file():
        raise StorageError(f"There is no database at {path}. Check the path, or set ODDBOARD_DB.")
    async with connect(path, read_only=True) as connection:
        session, latest = Session(connection), len(schema.migrations())
        await session.all("BEGIN")
        version = await schema.version_of(session, path, latest)
        if not version:
            raise StorageError(f"{path} holds nothing. Check the path, or set ODDBOARD_DB.")
        yield session, version == latest
