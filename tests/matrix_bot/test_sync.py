"""What the sync hands out, whatever the homeserver leaves out or gets wrong."""

import time

import pytest

from bot.adapters.matrix.hearing import Hearing
from tests.matrix_bot.players import until

pytestmark = pytest.mark.xdist_group("synapse")


@pytest.fixture
def handed_out(monkeypatch):
    events, hear = [], Hearing.hear

    async def note(self, room, event, arrived):
        events.append(event)
        await hear(self, room, event, arrived)

    monkeypatch.setattr(Hearing, "hear", note)
    return events


def timeline_events(sync):
    rooms = sync.get("rooms", {}).get("join", {}).values()
    return [event for room in rooms for event in room.get("timeline", {}).get("events", [])]


async def test_an_event_says_when_the_bot_last_saw_its_room_without_it(handed_out, echo, alice, relay):
    def slow_clock(sync):
        for event in timeline_events(sync):
            if event["type"] == "m.reaction":
                event["origin_server_ts"] -= 3_600_000

    room = await alice.create_room()
    relay.rewrite("/sync", slow_clock)
    before = time.time()
    relay.flowing.clear()
    chat = await alice.say(room, "chat")
    link = {"m.relates_to": {"rel_type": "m.annotation", "event_id": chat, "key": "👍"}}
    await alice.call("PUT", "rooms", room, "send", "m.reaction", "1", body=link)
    sent = time.time()
    relay.flowing.set()
    await until(lambda: len(handed_out) == 2)
    assert handed_out[1].source["origin_server_ts"] / 1000 < before - 3000
    assert all(before - 60 < event.seen_at < sent for event in handed_out)

    await alice.say(room, "later")
    await until(lambda: len(handed_out) == 3)
    assert handed_out[2].seen_at > before - 0.01
