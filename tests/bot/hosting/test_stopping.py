"""The bot stops whenever it is told to, whatever its tasks are doing at that moment."""

import asyncio
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace
from unittest.mock import AsyncMock, call

import pytest

from bot.backoff import Backoff
from bot.chat.interfaces import DeliveryError
from bot.config import Config
from bot.delivery.queue import DeliveryQueue
from bot.delivery.receipts import Receipt, Receipts
from bot.hosting import service
from bot.tasks import Tasks
from bot.timings import Timings
from storage.outbox import OutboxItem
from tests.support.venue import until

PATIENCE = 30


async def turns_of_the_loop(count):
    for _ in range(count):
        await asyncio.sleep(0)


async def deaf(times, heard):
    """Work that swallows so many cancellations, as a library can."""
    for _ in range(times):
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        heard.append("cancelled")
    await asyncio.Event().wait()


@pytest.mark.parametrize("turns", range(6))
async def test_a_queue_that_is_just_waking_stops_at_the_first_cancellation(venue, turns):
    tries = []

    async def refuse(item):
        tries.append(item)
        raise DeliveryError("refused", retry_after=600)

    delivery = DeliveryQueue(venue.app.db, Timings(cancel_again=10 * PATIENCE), refuse)
    await delivery.open("one")
    delivery.add([OutboxItem("first", "one", 1, None, "game", False, "")])
    await until(lambda: tries)
    delivery.add([OutboxItem("second", "one", 1, None, "game", False, "")])
    await turns_of_the_loop(turns)
    async with asyncio.timeout(PATIENCE):
        await delivery.close()
    assert [item.key for item in tries] == ["first"]


async def test_a_task_that_swallows_its_cancellation_is_cancelled_again():
    group, heard = Tasks(cancel_again=0.01), []
    group.start(deaf(3, heard))
    await turns_of_the_loop(1)
    async with asyncio.timeout(PATIENCE):
        await group.close()
    assert (len(heard), len(group)) == (3, 0)


async def test_a_platform_whose_library_swallows_the_cancellation_is_stopped(tmp_path, monkeypatch):
    class Deaf:
        platform = "deaf"

        async def run(self):
            await deaf(1, heard)

    heard = []
    config = Config(db=tmp_path / "oddboard.db", timings=Timings(cancel_again=0.01))
    monkeypatch.setattr(service, "adapters_for", lambda config, host: [Deaf()])
    async with asyncio.timeout(PATIENCE), service.serving(config) as running:
        await turns_of_the_loop(1)
    assert heard and running.platforms["deaf"].cancelled()


@pytest.mark.parametrize("turns", range(3))
async def test_a_receipt_that_comes_as_a_batch_ends_is_written_without_waiting_for_another(turns):
    first, late = (Receipt("one", 1, OutboxItem(key, "one", 1, None, "game", False, "")) for key in "ab")
    adding, tables = Tasks(), AsyncMock()

    async def add_late():
        await turns_of_the_loop(turns)
        receipts.add(late)

    @asynccontextmanager
    async def write():
        yield tables
        if tables.outbox.remove.await_count == 1:
            adding.start(add_late())

    receipts = Receipts(SimpleNamespace(write=write), Backoff(0.001, 1))
    receipts.add(first)
    await until(lambda: tables.outbox.remove.await_count == 2)
    assert tables.outbox.remove.await_args_list == [call([first.item]), call([late.item])]
