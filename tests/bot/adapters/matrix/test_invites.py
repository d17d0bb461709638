"""No invitation is lost, in whatever order joins and saves finish."""

import asyncio
import json
import random
from types import SimpleNamespace

import pytest

from bot.adapters.matrix.client import MatrixClient
from bot.adapters.matrix.direct_rooms import DirectRooms
from bot.adapters.matrix.invites import PENDING, Invites
from bot.adapters.matrix.rooms import TOMBSTONE, Room, Rooms
from bot.timings.matrix import MatrixTimings
from tests.support.whole_bot import assert_clean_log


class SlowServerAndHost:
    """Stands in for both the client and the host. Each call takes a seeded number of loop iterations."""

    user_id = "@bot:example.test"
    timings = MatrixTimings()
    retry = MatrixClient.retry

    def __init__(self, seed, stored=None):
        self.rng = random.Random(seed)
        self.stored = stored
        self.saves = []
        self.joins = []
        self.answering = asyncio.Event()
        self.answering.set()
        self._writing = asyncio.Lock()
        self.invites = Invites(self, Rooms(), None, self, frozenset())

    async def delay(self):
        for _ in range(self.rng.randrange(8)):
            await asyncio.sleep(0)

    async def call(self, method, path, body):
        await self.answering.wait()
        await self.delay()
        self.joins.append(path.partition("?")[0].rpartition("/")[2])

    async def recall(self, platform, key):
        assert key == PENDING
        return self.stored

    async def remember(self, platform, key, value):
        async with self._writing:
            await self.delay()
            self.stored = value
            self.saves.append(set(json.loads(value or "{}")))

    async def invite_to(self, room_id):
        await self.invites.upgraded(Room("old", state={TOMBSTONE: {"replacement_room": room_id}}), "@a:b")


@pytest.mark.parametrize("seed", range(40))
async def test_a_room_stays_stored_until_its_last_invitation_is_answered(seed, caplog):
    server, asked = SlowServerAndHost(seed), []
    for _ in range(20):
        asked.append(room := server.rng.choice("ab"))
        await server.invite_to(room)
        assert room in server.saves[-1] or server.joins.count(room) == asked.count(room)
        await server.delay()
    await server.invites.tasks.close(grace=60)
    assert (sorted(server.joins), server.stored) == (sorted(asked), None)
    assert_clean_log(caplog)


async def test_a_kill_while_resuming_loses_no_invitation():
    server = SlowServerAndHost(1, json.dumps({room: ["@a:b", False] for room in "abc"}))
    server.answering.clear()
    await server.invites.resume()
    assert all(saved == set("abc") for saved in server.saves)
    server.answering.set()
    await server.invites.tasks.close(grace=60)
    assert (sorted(server.joins), server.stored) == (list("abc"), None)


async def test_a_direct_chat_begun_during_a_login_is_kept():
    async def lookup(path):
        await direct_rooms.add("@new:b", "!new")
        return {"@old:b": ["!old"]}

    client = SimpleNamespace(user_id="@bot:b", lookup=lookup, call=lambda *_: asyncio.sleep(0))
    direct_rooms = DirectRooms(client, Rooms())
    await direct_rooms.load()
    for user, room in (("@old:b", "!old"), ("@new:b", "!new")):
        assert direct_rooms.is_direct(Room(room, members={user: "", "@bot:b": ""}), user)
