import asyncio

import pytest

from club.clock import LONGEST_WAIT
from club.durations import DAY, HOUR, MINUTE
from tests.support.venue import Venue, until

WHITE = ["a3", "b3", "c3", "d3", "e3", "f3", "g3", "h3", "a4", "b4"]
BLACK = ["a6", "b6", "c6", "d6", "e6", "f6", "g6", "h6", "a5", "b5"]


async def falls_in(chat, seconds):
    """Check that the game is on until a second before, and then ends on time, once. Returns the game."""
    assert not [each for each in await chat.ok(f"+{seconds - 1}s") if each["game"]["status"] == "over"]
    (flag,) = await chat.ok("+1s")
    assert flag["game"]["ending"] == "time"
    assert not await chat.ok("+100d")
    return flag["game"]


async def play_rounds(chat, count, thinking):
    for white, black in list(zip(WHITE, BLACK, strict=True))[:count]:
        await chat.ok(thinking, f"alice: /move {white}", f"bob: /move {black}")


@pytest.mark.parametrize(
    ("time", "seconds"),
    [("10+5", 600), ("3d", 3 * DAY), ("12h", 12 * HOUR), ("10d+1d", 10 * DAY), ("5/15d", 15 * DAY)],
)
async def test_each_clock_falls_by_itself_at_its_limit(chat, time, seconds):
    await chat.start_game(f"chess time={time}")
    assert (await falls_in(chat, seconds))["result"] == "0-1"


@pytest.mark.parametrize(("moves", "days_left"), [(4, 11), (5, 25), (9, 21), (10, 35)])
async def test_five_moves_in_fifteen_days_banks_what_is_saved(chat, moves, days_left):
    await chat.start_game("chess time=5/15d")
    await play_rounds(chat, moves, "+1d")
    await falls_in(chat, days_left * DAY)


@pytest.mark.parametrize(("time", "seconds"), [("10+5", 600 - 3 * 55), ("3d", 3 * DAY)])
async def test_an_increment_is_added_and_a_limit_for_each_move_starts_afresh(chat, time, seconds):
    await chat.start_game(f"chess time={time}")
    await play_rounds(chat, 3, "+60s")
    await falls_in(chat, seconds)


async def test_what_is_left_is_told_in_a_players_terms(chat):
    await chat.start_game("chess time=5/15d")
    await play_rounds(chat, 3, "+1d")
    assert "2 more moves by Saturday 16 January 2027, 12:00 UTC" in (await chat.ok("alice: /board")).text


async def test_set_up_choices_cost_time_and_are_no_moves(chat):
    await chat.start_game("super time=5/15d setup=choose")
    answer = await chat.ok(*["+2d", "alice: /setup default", "bob: /setup default"] * 2)
    assert "5 more moves" in answer.text
    await falls_in(chat, 11 * DAY)


async def test_a_flag_falls_during_the_set_up(chat):
    await chat.start_game("armies")
    assert (await falls_in(chat, 3 * DAY))["result"] == "1-0"


@pytest.mark.parametrize(
    ("terms", "result"),
    [
        ('chess fen="k7/8/8/8/8/8/8/KQ6 w"', "1/2-1/2"),
        ('combination fen="k13/14/14/14/14/14/14/14/14/14/14/14/14/KD12 w"', "0-1"),
    ],
)
async def test_time_against_a_bare_king_draws_except_in_combination_chess(chat, terms, result):
    await chat.start_game(terms)
    assert (await falls_in(chat, 3 * DAY))["result"] == result


async def test_one_reminder_comes_before_a_correspondence_deadline(chat):
    await chat.start_game()
    assert not await chat.ok("+47h")
    assert "@alice, a reminder" in (await chat.ok("+1h")).text
    assert not await chat.restart()
    assert not await chat.ok("+23h")
    await chat.ok("bob: /settings reminders=no", "alice: /move e4")
    assert not await chat.ok("+71h")


async def test_given_time_moves_the_deadline(chat):
    await chat.start_game("chess time=10+0")
    assert "15 minutes left" in (await chat.ok("bob: /give 5m")).text
    assert "with its unit" in await chat.refused("bob: /give lots")
    await falls_in(chat, 15 * MINUTE)


