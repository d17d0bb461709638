"""The bot stops whenever it is told to, whatever its tasks are doing at that moment."""

import asyncio
from contextlib import suppress

import pytest

from bot import tasks
from bot.chat.interfaces import DeliveryError
from bot.config import Config
from bot.delivery.queue import DeliveryQueue
from bot.delivery.receipts import Receipt
from bot.hosting import service
from bot.tasks import Tasks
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
async def test_a_lane_that_is_just_waking_stops_at_the_first_asking(venue, monkeypatch, turns):
    monkeypatch.setattr(tasks, "ASK_AGAIN_AFTER", 10 * PATIENCE)
    tries = []

    async def refuse(item):
        tries.append(item)
        raise DeliveryError("refused", retry_after=600)

    delivery = DeliveryQueue(venue.app.db, refuse)
    await delivery.open("one")
    delivery.add([OutboxItem("first", "one", 1, None, "game", False, "")])
    await until(lambda: tries)
    delivery.add([OutboxItem("second", "one", 1, None, "game", False, "")])
    await turns_of_the_loop(turns)
    async with asyncio.timeout(PATIENCE):
        await delivery.close()
    assert [item.key for item in tries] == ["first"]


async def test_a_task_that_swallows_its_cancellation_is_cancelled_again(monkeypatch):
    monkeypatch.setattr(tasks, "ASK_AGAIN_AFTER", 0.01)
    group, heard = Tasks(), []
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
    monkeypatch.setattr(tasks, "ASK_AGAIN_AFTER", 0.01)
    monkeypatch.setattr(service, "adapters_for", lambda config, host: [Deaf()])
    async with asyncio.timeout(PATIENCE), service.serving(Config(db=tmp_path / "oddboard.db")) as running:
        await turns_of_the_loop(1)
    assert heard and running.platforms["deaf"].cancelled()


@pytest.mark.parametrize("turns", range(3))
async def test_a_receipt_that_comes_as_a_batch_ends_is_written_without_waiting_for_another(
    venue, monkeypatch, turns
):
    receipts, stored = venue.app.receipts, []
    first, late = Receipt("one", 1), Receipt("one", 2)

    async def add_late():
        await turns_of_the_loop(turns)
        receipts.add(late)

    async def store(batch):
        stored.extend(batch)
        if batch == [first]:
            adding.start(add_late())

    adding = Tasks()
    monkeypatch.setattr(receipts, "_store", store)
    receipts.add(first)
    async with asyncio.timeout(PATIENCE):
        await until(lambda: late in stored)
    assert stored == [first, late]
