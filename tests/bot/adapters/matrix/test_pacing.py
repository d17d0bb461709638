"""The order in which work runs and messages pass a rate limit."""

import asyncio
import random
from functools import partial

from bot.adapters.matrix.client import MatrixError
from bot.adapters.matrix.pacing import Lanes, Rank, Turnstile


async def test_under_a_limit_replies_go_first_but_do_not_starve_announcements():
    turnstile, passed, tried = Turnstile(), [], set()

    async def attempt(name):
        if name == "A" and name not in tried:
            tried.add(name)
            raise MatrixError("too fast", 429, retry_after=0.01)
        passed.append(name)

    def send(name):
        return turnstile.through(Rank.REPLY if name.isdigit() else Rank.ANNOUNCEMENT, partial(attempt, name))

    await asyncio.gather(*map(send, "ABC123456"))
    assert "".join(passed) == "1234A56BC"


async def test_work_keeps_its_order_in_every_lane_even_when_some_fails():
    rng, lanes, done = random.Random(3), Lanes(), []
    jobs = [(number, rng.choice("abcd"), rng.choice("wxyz")) for number in range(200)]

    async def work(job):
        for _ in range(rng.randrange(20)):
            await asyncio.sleep(0)
        done.append(job)
        if job[0] % 7 == 0:
            raise MatrixError("refused")

    await asyncio.wait([lanes.add(partial(work, job), *job[1:]) for job in jobs])
    assert done != jobs
    for lane in "abcdwxyz":
        assert [job for job in done if lane in job] == [job for job in jobs if lane in job]
    assert not lanes.backlog
