"""Pruning old rows, and refusing a database file that has been emptied."""

import sqlite3
from contextlib import closing

import pytest

from club.durations import DAY
from storage.session import StorageError
from tests.support.chat import Chat


def column(chat, sql):
    with closing(sqlite3.connect(chat.db)) as connection:
        return [row[0] for row in connection.execute(sql)]


async def test_a_bot_that_is_restarted_daily_prunes_old_events_and_posts(chat):
    await chat.win("alice", "bob")
    going = await chat.start_game("chess time=none")
    for _ in range(5):
        await chat.restart(down_for=20 * DAY)
    assert column(chat, "SELECT count(*) FROM events") == [0]
    assert column(chat, "SELECT DISTINCT game FROM posts") == [going["id"]]


async def test_recent_events_and_posts_are_kept(chat):
    await chat.win("alice", "bob")
    counts = "SELECT count(*) FROM events UNION ALL SELECT count(*) FROM posts"
    await chat.restart()
    before = column(chat, counts)
    await chat.restart(down_for=29 * DAY)
    assert column(chat, counts) == before and all(before)


@pytest.mark.parametrize("trace", ["oddboard-matrix", "oddboard.db.format-2.bak", "oddboard.db-wal"])
async def test_an_emptied_database_is_refused_and_left_alone(tmp_path, trace):
    chat = Chat(tmp_path)
    chat.db.touch()
    (tmp_path / trace).mkdir() if "matrix" in trace else (tmp_path / trace).write_bytes(b"data")
    with pytest.raises(StorageError, match=f"is empty, but {trace} .* `oddboard restore`"):
        await chat.start()
    assert chat.db.stat().st_size == 0 and (tmp_path / trace).exists()
    chat.db.unlink()
    async with chat:
        await chat.start_game()


async def test_an_empty_file_alone_is_a_new_database(tmp_path):
    (tmp_path / "oddboard.db").touch()
    async with Chat(tmp_path) as chat:
        assert (await chat.start_game())["status"] == "playing"
