"""Costly work: in other processes, in turn among people, and not done twice."""

import asyncio
import os
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing

import psutil
import pytest

from bot.runtime.workers import MAX_WAITING, CostlyWork
from rules import Refusal
from tests.support.venue import Venue, until

pytestmark = pytest.mark.slow


@pytest.fixture
async def venue(bot_folder):
    async with Venue(bot_folder, processes=True) as venue:
        yield venue


@pytest.fixture
async def costly():
    with closing(CostlyWork(in_process=False)) as costly:
        yield costly


@pytest.fixture
async def jobs(monkeypatch):
    """Counts the jobs that reach a worker process, and holds them while `gate` is shut."""
    loop = asyncio.get_running_loop()
    run_in_executor = loop.run_in_executor

    async def counted(executor, *job):
        if isinstance(executor, ProcessPoolExecutor):
            counted.count += 1
            await counted.gate.wait()
        return await run_in_executor(executor, *job)

    counted.count, counted.gate = 0, asyncio.Event()
    counted.gate.set()
    monkeypatch.setattr(loop, "run_in_executor", counted)
    return counted


async def start_event(site):
    """alice plays bob in it."""
    await site.ok("root", "tournament create Cup variant=chess format=double")
    for line in ("tournament add Cup @alice @bob", "tournament start", "confirm"):
        said = await site.ok("root", line)
    return said.game.id


COSTLY = ("tournament standings", "tournament export", "gif", "pgn", "try a3", "render chess moves=e4 e5")


@pytest.mark.parametrize("line", COSTLY)
async def test_no_move_waits_for_it_and_the_adapter_is_told_to_go_on(venue, site, jobs, line):
    game, released = await start_event(site), []
    jobs.gate.clear()
    flood = [
        asyncio.create_task(site.handle("alice", line, release=lambda: released.append(1))) for _ in range(5)
    ]
    await until(lambda: jobs.count and len(released) == 5)
    assert (await site.ok("alice", "move e4")).posts
    assert (await site.ok("bob", "move e5")).posts
    assert jobs.count == 1
    jobs.gate.set()
    assert all(reply.ok and reply.files for (reply,) in await asyncio.gather(*flood))
    assert await venue.moves(game) == ["e4", "e5"]


async def test_tries_keep_their_order_while_the_worker_is_busy(site, jobs):
    await start_event(site)
    jobs.gate.clear()
    sent = []
    for line in ("try e4", "try then e5", "try then Nf3", "try save"):
        released = asyncio.Event()
        sent.append(asyncio.create_task(site.handle("alice", line, release=released.set)))
        await released.wait()
    jobs.gate.set()
    await asyncio.gather(*sent)
    assert "1. e4 e5 2. Nf3" in (await site.ok("alice", "if")).text


@pytest.mark.parametrize("line", ["review variant=chess moves=e4 e5 Nf3", "if e4 e5 Nf3"])
async def test_a_command_that_keeps_its_place_does_not_wait_for_the_senders_flood(venue, site, line):
    game = await start_event(site)
    alice = (await venue.app.store.read.games.get(game)).waiting_for
    async with venue.app.costly.locks.of(alice), asyncio.timeout(60):
        (reply, *_) = await site.handle("alice", line)
    assert reply.ok


@pytest.mark.parametrize(
    ("line", "answer"), [("moves", "King: "), ("moves a1", "Moves to"), ("menu", "Which piece?")]
)
async def test_the_ways_out_of_a_combination_check_are_costly_too(site, jobs, line, answer):
    await site.ok("alice", "play combination solo fen=s12k/14/14/14/14/14/14/14/14/14/14/14/14/K13")
    assert answer in (await site.ok("alice", line)).text
    assert jobs.count == 1


@pytest.mark.parametrize("line", COSTLY[:4])
async def test_it_is_done_again_only_when_something_has_changed(site, jobs, line):
    game = await start_event(site)
    line += f" game={game}" * (" " not in line)
    first, again = [(await site.ok(name, line)).replies[0].files for name in ("carol", "dave")]
    assert (jobs.count, again) == (1, first)
    await site.ok("alice", "move e4")
    if "standings" in line:
        await site.ok("root", "tournament result Cup @alice draw")
    assert (await site.ok("carol", line)).replies[0].files != first


async def test_an_export_keeps_no_forgotten_name(site):
    await site.ok("root", "tournament create Cup variant=chess format=double")
    for line in ("tournament join", "tournament leave", "tournament export", "forget", "confirm"):
        await site.ok("zebedee", line)
    files = (await site.ok("root", "tournament export")).replies[0].files
    assert not any(b"zebedee" in file.data for file in files)


async def test_no_board_waits_behind_an_announced_crosstable(venue, site, jobs):
    await start_event(site)
    await site.ok("alice", "resign")
    jobs.gate.clear()
    await site.handle("alice", "confirm")
    await until(lambda: jobs.count)
    await site.handle("bob", "move e4")
    await until(lambda: "played 1. e4" in site.posts[-1].text)
    before = len(site.posts)
    jobs.gate.set()
    await venue.app.settle()
    assert site.posts[before].message.files[0].name == "crosstable-1.png"


async def test_people_take_turns(costly):
    done = []

    async def ask(person, number):
        async with costly.locks.of(person):
            await costly.run(max, person, number)
            done.append(person)

    await asyncio.gather(
        *(ask(person, number) for person in (100, 200, 300) for number in range(8)), ask(400, 0)
    )
    assert done.index(400) <= 6


async def test_past_the_limit_a_request_is_refused_at_once(site, jobs):
    jobs.gate.clear()
    flood = [asyncio.create_task(site.handle("mal", "render chess")) for _ in range(MAX_WAITING + 1)]
    (reply,) = await next(asyncio.as_completed(flood))
    assert "still working on 20 requests" in reply.text[0]
    jobs.gate.set()
    await asyncio.gather(*flood)


async def test_a_refusal_from_a_worker_is_the_reply(site):
    assert "Give fen= or pieces=" in await site.refused("alice", "render chess fen=8/8 pieces=Ke1")
    assert "Try: " in await site.refused("alice", "render chess moves=e5")


async def test_a_worker_that_dies_is_replaced(costly):
    with pytest.raises(Refusal, match="Try again"):
        await costly.run(os._exit, 1)
    assert await costly.run(os.getpid) != os.getpid()


async def test_closing_ends_a_worker_in_the_middle_of_its_job(costly):
    worker = psutil.Process(await costly.run(os.getpid))
    job = asyncio.create_task(costly.run(time.sleep, 3600))
    await asyncio.sleep(0.1)
    costly.close()
    await until(lambda: not worker.is_running())
    await asyncio.gather(job, return_exceptions=True)