async def test_time_while_the_bot_is_down_costs_nobody(chat):
    await chat.start_game()
    await chat.ok("+1d")
    assert not await chat.restart(down_for=10 * DAY)
    await falls_in(chat, 2 * DAY)


async def test_an_outage_of_one_platform_stops_its_clocks_alone(venue):
    games = [await site.start_game("chess time=10+0") for site in (venue.one, venue.two)]
    venue.now += 100
    await venue.one.catch_up()
    await venue.bot.went_down("one")
    venue.now += HOUR
    assert "ran out of time" in (await venue.two.catch_up()).text
    assert not (await venue.one.catch_up()).posts
    venue.now += 499
    assert not (await venue.one.catch_up()).posts
    venue.now += 1
    assert len((await venue.one.catch_up()).posts) == 1
    assert [(await venue.game(game)).outcome.ending for game in games] == ["time", "time"]


async def test_a_platform_that_falls_silent_counts_as_down(tmp_path):
    async with Venue(tmp_path, steady_clock=False) as venue:
        await venue.one.start_game("chess time=10+0")
        venue.now += HOUR
        await venue.one.catch_up()
        assert "10 minutes left" in (await venue.one.ok("alice", "board")).text


async def test_a_punctual_move_that_arrives_late_counts_as_when_it_was_sent(venue, site):
    game = await site.start_game("chess time=10+0")
    sent = venue.now + 590
    venue.now += 700
    assert not (await venue.two.catch_up()).posts
    assert "White has 10 seconds" in (await site.ok("alice", "move e4", sent_at=sent)).text
    assert not (await site.catch_up()).posts
    assert await venue.moves(game) == ["e4"]


async def test_a_move_sent_after_the_deadline_loses_once(venue, site):
    game = await site.start_game("chess time=10+0")
    venue.now += 600
    said = await site.say("alice", "move e4")
    assert (said.ok, said.game.ending, await venue.moves(game)) == (False, "time", [])
    assert not (await site.catch_up()).posts


@pytest.mark.parametrize(("offset", "left"), [(-HOUR, "10 minutes."), (HOUR, "9 minutes.")])
async def test_a_senders_time_is_kept_between_the_start_of_the_turn_and_its_arrival(
    venue, site, offset, left
):
    await site.start_game("chess time=10+0")
    venue.now += 60
    assert f"White has {left}" in (await site.ok("alice", "move e4", sent_at=venue.now + offset)).text


async def test_a_clock_starts_when_the_board_is_delivered(venue, site):
    await site.start_game("chess time=10+0")

    async def slowly(to, message):
        venue.now += 100

    site.fault = slowly
    await site.ok("alice", "move e4")
    site.fault = None
    venue.now += 30
    assert "Black has 9 minutes 30 seconds" in (await site.ok("bob", "move e5")).text


@pytest.mark.parametrize(("time", "limit"), [("10+0", 600 + LONGEST_WAIT), ("3d", 3 * DAY + LONGEST_WAIT)])
async def test_a_clock_starts_after_a_wait_if_the_board_cannot_be_delivered(venue, site, time, limit):
    game, stuck = await site.start_game(f"chess time={time}"), []

    async def never(to, message):
        stuck.append(message)
        await asyncio.Event().wait()

    site.fault = never
    await site.handle("alice", "move e4")
    await until(lambda: stuck)
    for step, status in ((limit - 1, "playing"), (1, "over")):
        venue.now += step
        await venue.bot.caught_up("one", venue.now)
        await venue.app.timers.idle()
        assert (await venue.game(game)).status == status


async def test_an_untimed_game_that_was_left_is_nudged_and_then_claimed(chat):
    await chat.start_game("chess time=none")
    assert not await chat.ok("+100d")
    assert "Nudge them first" in await chat.refused("bob: /claim")
    assert "your own turn" in await chat.refused("alice: /nudge")
    assert "@alice" in (await chat.ok("bob: /nudge")).text
    assert "already" in await chat.refused("bob: /nudge")
    await chat.ok("+6d")
    assert "again in 1 day" in await chat.refused("bob: /claim")
    assert (await chat.ok("+1d", "bob: /claim")).game["result"] == "0-1"


