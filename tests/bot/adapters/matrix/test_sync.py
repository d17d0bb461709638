"""Which events the sync loop delivers when the homeserver omits things or gets them wrong."""

import copy
import json
import random
import time

import pytest

from bot.adapters.matrix import untrusted
from bot.adapters.matrix.message_handler import MessageHandler
from bot.adapters.matrix.rooms import Room, Rotation
from bot.backoff import Backoff
from tests.support.matrix.homeserver import joined_rooms, like_ruma, timeline_events
from tests.support.matrix.players import until
from tests.support.whole_bot import assert_clean_log

pytestmark = pytest.mark.xdist_group("synapse")

ODD_VALUES = [None, True, -1, 2**70, 1.5, "", "x", "\ud800", [], [None], [[]], {}, {"x": []}]
SHORT_WAITS = {"sync_poll": 0.05, "history_wait": 0.05, "retry": Backoff(0.05, 0.05)}


@pytest.fixture
def handed_out(monkeypatch):
    events, handle = [], MessageHandler.handle

    async def note(self, room, event, arrived):
        events.append(event)
        await handle(self, room, event, arrived)

    monkeypatch.setattr(MessageHandler, "handle", note)
    return events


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


async def test_a_kick_on_a_homeserver_that_leaves_out_empty_sections(echo, alice, relay, caplog):
    def bare_departures(sync):
        for room in sync.get("rooms", {}).get("leave", {}).values():
            room.clear()

    relay.rewrite("/sync", bare_departures)
    relay.rewrite("/sync", like_ruma)
    gone, room = await alice.create_room(), await alice.create_room()
    await alice.call("POST", "rooms", gone, "kick", body={"user_id": alice.bot_id})
    await alice.ask(room, "!help")
    assert f"no longer in {gone}" in caplog.text
    assert not echo.host.calls["went_down"]


