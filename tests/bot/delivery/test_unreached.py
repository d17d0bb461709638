"""Nobody loses on time because a platform failed them, and nobody gains time by making it fail."""

import asyncio
import random
from argparse import Namespace
from contextlib import suppress
from types import SimpleNamespace

import pytest

from bot import config
from bot.backoff import Backoff
from bot.chat.interfaces import DeliveryError
from bot.chat.messages import Place, User
from bot.cli import maintenance
from bot.config import ConfigError
from bot.delivery import sender
from bot.games import undelivered
from bot.hosting import logs
from club.clock import CORRESPONDENCE_GRACE, LIVE_GRACE, LONGEST_WAIT
from club.durations import DAY, HOUR, MINUTE
from tests.support.venue import until

BLITZ = "chess time=10+0"


pytestmark = pytest.mark.timings(delivery_retry=Backoff(0.005, 0.05))


def refusing(condition, **how):
    async def fault(to, message):
        if condition(to, message):
            raise DeliveryError("the platform said no", advice="Ask an admin.", **how or {"refused": True})

    return fault


def all_but(user):
    return lambda to, message: to != user


async def wait(venue, seconds):
    venue.now += seconds
    return await venue.one.catch_up()


async def status_after(venue, game, seconds):
    await wait(venue, seconds)
    return (await venue.game(game)).status


async def test_a_refused_picture_goes_as_text_with_the_board_and_starts_the_clock(venue, site):
    game = await site.start_game(BLITZ)
    site.fault = refusing(lambda to, message: message.files)
    (post,) = (await site.ok("alice", "move e4")).posts
    assert (post.to.thread is not None, post.message.choices) == (True, ())
    assert "played 1. e4" in post.text and "r  n  b  q  k  b  n  r" in post.text
    assert post.text.endswith("The attachment is missing: the platform said no. Ask an admin.")
    assert await status_after(venue, game, 600) == "over"


@pytest.mark.parametrize("how", [{"refused": True}, {"gone": True}])
async def test_a_refused_channel_gives_way_to_a_direct_message_that_says_why(venue, site, how):
    game = await site.start_game(BLITZ)
    site.fault = refusing(lambda to, message: isinstance(to, Place), **how)
    (post,) = (await site.ok("alice", "move e4")).posts
    assert (post.to, len(post.message.files)) == (site.user("bob"), 1)
    assert "I could not post this in its channel: the platform said no. Ask an admin." in post.text
    result = (await wait(venue, 600)).posts
    assert {post.to.id for post in result if "White wins on time" in post.text} == {"alice", "bob"}
    assert (await venue.game(game)).status == "over"


async def test_the_computers_move_reaches_its_opponent_directly(site):
    await site.ok("alice", "play chess computer color=white level=1")
    site.fault = refusing(lambda to, message: isinstance(to, Place))
    (post,) = (await site.ok("alice", "move e4")).posts
    assert (post.to, post.message.game.turn) == (site.user("alice"), "alice")


async def test_a_message_that_nothing_takes_is_given_up_and_blocks_no_later_one(venue, site):
    await site.start_game()
    site.fault = refusing(lambda to, message: not message.files and "offers" in str(message.text))
    assert not (await site.ok("alice", "draw")).posts
    assert len((await site.ok("alice", "move e4")).posts) == 1
    assert await venue.app.db.read.outbox.backlog() == 0


async def test_nothing_goes_to_the_channel_from_a_thread_that_the_bot_did_not_open(site):
    private = site.place("club", "hall", "behind-doors")
    site.fault = refusing(lambda to, message: to == private, gone=True)
    before = len(site.posts)
    await site.start_game(place=private)
    await site.ok("alice", "move e4", private)
    assert [post.to.id for post in site.posts[before:]] == ["bob", "alice", "bob"]


@pytest.mark.parametrize(("time", "limit"), [("10+0", 600), ("3d", 3 * DAY)])
async def test_the_game_waits_14_days_for_an_unreached_player_and_their_opponent_is_told_once(
    venue, site, time, limit
):
    game = await site.start_game(f"chess time={time}")
    site.fault = refusing(all_but(site.user("alice")))
    (notice,) = (await site.ok("alice", "move e4")).posts
    assert "I cannot get the board to bob: the platform said no. Ask an admin." in notice.text
    assert "15 January 2027" in notice.text and notice.text.count("said no") == 1
    assert "I cannot get the board to bob" in (await site.ok("alice", "board")).text
    await venue.restart()
    assert not (await wait(venue, LONGEST_WAIT - HOUR)).posts
    assert await status_after(venue, game, HOUR + limit - 1) == "playing"
    assert await status_after(venue, game, 1) == "over"


