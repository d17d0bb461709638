"""The order in which messages pass a rate limit."""

import asyncio
from functools import partial

from bot.adapters.matrix.client import MatrixError
from bot.adapters.matrix.rate_limit import RateLimitQueue, SendPriority


async def test_under_a_limit_replies_go_first_but_do_not_starve_announcements():
    rate_limit, passed, tried = RateLimitQueue(longest_wait=30), [], set()

    async def attempt(name):
        if name == "A" and name not in tried:
            tried.add(name)
            raise MatrixError("too fast", 429, retry_after=0.01)
        passed.append(name)

    def send(name):
        return rate_limit.send(
            SendPriority.REPLY if name.isdigit() else SendPriority.ANNOUNCEMENT, partial(attempt, name)
        )

    await asyncio.gather(*map(send, "ABC123456"))
    assert "".join(passed) == "1234A56BC"