def places(value):
    """Every container and key inside some JSON."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def damage(sync, rng):
    for _ in range(rng.randint(1, 8)):
        container, key = rng.choice(list(places(sync)) or [({"x": 0}, "x")])
        if rng.random() < 0.3:
            del container[key]
        else:
            container[key] = copy.deepcopy(rng.choice(ODD_VALUES))


async def eventful_sync(echo, alice, relay):
    """Record a real sync with full state, a key, encrypted and plain commands, an invitation and a kick."""
    secret, gone = await alice.create_room(encrypted=True, direct=True), await alice.create_room()
    await echo.stop()
    await alice.say(secret, "!board")
    await alice.call(
        "PUT", "rooms", secret, "send", "m.room.message", "1", body={"msgtype": "m.text", "body": "!pgn"}
    )
    await alice.set_power(secret, events_default=0, users_default=1)
    await alice.call("POST", "rooms", gone, "kick", body={"user_id": alice.bot_id})
    await alice.call("POST", "createRoom", body={"invite": [alice.bot_id], "is_direct": True})
    syncs = []
    relay.rewrite("/sync", lambda sync: syncs.append(copy.deepcopy(sync)))
    await echo.start()
    relay.mend()
    assert all((syncs[0]["to_device"]["events"], *(syncs[0]["rooms"][kind] for kind in ("invite", "leave"))))
    return syncs[0]


@pytest.mark.parametrize(("seed", "rounds"), [(1, 100), pytest.param(2, 1500, marks=pytest.mark.full)])
@pytest.mark.timings(matrix={"key_wait": 0})
async def test_no_damage_to_a_sync_stops_the_command_beside_it(echo, alice, bob, relay, caplog, seed, rounds):
    room = await bob.create_room()
    real, rng = await eventful_sync(echo, alice, relay), random.Random(seed)
    del joined_rooms(real)[room]
    moves = [f"move {number}" for number in range(rounds)]
    echo.host.script = {line: [] for line in (*moves, "board", "pgn")}
    for move in moves:
        damage(sync := copy.deepcopy(real), rng)
        command = {"type": "m.room.message", "event_id": f"${move}", "sender": bob.id, "origin_server_ts": 1}
        command["content"] = {"msgtype": "m.text", "body": f"!{move}"}
        joined = {**untrusted.section(sync, "rooms", "join"), room: {"timeline": {"events": [command]}}}
        rooms = {**untrusted.section(sync, "rooms"), "join": joined}
        relay.fail("/sync", 200, {**sync, "rooms": rooms, "next_batch": real["next_batch"]})
    await bob.say(room, "This ends the poll that is under way.")
    await until(lambda: moves[-1] in echo.host.lines)
    await bob.ask(room, "!help")
    assert [line for line in echo.host.lines if line.startswith("move")] == moves
    assert not echo.host.calls["went_down"]
    assert "Skipped the malformed event" in caplog.text
    assert_clean_log(caplog)


@pytest.mark.parametrize("odd", ODD_VALUES, ids=ascii)
def test_odd_state_gives_nobody_power_and_leaves_a_room_encrypted(odd):
    room = Room("!room")
    contents = {
        "m.room.create": {"room_version": odd, "additional_creators": odd, "predecessor": odd},
        "m.room.power_levels": {"users": odd, "events": odd, "users_default": [odd]},
        "m.room.tombstone": {"replacement_room": [odd]},
        "m.room.encryption": odd,
    }
    for kind, content in contents.items():
        room.apply({"type": kind, "state_key": "", "sender": odd, "content": content})
    room.apply(
        {"type": "m.room.member", "state_key": "@a:b", "content": {"membership": "join", "displayname": odd}}
    )
    assert (room.is_admin("@a:b"), room.may_post("@a:b"), room.encrypted) == (False, True, True)
    assert (room.successor, room.predecessor, room.rotation) == (None, None, Rotation())
    assert room.user("@a:b").name.encode() in (b"a", b"x", b"?")


def test_a_value_too_deep_or_too_long_for_python_spoils_only_itself():
    deep, text = "[" * 30_000 + "]" * 30_000, json.dumps('"[{' * 200)
    parsed = untrusted.parse(f'{{"text": {text}, "deep": {deep}, "long": {"9" * 5000}, "last": [1]}}')
    assert (parsed["text"], parsed["long"], parsed["last"]) == ('"[{' * 200, None, [1])
    with pytest.raises(ValueError, match="Expecting"):
        untrusted.parse("[" * 30_000)


async def test_a_new_name_without_prev_content_is_no_arrival(echo, alice, account, homeserver, relay):
    def forgetful(sync):
        for event in timeline_events(sync):
            event.pop("unsigned", None)

    relay.rewrite("/sync", forgetful)
    room = await alice.create_room()
    member = f"/_matrix/client/v3/rooms/{room}/state/m.room.member/{alice.bot_id}"
    await homeserver.call(
        "PUT", member, {"membership": "join", "displayname": "Odd"}, account["access_token"]
    )
    await alice.ask(room, "!help")
    assert [heard.text for heard in alice.heard] == ["Hello", "help"]


async def test_history_never_runs_when_the_bots_arrival_is_malformed(echo, alice, relay, caplog):
    def spoil(sync):
        for event in timeline_events(sync):
            if event.get("state_key") == alice.bot_id:
                del event["event_id"]

    room = await alice.create_room(with_bot=False)
    await alice.say(room, "!resign")
    relay.rewrite("/sync", spoil)
    await alice.invite(room, alice.bot_id)
    await until(lambda: "do not show when the bot joined" in caplog.text)
    await alice.ask(room, "!help")
    assert echo.host.lines == ["help"]


@pytest.fixture
async def stuck(echo, alice, relay):
    """A room with a command in a gap that the homeserver answers with 500, and one after it."""

    def hide(sync):
        timeline = joined_rooms(sync).get(room, {}).get("timeline", {})
        if first in (ids := [event["event_id"] for event in timeline.get("events", [])]):
            timeline |= {
                "limited": True,
                "events": timeline["events"][ids.index(second) :],
                "prev_batch": sync["next_batch"],
            }

    room = await alice.create_room()
    await echo.stop()
    first, second = await alice.say(room, "!move e4"), await alice.say(room, "!move e5")
    relay.rewrite("/sync", hide)
    relay.fail("/messages", 500, {"errcode": "M_UNKNOWN"}, times=10_000)
    await echo.start()
    assert echo.host.standing_still == {room}
    return room


@pytest.mark.timings(matrix={**SHORT_WAITS, "retries": 10_000})
async def test_a_room_whose_gap_cannot_be_read_waits_while_the_others_go_on(
    stuck, echo, alice, relay, caplog
):
    await alice.ask(await alice.create_room(), "!board")
    assert echo.host.lines == ["board"]
    await echo.restart()
    await alice.say(stuck, "!move d4")
    relay.mend("/messages")
    await alice.next_message(stuck, containing="move d4")
    assert [line for line in echo.host.lines if line != "board"] == ["move e4", "move e5", "move d4"]
    assert caplog.text.count(f"Put off {stuck}") == 1
    await until(lambda: echo.host.standing_still == set())


@pytest.mark.full
@pytest.mark.timings(matrix={**SHORT_WAITS, "retries": 10})
async def test_a_gap_that_stays_unreadable_is_given_up_but_not_in_an_outage(stuck, echo, alice, relay):
    relay.fail("/sync", 502, times=10_000)
    await until(lambda: echo.host.calls["went_down"])
    requests = len(relay.paths)
    await until(lambda: sum(path.endswith("/messages") for path in relay.paths[requests:]) > 20)
    relay.mend("/sync")
    await alice.next_message(stuck, containing="Send again any command")
    await alice.next_message(stuck, containing="move e5")
    assert echo.host.lines == ["move e5"]
    await until(lambda: echo.host.standing_still == set())


async def test_a_start_frees_the_clocks_of_rooms_that_the_last_run_had_put_off(echo):
    assert echo.host.standing_still == set()
