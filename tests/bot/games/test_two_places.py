"""A game between two platforms: alice is White on `one`, and bob is Black on `two`."""

import asyncio

import pytest

from bot.chat.interfaces import DeliveryError
from bot.chat.messages import Link
from club.durations import MINUTE
from tests.support.venue import until


@pytest.fixture
async def game(venue):
    await venue.form_club()
    return await venue.meet("chess time=10+0")


async def test_each_side_has_its_own_thread_buttons_mentions_and_style(venue, game):
    one, two = venue.one, venue.two
    await two.ok("bob", "settings orientation=mine")
    said = await one.ok("alice", "move e4")
    ours, theirs = one.posts[-1], two.posts[-1]
    assert (ours.to.thread, theirs.to.thread) == (f"thread-{one.posts[-2].id}", f"thread-{two.posts[-2].id}")
    assert (ours.message.notify, theirs.message.notify) == ((), (two.user("bob"),))
    assert [[each.label for each in post.message.choices] for post in (ours, theirs)] == [
        ["Flip"],
        ["Move", "Flip"],
    ]
    assert ours.message.files[0].data != theirs.message.files[0].data
    assert [part.place for part in said.replies[0].text if isinstance(part, Link)] == [ours.to]
    await two.ok("bob", "e5", theirs.to, overheard=True)
    assert await venue.moves(game) == ["e4", "e5"]


async def test_an_outage_stops_only_the_clock_of_its_own_player(venue, game):
    one, two = venue.one, venue.two
    await venue.bot.went_down("two")
    venue.now += 4 * MINUTE
    await one.catch_up()
    await one.ok("alice", "move e4")
    venue.now += 60 * MINUTE
    await one.catch_up()
    await two.catch_up()
    assert "10 minutes left; White has 6 minutes" in (await two.ok("bob", "board")).text
    await two.ok("bob", "move e5")
    await venue.bot.went_down("two")
    venue.now += 6 * MINUTE
    assert (await one.catch_up()).game.result == "0-1"


async def test_a_side_that_hangs_delays_nothing_on_the_other_and_starts_no_clock(venue, game):
    one, two, released = venue.one, venue.two, asyncio.Event()
    two.fault = lambda to, message: released.wait()
    await one.handle("alice", "move e4")
    await until(lambda: "1. e4" in one.posts[-1].text)
    venue.now += 30 * MINUTE
    for platform in ("one", "two"):
        await venue.bot.caught_up(platform, venue.now)
    released.set()
    await venue.app.settle()
    assert "10 minutes left" in (await two.ok("bob", "board")).text


async def test_only_a_failure_on_the_side_to_move_is_reported(venue, game):
    async def refuse(to, message):
        raise DeliveryError("the room is gone", gone=True)

    one, two = venue.one, venue.two
    two.fault = refuse
    assert "I cannot get the board to bob: the room is gone" in (await one.ok("alice", "move e4")).text
    await two.ok("bob", "move e5")
    assert "1… e5" in one.posts[-1].text
    assert await venue.app.db.read.unreached.get(game) is None


async def test_a_round_is_paired_while_the_hosts_platform_is_down(venue):
    one, two = venue.one, venue.two
    await venue.form_club()
    await one.ok("root", "tournament create Cup variant=chess format=double setup=default")
    for name in ("bob", "cy"):
        await two.ok(name, "tournament join")
    await one.ok("root", "tournament start")
    await one.ok("root", "confirm")
    await venue.bot.went_down("one")
    await two.ok("bob", "resign")
    assert "Round 2" in (await two.ok("bob", "confirm")).text
