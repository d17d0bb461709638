"""The worker processes."""

import asyncio
import os
import signal
import sys
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager

import pytest

from engine.analysis import analyse
from engine.player import choose
from engine.pool import Busy, Failed, Pool, Priority
from rules import Color, Illegal
from tests.support.rules import arranged, position

pytestmark = pytest.mark.slow

NO_HURRY = 3600.0
START = position("chess")
EXPECTED = choose(START, 2, 1, seconds=NO_HURRY)

BOT = """
import asyncio
from engine.pool import Pool

async def main():
    pool = Pool(workers=2, queue=0)
    def think(level):
        return pool.think("chess", "4k3/4p3/8/8/8/8/3QP3/4K3 w", level, 1, seconds=3600)
    thinking = asyncio.create_task(think(10))
    await asyncio.sleep(0)
    await think(1)
    print(len(pool.pids), flush=True)
    await thinking

asyncio.run(main())
"""


@asynccontextmanager
async def running(workers=1, queue=0, **options):
    pool = Pool(workers, queue, **options)
    try:
        yield pool
    finally:
        await pool.close()


def quick(pool, seconds=NO_HURRY, priority=Priority.QUESTION):
    return pool.think("chess", START.fen, 2, 1, priority=priority, seconds=seconds)


def endless(pool):
    return asyncio.create_task(pool.think("chess", START.fen, 10, 1, seconds=NO_HURRY))


async def until(condition):
    while not condition():  # noqa: ASYNC110 (a process sets no event)
        await asyncio.sleep(0.01)


def is_gone(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False


async def test_one_worker_answers_job_after_job_as_the_engine_does():
    async with running() as pool:
        assert pool.pids == set()
        assert await quick(pool) == EXPECTED
        pids = pool.pids
        behind = arranged("chess", "Ka1 Rc1 kh8")
        assert [await pool.accepts_draw("chess", behind, color, 2, 1) for color in Color] == [False, True]
        with pytest.raises(Illegal, match="checkmate"):
            await pool.think("chess", arranged("chess", "Ka1 qb2 kc3"), 2, 1)
        assert await quick(pool) == EXPECTED
        assert len(pids) == 1 and pool.pids == pids


async def test_workers_are_capped_and_a_full_queue_refuses_at_once():
    async with running(workers=2, queue=3) as pool:
        *answers, refusal = await asyncio.gather(*(quick(pool) for _ in range(6)), return_exceptions=True)
        assert answers == [EXPECTED] * 5 and type(refusal) is Busy
        assert len(pool.pids) == 2
        assert await quick(pool) == EXPECTED


async def test_a_move_is_never_refused_and_goes_ahead_of_the_questions_that_wait():
    async with running(queue=2) as pool:
        order = []

        async def ask(name, priority):
            assert await quick(pool, priority=priority) == EXPECTED
            order.append(name)

        questions = (ask(f"question {number}", Priority.QUESTION) for number in range(3))
        await asyncio.gather(*questions, *(ask("move", Priority.MOVE) for _ in range(5)))
        assert order == ["question 0", *["move"] * 5, "question 1", "question 2"]


@pytest.mark.parametrize("warm", [False, True])
async def test_a_move_takes_the_worker_of_background_work_without_ending_it(warm):
    async with running() as pool:
        if warm:
            await quick(pool)
        background = asyncio.create_task(pool.analyse("chess", START.fen, 10**12, NO_HURRY))
        await until(lambda: pool.pids)
        await asyncio.sleep(0.05)
        pids = pool.pids
        for _ in range(3):
            assert await quick(pool, priority=Priority.MOVE) == EXPECTED
        assert pool.pids == pids and not background.done()
        background.cancel()


async def test_background_work_that_gave_way_has_the_result_of_undisturbed_work():
    async with running() as pool:
        await quick(pool)
        background = asyncio.create_task(pool.analyse("chess", START.fen, 300_000, NO_HURRY, lines=2))
        await asyncio.sleep(0)
        await quick(pool, priority=Priority.MOVE)
        assert not background.done()
        assert await background == analyse(START, 300_000, lines=2)


async def test_a_worker_ends_when_long_idle_and_another_starts_when_needed():
    async with running(idle=0.05) as pool:
        await quick(pool)
        (pid,) = pool.pids
        await until(lambda: not pool.pids)
        assert is_gone(pid)
        assert await quick(pool) == EXPECTED


async def test_a_long_thought_holds_up_neither_the_loop_nor_another_worker():
    async with running(workers=2) as pool:
        thinking = endless(pool)
        assert await quick(pool) == EXPECTED
        assert not thinking.done()
        thinking.cancel()


async def test_cancelling_a_call_ends_the_work_and_frees_its_place():
    async with running() as pool:
        thinking = endless(pool)
        await until(lambda: pool.pids)
        (pid,) = pool.pids
        thinking.cancel()
        await asyncio.wait([thinking])
        assert is_gone(pid)
        assert await quick(pool) == EXPECTED


async def test_a_worker_that_dies_on_a_job_is_replaced_and_the_job_is_done():
    async with running() as pool:
        await quick(pool)
        (pid,) = pool.pids
        os.kill(pid, signal.SIGSTOP)
        asked = asyncio.create_task(quick(pool))
        await asyncio.sleep(0)
        os.kill(pid, signal.SIGKILL)
        assert await asked == EXPECTED
        assert len(pool.pids) == 1 and pid not in pool.pids


async def test_workers_that_died_while_idle_cost_a_job_none_of_its_attempts():
    async with running(workers=3) as pool:
        await asyncio.gather(*(pool.analyse("chess", START.fen, 10**12, 2) for _ in range(3)))
        assert len(pool.pids) > 1
        for pid in pool.pids:
            os.kill(pid, signal.SIGKILL)
        await until(lambda: not pool.pids)
        assert await quick(pool) == EXPECTED


async def test_a_worker_that_overruns_its_deadline_is_replaced():
    async with running(grace=3) as pool:
        await quick(pool)
        (pid,) = pool.pids
        os.kill(pid, signal.SIGSTOP)
        assert START.move((await quick(pool, seconds=0.1)).move) in START.legal_moves()
        assert is_gone(pid)


async def test_a_job_that_loses_worker_after_worker_is_given_up():
    async with running(grace=0) as pool:
        with pytest.raises(Failed):
            await quick(pool, seconds=1e-9)
        assert pool.pids == set()


async def test_closing_ends_the_workers_and_refuses_every_call():
    async with running(queue=1) as pool:
        calls = [endless(pool), endless(pool)]
        await until(lambda: pool.pids)
        (pid,) = pool.pids
    assert is_gone(pid)
    for call in (*calls, quick(pool)):
        with pytest.raises(Busy, match="shut down"):
            await call


@pytest.mark.parametrize(
    "ending",
    [signal.SIGKILL, pytest.param(signal.SIGTERM, marks=pytest.mark.full)],
    ids=lambda ending: ending.name,
)
async def test_workers_die_with_the_bot_whether_idle_or_thinking(ending, pytestconfig):
    bot = await asyncio.create_subprocess_exec(
        sys.executable, "-c", BOT, stdout=PIPE, stderr=PIPE, cwd=pytestconfig.rootpath
    )
    try:
        assert await bot.stdout.readline() == b"2\n"
    finally:
        bot.send_signal(ending)
    # The workers share the bot's standard error, so it ends only when the last of them has.
    assert await bot.stderr.read() == b""
    assert await bot.wait() == -ending
