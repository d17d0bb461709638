"""However many timers of one kind are running, the others are not held up."""

import asyncio

import pytest

from bot.runtime.timers import BATCH
from bot.runtime.transaction import AT_ONCE
from club.durations import DAY
from tests.support.venue import until

MANY = 3 * BATCH + 5


async def set_many(venue, kind):
    async with venue.app.store.transaction() as tx:
        for number in range(MANY):
            await tx.set_timer(kind, str(number), "one", AT_ONCE)


async def test_a_flag_falls_while_very_many_slow_jobs_are_due(venue, site):
    game = await site.start_game("chess time=1d")
    await site.ok("alice", "move e4")
    await site.ok("bob", "move e5")
    started, go_on = [], asyncio.Event()

    async def stuck(subject):
        started.append(subject)
        await go_on.wait()

    venue.app.timers.jobs["slow"] = stuck
    await set_many(venue, "slow")
    await until(lambda: len(started) == BATCH)
    venue.now += 2 * DAY
    await venue.bot.caught_up("one", venue.now)
    await until(lambda: any("ran out of time" in post.text for post in site.posts))
    assert (await venue.game(game)).outcome and len(started) == BATCH
    go_on.set()
    await venue.app.settle()
    assert sorted(started, key=int) == [str(number) for number in range(MANY)]


@pytest.mark.timings(timer_retry=3600)
async def test_timers_that_failed_and_wait_to_be_tried_again_hold_up_none_of_their_kind(venue):
    tried = []

    async def failing(subject):
        tried.append(subject)
        raise OSError("no")

    venue.app.timers.jobs["failing"] = failing
    await set_many(venue, "failing")
    await venue.app.settle()
    assert len(tried) == len(set(tried)) == MANY