async def test_check_names_a_waiting_game_until_its_board_has_gone(venue, site, monkeypatch, capsys):
    async def check():
        with suppress(ConfigError):
            await asyncio.to_thread(maintenance.check, Namespace(db=venue.db))
        return capsys.readouterr().out

    monkeypatch.setattr(maintenance, "time", SimpleNamespace(time=lambda: venue.now))
    monkeypatch.setattr(config, "environment", dict)
    monkeypatch.setattr(logs, "start", lambda *_, **__: None)
    game = await site.start_game()
    site.fault = refusing(lambda to, message: True)
    await site.ok("alice", "move e4")
    assert (
        f"FIX  Game {game} waits, until Friday 15 January 2027, 12:00 UTC at most, "
        "since its board cannot be delivered: the platform said no. Ask an admin."
    ) in await check()
    site.fault = None
    await wait(venue, undelivered.FIRST_PAUSE)
    assert game not in await check()


async def test_the_board_is_sent_again_and_the_clock_then_starts_in_full(venue, site):
    game = await site.start_game(BLITZ)
    site.fault = refusing(lambda to, message: True)
    await site.ok("alice", "move e4")
    await wait(venue, 2 * DAY)
    site.fault = None
    (board,) = (await wait(venue, undelivered.LONGEST_PAUSE)).posts
    assert (board.message.notify, len(board.message.files)) == ((site.user("bob"),), 1)
    assert "10 minutes left" in board.text
    assert await status_after(venue, game, 599) == "playing"
    assert await status_after(venue, game, 1) == "over"


async def test_looking_at_an_undelivered_board_starts_ones_own_clock_only(venue, site):
    game = await site.start_game(BLITZ)
    site.fault = refusing(lambda to, message: True)
    await site.ok("alice", "move e4")
    for name, status in (("alice", "playing"), ("bob", "over")):
        (reply,) = (await site.ok(name, "board")).replies
        await venue.bot.posted("one", None, reply)
        assert await status_after(venue, game, 600) == status


@pytest.mark.parametrize("notices", ["channel", "direct"])
async def test_blocking_the_bot_stops_no_clock_while_the_board_stands_in_the_channel(venue, site, notices):
    async def blocked_at_once_and_the_channel_slow(to, message):
        if isinstance(to, User):
            raise DeliveryError("blocked", gone=True)
        await asyncio.sleep(0.05)

    game = await site.start_game(BLITZ)
    await site.ok("bob", f"settings notices={notices}")
    site.fault = blocked_at_once_and_the_channel_slow
    assert len((await site.ok("alice", "move e4")).posts) == 1
    assert not (await wait(venue, 599)).posts
    assert await status_after(venue, game, 1) == "over"


async def test_a_game_without_a_clock_cannot_be_claimed_from_an_unreached_player(venue, site):
    await site.start_game("chess time=none")
    site.fault = refusing(all_but(site.user("alice")))
    await site.ok("alice", "move e4")
    await site.ok("alice", "nudge")
    await wait(venue, 8 * DAY)
    assert "has not reached them" in await site.refused("alice", "claim")
    await wait(venue, 13 * DAY)
    assert (await site.ok("alice", "claim")).game.result == "1-0"


class TestAFaultThatMayPass:
    @pytest.fixture
    async def tries(self, site):
        """Every address that is tried, where the channel fails with an error of the server."""
        tries = []

        async def fault(to, message):
            tries.append(to)
            if isinstance(to, Place):
                raise DeliveryError("a bad gateway")

        await site.start_game(BLITZ)
        site.fault = fault
        await site.handle("alice", "move e4")
        await until(lambda: len(tries) > 2)
        return tries

    async def test_other_ways_are_tried_once_it_has_lasted(self, venue, site, tries):
        assert len(set(tries)) == 1
        await wait(venue, sender.OTHER_WAYS_AFTER)
        assert (site.posts[-1].to, "played 1. e4" in site.posts[-1].text) == (site.user("bob"), True)

    async def test_an_outage_does_not_count(self, venue, site, tries):
        await venue.bot.went_down("one")
        venue.now += 2 * DAY
        await venue.bot.caught_up("one", venue.now)
        count = len(tries)
        await until(lambda: len(tries) > count + 2)
        site.fault = None
        await venue.app.settle()
        assert set(tries) == {site.posts[-1].to}

    async def test_the_opponent_is_told_and_after_a_day_the_message_is_given_up(self, venue, site, tries):
        async def fault(to, message):
            if message.game.stage == 2 and "played" in str(message.text):
                raise RuntimeError("a bug")

        site.fault = fault
        venue.now += sender.OTHER_WAYS_AFTER
        await venue.bot.caught_up("one", venue.now)
        await until(lambda: "I cannot get the board to bob" in site.posts[-1].text)
        await wait(venue, sender.GIVE_UP_AFTER)
        await wait(venue, undelivered.LONGEST_PAUSE)
        assert "I could not deliver this board before" in site.posts[-1].text


