import asyncio
import sqlite3
from contextlib import closing

import aiosqlite
import pytest

from storage import schema
from storage.database import open_database
from storage.session import StorageError


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


async def meet(path, name):
    async with open_database(path) as db, db.write() as tables:
        await tables.people.meet("terminal", name, name)


@pytest.fixture
async def path(tmp_path):
    await meet(path := tmp_path / "a folder? #1" / "oddboard.db", "alice")
    return path


async def test_commits_are_durable_and_go_through_a_write_ahead_log(path, monkeypatch):
    connections, connect = [], aiosqlite.connect

    def recording_connect(*arguments, **options):
        connections.append(connect(*arguments, **options))
        return connections[-1]

    monkeypatch.setattr(aiosqlite, "connect", recording_connect)
    async with open_database(path) as db, db.write():
        (writer,) = (each for each in connections if each.in_transaction)
        assert await writer.execute_fetchall("PRAGMA journal_mode") == [("wal",)]
        assert await writer.execute_fetchall("PRAGMA synchronous") == [(2,)]


async def test_a_transaction_is_unseen_until_it_ends_and_undone_if_it_is_cancelled(path):
    async with open_database(path) as db:
        written = asyncio.Event()

        async def unfinished():
            async with db.write() as tables:
                await tables.people.meet("terminal", "bob", "bob")
                written.set()
                await asyncio.Event().wait()

        task = asyncio.create_task(unfinished())
        await written.wait()
        assert await db.read.people.find("terminal", "bob") is None
        task.cancel()
        async with db.write() as tables:
            assert await tables.people.find("terminal", "bob") is None


async def test_a_second_bot_is_kept_off_also_through_a_link(path, tmp_path):
    (link := tmp_path / "link.db").symlink_to(path)
    async with open_database(path):
        for name in (path, link):
            with pytest.raises(StorageError, match="Another Oddboard is using"):
                await meet(name, "bob")
    await meet(link, "bob")


async def test_a_newer_releases_database_is_refused_and_left_alone(path):
    query(path, "PRAGMA user_version = 999")
    before = path.read_bytes()
    with pytest.raises(StorageError, match=r"newer Oddboard .* Upgrade"):
        await meet(path, "bob")
    assert path.read_bytes() == before


@pytest.mark.parametrize(("kind", "cause"), [("text", "not a database"), ("foreign", "another program's")])
async def test_another_file_is_refused_and_left_alone(tmp_path, kind, cause):
    path = tmp_path / "other.db"
    path.write_text("notes\n" * 200) if kind == "text" else query(path, "CREATE TABLE recipes (name)")
    before = path.read_bytes()
    with pytest.raises(StorageError, match=cause):
        await meet(path, "bob")
    assert path.read_bytes() == before


async def test_a_migration_keeps_the_data_and_first_makes_a_copy(path, monkeypatch):
    scripts = schema.migrations()
    monkeypatch.setattr(
        schema, "migrations", lambda: [*scripts, "ALTER TABLE people ADD motto DEFAULT 'hi';"]
    )
    await meet(path, "bob")
    assert query(path, "SELECT name, motto FROM people WHERE id > 1") == [("alice", "hi"), ("bob", "hi")]
    copy = path.with_name(f"oddboard.db.format-{len(scripts)}.bak")
    assert query(copy, "SELECT name FROM people WHERE id > 1") == [("alice",)]
    assert query(copy, "PRAGMA user_version") == [(len(scripts),)]


async def test_a_migration_that_fails_changes_nothing(path, monkeypatch):
    scripts = schema.migrations()
    with monkeypatch.context() as patch:
        patch.setattr(schema, "migrations", lambda: [*scripts, "DELETE FROM people;", "NOT SQL;"])
        with pytest.raises(StorageError):
            await meet(path, "bob")
    await meet(path, "carol")
    assert query(path, "SELECT name FROM people WHERE id > 1") == [("alice",), ("carol",)]