async def test_a_move_answers_a_nudge(chat):
    await chat.start_game("chess time=none")
    await chat.ok("bob: /nudge", "+8d", "alice: /move e4", "bob: /move e5")
    await chat.refused("bob: /claim")


class TestHolidays:
    async def test_a_holiday_pauses_the_clock_and_the_opponent_is_told(self, site):
        await site.start_game()
        (notice,) = (await site.ok("alice", "holiday 10")).posts
        assert "on holiday" in notice.text and notice.message.notify == (site.user("bob"),)

    async def test_the_clock_runs_on_from_where_it_stood(self, chat):
        await chat.start_game()
        await chat.ok("+1d", "alice: /holiday 10")
        await falls_in(chat, 12 * DAY)

    async def test_an_outage_during_a_holiday_is_not_counted_twice(self, chat):
        await chat.start_game()
        await chat.ok("alice: /holiday 10", "+1d")
        await chat.restart(down_for=2 * DAY)
        await falls_in(chat, 10 * DAY)

    async def test_a_holiday_can_be_booked_ahead(self, chat):
        await chat.start_game()
        await chat.ok("alice: /holiday 5 from=2027-01-03")
        await falls_in(chat, 8 * DAY)

    async def test_it_pauses_neither_the_opponents_clock_nor_a_live_one(self, chat):
        await chat.start_game("chess time=10+0", "bob", "carol")
        await chat.start_game()
        await chat.ok("bob: /holiday 10")
        assert (await chat.ok("+600s")).game["black"] == "carol"
        await falls_in(chat, 3 * DAY - 600)

    @pytest.mark.parametrize("lines", [["alice: /holiday end"], ["alice: /move e4", "bob: /move e5"]])
    async def test_ending_it_or_moving_starts_the_clock_and_returns_the_days(self, chat, lines):
        await chat.start_game()
        await chat.ok("alice: /holiday 10", "+4d")
        assert "back from holiday" in (await chat.ok(lines[0])).text
        assert "26 days" in (await chat.ok(*lines[1:], "alice: /holiday")).text
        await falls_in(chat, 3 * DAY)

    @pytest.mark.parametrize(
        ("words", "cause"),
        [
            ("5 from=2026-12-30", "in the past"),
            ("31", "30 days a year"),
            ("0", "from 1 to 365"),
            ("-2", "from 1 to 365"),
            ("5 from=someday", "as a date"),
            ("end", "not on holiday"),
        ],
    )
    async def test_a_bad_holiday_is_refused(self, chat, words, cause):
        assert cause in await chat.refused(f"alice: /holiday {words}")

    async def test_the_allowance_adds_up_and_is_new_each_year(self, chat):
        await chat.ok("alice: /holiday 20")
        assert "overlaps" in await chat.refused("alice: /holiday 1")
        await chat.ok("+30d")
        assert "10 days left" in await chat.refused("alice: /holiday 11")
        await chat.ok("+365d", "alice: /holiday 30")


async def test_a_holiday_by_direct_message_covers_a_tournament_that_is_yet_to_start(venue, site):
    assert "no game to pause" in await site.refused("alice", "holiday 14", site.direct("alice"))
    await site.ok("root", "tournament create Cup variant=chess format=knockout starts=2d")
    for name in ("alice", "bob"):
        await site.ok(name, "tournament join Cup")
        await site.ok(name, "holiday 2 weeks from 2027-01-02", site.direct(name))
    for _ in range(15):
        venue.now += DAY
        await site.catch_up()
    assert len(await venue.app.db.read.games.all_going()) == 1


async def test_entries_that_would_close_in_an_outage_stay_open_for_the_time_that_was_lost(venue, site):
    await site.ok("root", "tournament create Cup variant=chess format=knockout closes=1d")
    sent = venue.now + HOUR
    await venue.bot.went_down("one")
    venue.now += 2 * DAY
    await site.ok("alice", "tournament join Cup", sent_at=sent)
    await site.ok("carol", "tournament join Cup")
    assert "Entries close on Monday 4 January 2027, 12:00 UTC" in (await site.catch_up()).text
    venue.now += DAY
    await site.refused("bob", "tournament join Cup")
