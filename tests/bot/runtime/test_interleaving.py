"""What the bot has read can change while it waits for the disk."""

import asyncio
from contextlib import contextmanager

import pytest

from bot.runtime.timers import TimerRunner
from storage import time as stored
from storage.communities import Communities
from storage.session import StorageError
from tests.support.venue import until


@contextmanager
def meanwhile(monkeypatch, table, method, happening):
    """The next such statement runs, and `happening()` is awaited before its caller has the result."""
    real = getattr(table, method)

    async def slow(*arguments):
        monkeypatch.setattr(table, method, real)
        result = await real(*arguments)
        await happening()
        return result

    monkeypatch.setattr(table, method, slow)
    yield
    assert getattr(table, method) is real, "the statement never ran"


async def test_a_platform_that_goes_down_while_its_heartbeat_is_stored_is_down(venue, site, monkeypatch):
    venue.now += 60
    with meanwhile(monkeypatch, stored.Outages, "beat", lambda: venue.bot.went_down("one")):
        await site.catch_up()
    assert venue.app.uptime.horizon("one") is None
    fell = venue.now
    venue.now += 90
    await site.catch_up()
    assert await venue.app.uptime.outages("one", 0, 0) == [(fell, fell + 90)]


async def test_an_outage_counts_while_its_end_is_being_stored(venue, site, monkeypatch):
    fell = venue.now
    await venue.bot.went_down("one")
    venue.now += 3600
    with meanwhile(monkeypatch, stored.Outages, "since", lambda: venue.bot.caught_up("one", venue.now)):
        spans = await venue.app.uptime.outages("one", 0, 0)
    assert any(start == fell and end >= venue.now for start, end in spans)


async def test_a_timer_that_ends_while_the_due_ones_are_read_runs_once(venue, monkeypatch):
    runs, may_end = [], asyncio.Event()

    async def run(subject):
        runs.append(subject)
        await may_end.wait()

    async def let_it_end():
        may_end.set()
        while await venue.app.db.read.timers.due("one", 0, 1):  # noqa: ASYNC110 - only the table tells
            await asyncio.sleep(0.005)
        await asyncio.sleep(0.01)

    timers = TimerRunner(venue.app.db, venue.app.uptime, 15)
    timers.jobs["bell"] = run
    async with venue.app.db.write() as tables:
        await tables.timers.set("bell", "tower", "one", 0)
    timers.wake("one")
    await until(lambda: runs)
    with meanwhile(monkeypatch, stored.TimerQueries, "due", let_it_end):
        timers.wake("one")
        await timers.idle()
    assert len(runs) == 1


@pytest.mark.timings(write_retry=0.01)
async def test_a_room_upgraded_while_the_disk_is_full_keeps_its_games(venue, site, monkeypatch):
    async def full():
        raise StorageError("The disk is full.")

    game = await site.start_game(place=site.place("old", "old"))
    with meanwhile(monkeypatch, Communities, "move", full):
        await venue.bot.community_moved("one", "old", "new")
    assert (await site.ok("alice", "move e4", site.place("new", "new"))).posts[0].to.channel == "new"
    assert await venue.moves(game) == ["e4"]
