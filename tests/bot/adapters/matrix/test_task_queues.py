"""The order in which queued tasks run."""

import asyncio
import random
from functools import partial

from bot.adapters.matrix.client import MatrixError
from bot.adapters.matrix.task_queues import TaskQueues


async def test_work_keeps_its_order_in_every_queue_even_when_some_fails():
    rng, queues, done = random.Random(3), TaskQueues(), []
    jobs = [(number, rng.choice("abcd"), rng.choice("wxyz")) for number in range(200)]

    async def work(job):
        for _ in range(rng.randrange(20)):
            await asyncio.sleep(0)
        done.append(job)
        if job[0] % 7 == 0:
            raise MatrixError("refused")

    await asyncio.wait([queues.add(partial(work, job), *job[1:]) for job in jobs])
    assert done != jobs
    for queue in "abcdwxyz":
        assert [job for job in done if queue in job] == [job for job in jobs if queue in job]
    assert not queues.waiting