class TestAServerThatIsUnavailable:
    async def test_its_clocks_stand_still_also_over_a_restart_and_others_run(self, venue, site):
        game = await site.start_game(BLITZ)
        other = await site.start_game(BLITZ, "carol", "dave", site.place("other club", "hall"))
        await wait(venue, 100)
        await venue.bot.unavailable("one", {"club", "a server with no games"})
        assert await status_after(venue, other, HOUR) == "over"
        await venue.restart(down_for=HOUR)
        await venue.bot.unavailable("one", {"club"})
        await wait(venue, HOUR)
        await venue.bot.unavailable("one", set())
        assert await status_after(venue, game, 499) == "playing"
        assert await status_after(venue, game, 1) == "over"

    async def test_its_games_wait_14_days_at_most(self, venue, site):
        game = await site.start_game(BLITZ)
        for _ in range(2):
            await venue.bot.unavailable("one", {"club"})
            assert await status_after(venue, game, LONGEST_WAIT / 2) == "playing"
        await venue.bot.unavailable("one", {"club"})
        assert await status_after(venue, game, 600) == "over"


async def test_a_flag_is_due_only_when_a_clock_has_run_out_since_the_platform_last_answered(venue, site):
    await site.start_game(BLITZ)
    await site.ok("carol", "play chess")
    for step, due in ((599, False), (1, True)):
        venue.now += step
        assert await venue.bot.flag_due("one") == due
    await site.catch_up()
    venue.now += 8 * DAY
    assert not await venue.bot.flag_due("one")


async def test_a_slow_clock_at_the_senders_end_makes_no_move_free(venue, site):
    await site.start_game(BLITZ)
    await wait(venue, 4 * MINUTE)
    assert "White has 6 minutes" in (await site.ok("alice", "move e4", sent_at=venue.now - HOUR)).text


@pytest.mark.parametrize(
    ("time", "limit"), [("10+0", 600 + LIVE_GRACE), ("3d", 3 * DAY + CORRESPONDENCE_GRACE)]
)
async def test_a_remote_player_has_a_grace(venue, site, time, limit):
    game = await site.start_game(f"chess time={time}")
    site.remote = {"alice", "bob"}
    await wait(venue, limit - 1)
    await site.ok("alice", "move e4")
    assert await status_after(venue, game, limit - 1) == "playing"
    assert await status_after(venue, game, 1) == "over"


@pytest.mark.parametrize("seed", range(8))
async def test_whatever_fails_a_flag_falls_only_after_a_full_time_with_the_board(venue, site, seed):
    """The model counts the minutes in which the platform is up and the player has had the board."""
    rng, broken = random.Random(seed), set()

    async def fault(to, message):
        way = "direct" if isinstance(to, User) else "thread" if to.thread else "channel"
        if way in broken or (message.files and "files" in broken):
            raise DeliveryError("no", refused=True, gone=way in broken and rng.random() < 0.5)

    game = await site.start_game(BLITZ)
    site.fault, before, used = fault, len(site.posts), 0
    broken |= {"thread", "channel", "direct"}
    await site.ok("alice", "move e4")
    while used < 10:
        assert (await venue.game(game)).status == "playing"
        broken.clear()
        broken |= {way for way in ("thread", "channel", "direct", "files") if rng.random() < 0.7}
        reached = any(site.user("bob") in post.message.notify for post in site.posts[before:])
        minutes, trouble = rng.randint(1, 4), rng.choice([None, None, "platform", "server"])
        await venue.bot.unavailable("one", {"club"} if trouble == "server" else set())
        if trouble == "platform":
            await venue.bot.went_down("one")
        await wait(venue, minutes * MINUTE)
        used += minutes * (reached and not trouble)
    assert (await venue.game(game)).result == "1-0"
