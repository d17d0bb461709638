"""The machine's date can be wrong, or be set back. No clock gains or loses by it."""

import sqlite3
from contextlib import closing

import pytest

from club.durations import DAY, HOUR, MINUTE
from tests.bot.games.test_clocks import falls_in
from tests.support.venue import Venue

YEAR = 365 * DAY


async def test_one_start_a_year_ahead_freezes_no_later_game(chat):
    await chat.restart(down_for=YEAR)
    await chat.restart(down_for=HOUR - YEAR)
    await chat.start_game()
    await falls_in(chat, 3 * DAY)


@pytest.mark.parametrize("error", [YEAR, -YEAR])
@pytest.mark.parametrize(("lines", "left"), [([], 2 * DAY), (["alice: /move e4"], 3 * DAY)])
async def test_nor_does_it_change_a_game_in_play(chat, error, lines, left):
    await chat.start_game()
    await chat.ok("+1d")
    await chat.restart(down_for=error)
    await chat.ok(*lines, "+1h")
    await chat.restart(down_for=-error)
    await falls_in(chat, left - HOUR)


async def test_an_outage_that_was_stored_to_a_future_date_is_cut_short(chat):
    await chat.start_game()
    await chat.ok("+1d")
    await chat.stop()
    with closing(sqlite3.connect(chat.db)) as connection, connection:
        connection.execute("INSERT INTO outages VALUES ('terminal', ?1 - 60, ?1 + ?2)", (chat.clock(), YEAR))
    await chat.start()
    await falls_in(chat, 2 * DAY + 60)


async def test_a_restart_with_the_clock_an_hour_back_gives_no_time(chat):
    await chat.start_game("chess time=10+0")
    await chat.ok("+4m")
    await chat.restart(down_for=-HOUR)
    await falls_in(chat, 6 * MINUTE)


@pytest.mark.parametrize("moves_before_it_is_noticed", [False, True])
async def test_nor_does_setting_it_back_while_the_bot_runs(tmp_path, moves_before_it_is_noticed):
    async with Venue(tmp_path, steady_clock=False) as venue:
        site = venue.one
        game = await site.start_game("chess time=2+0")
        venue.now += 50
        await site.catch_up()
        venue.now -= HOUR
        if not moves_before_it_is_noticed:
            await site.catch_up()
        assert "White has 1 minute 10 seconds" in (await site.ok("alice", "move e4")).text
        for step, over in ((0, False), (100, False), (19, False), (1, True)):
            venue.now += step
            await site.catch_up()
            assert bool((await venue.game(game)).outcome) == over
        assert venue.app.now() == venue.now


async def test_a_nudge_keeps_its_age(chat):
    await chat.start_game("chess time=none")
    await chat.ok("bob: /nudge", "+6d")
    await chat.restart(down_for=-YEAR)
    assert "again in 1 day" in await chat.refused("bob: /claim")
    await chat.ok("+1d", "bob: /claim")


async def test_dates_that_the_false_outage_moved_come_back(chat):
    await chat.ok("olga: /tournament create Cup variant=chess format=swiss closes=2d starts=3d")
    assert "close on Monday 3 January 2028" in (await chat.restart(down_for=YEAR)).text
    assert "close on Sunday 3 January 2027" in (await chat.restart(down_for=HOUR - YEAR)).text
    assert "Entries have closed" in (await chat.ok("+2d")).text
