"""Restarts, outages and everything else that goes wrong between the adapter and a real homeserver."""

import asyncio

import pytest

from bot.chat.messages import File, Message, plain_text
from tests.support.matrix.echo import announce, refusal
from tests.support.matrix.homeserver import UPLOAD_LIMIT
from tests.support.matrix.players import until

pytestmark = pytest.mark.xdist_group("synapse")


async def test_commands_from_before_the_first_start_or_the_join_never_run(
    idle_echo, alice, account, homeserver
):
    old, new = await alice.create_room(with_bot=False), await alice.create_room(with_bot=False)
    await alice.invite(old, alice.bot_id)
    await homeserver.call("POST", f"/_matrix/client/v3/join/{old}", {}, account["access_token"])
    await alice.invite(new, alice.bot_id)
    for room in (old, new):
        await alice.say(room, "!resign")
    await idle_echo.start()
    await alice.next_message(new, containing="Hello")
    await idle_echo.restart()
    for room in (old, new):
        await alice.ask(room, "!help")
    assert idle_echo.host.lines == ["help", "help"]
    assert [heard.text for heard in alice.heard] == ["Hello", "help", "help"]


@pytest.mark.full
async def test_commands_sent_while_down_run_once_and_in_order(echo, alice, relay):
    relay.page_size = 2
    room, other = await alice.create_room(encrypted=True), await alice.create_room()
    await alice.ask(room, "!help")
    await echo.stop()
    moves = [f"move {number}" for number in range(26)]
    echo.host.script = {move: [] for move in moves}
    for move in moves:
        await alice.say(other if move == "move 3" else room, f"!{move}")
    relay.fail("/messages", 502)
    await echo.start()
    await echo.restart()
    assert (await alice.ask(room, "!board")).encrypted
    assert echo.host.lines == ["help", *moves, "board"]
    assert sum(path.endswith("/messages") for path in relay.paths) > 3


@pytest.mark.full
async def test_a_command_cut_short_by_a_stop_comes_again(echo, alice):
    room = await alice.create_room(encrypted=True)
    echo.host.holds["move e4"] = asyncio.Event()
    event_id = await alice.say(room, "!move e4")
    await until(lambda: echo.host.requests)
    await echo.stop()
    echo.host.holds.clear()
    await echo.start()
    assert (await alice.next_message()).text == "move e4"
    assert [request.event_id for request in echo.host.requests] == [event_id, event_id]


async def test_a_homeserver_that_is_down_at_the_start_or_later_is_waited_for(idle_echo, alice, relay):
    host = idle_echo.host
    await relay.stop()
    idle_echo.launch()
    await until(lambda: host.calls["went_down"] == 1)
    assert not (await refusal(idle_echo, "!room")).gone
    await relay.start()
    await until(lambda: host.calls["caught_up"])
    room = await alice.create_room()
    await relay.stop()
    await until(lambda: host.calls["went_down"] == 2)
    assert not (await refusal(idle_echo, room)).gone
    await alice.say(room, "!move e4")
    relay.fail("/sync", 502)
    relay.fail("/sync", 200)
    await relay.start()
    assert (await alice.next_message()).text == "move e4"
    await until(lambda: host.caught_up_to > host.requests[0].sent_at)
    assert host.calls["went_down"] == 2


async def test_failed_requests_are_tried_again_without_doubles(echo, alice, relay):
    relay.fail("/join/", 503)
    relay.fail("/sendToDevice/", 500)
    room = await alice.create_room(encrypted=True)
    relay.fail("/send/", 504, after_passing=True)
    await alice.ask(room, "!help")
    await until(lambda: len(echo.host.posts) == 2)
    relay.fail("/send/", 502, after_passing=True)
    assert not (await refusal(echo, room, key="same")).gone
    await announce(echo, room, key="same")
    relay.fail("/send/", 429, {"errcode": "M_LIMIT_EXCEEDED", "retry_after_ms": 90_000})
    assert (await refusal(echo, room)).retry_after == 90
    await alice.ask(room, "!pgn")
    assert [heard.text for heard in alice.heard] == ["Hello", "help", "board", "pgn"]


async def test_an_invitation_outlasts_a_restart(echo, alice, relay):
    room = await alice.create_room(with_bot=False)
    relay.fail("/join/", 502, times=100)
    await alice.invite(room, alice.bot_id)
    await until(lambda: any("/join/" in path for path in relay.paths))
    await echo.stop()
    relay.mend()
    await echo.start()
    assert (await alice.next_message(room)).text == "Hello"


@pytest.mark.full
async def test_a_refused_file_thread_or_post_and_a_kick(echo, alice):
    room = await alice.create_room()
    await alice.ask(room, "!help")
    assert echo.host.requests[0].upload_limit == UPLOAD_LIMIT
    huge = File("game.gif", bytes(UPLOAD_LIMIT + 1), "image/gif")
    echo.host.script["pgn"] = [Message(("e4",), files=(huge,))]
    assert (await refusal(echo, room, message=echo.host.script["pgn"][0])).refused
    assert (await alice.ask(room, "!pgn")).text.startswith("e4\nThe attachment is missing: the homeserver")
    assert (await refusal(echo, room, thread="$unknown")).refused

    await alice.set_power(room, events_default=10)
    muted = await refusal(echo, room)
    assert muted.gone and "power level" in muted.advice
    await alice.say(room, "!rules")
    assert (await alice.next_message(containing="raise my power level")).room != room
    assert [finding.text for finding in await echo.adapter.check() if not finding.ok] == [
        f"The bot may not post in {room}. Raise its power level there."
    ]
    await alice.set_power(room, events_default=0)

    await alice.call("POST", "rooms", room, "kick", body={"user_id": alice.bot_id})
    await alice.say(room, "!resign")
    await alice.create_room()
    assert (await refusal(echo, room)).gone
    await alice.invite(room, alice.bot_id)
    await alice.next_message(room, containing="Hello")
    await alice.ask(room, "!board")
    assert echo.host.lines == ["help", "pgn", "rules", "board"]


@pytest.mark.full
@pytest.mark.parametrize("join_rule", ["public", "invite"])
async def test_an_upgraded_room_is_followed(echo, alice, relay, join_rule):
    old = await alice.create_room()
    await alice.call("PUT", "rooms", old, "state", "m.room.join_rules", body={"join_rule": join_rule})
    new = (await alice.call("POST", "rooms", old, "upgrade", body={"new_version": "12"}))["replacement_room"]
    if join_rule == "invite":
        await until(lambda: any(path.endswith(new) for path in relay.paths))
        assert "replaced it" in (await refusal(echo, old)).advice
        await alice.invite(new, alice.bot_id)
    assert set(await until(lambda: echo.host.moves)) == {(old, new)}
    await announce(echo, old, thread=alice.heard[0].id)
    assert (await alice.next_message(new)).text == "board"


async def test_a_tombstone_cannot_move_a_community_into_an_unrelated_room(echo, alice):
    mine, theirs = await alice.create_room(), await alice.create_room()
    tombstone = {"body": "moved", "replacement_room": theirs}
    await alice.call("PUT", "rooms", mine, "state", "m.room.tombstone", body=tombstone)
    await alice.ask(mine, "!help")
    assert echo.host.moves == []


@pytest.mark.timings(matrix={"key_wait": 0.1})
async def test_an_unreadable_message_is_reported_once_and_never_to_the_room_unless_it_was_for_the_bot(
    echo, alice, bob
):
    room = await alice.create_room(bob, encrypted=True)
    await alice.say_without_key(room, "Who is for lunch?")
    await bob.ask(room, "!help")
    echo.host.players.add(alice.id)
    for _ in range(2):
        await alice.say(room, "!move e4")
    told = await alice.next_message(containing="could not decrypt")
    lost = await bob.say_without_key(room, "e5", reply_to=bob.heard[0].id)
    alice.client.invalidate_outbound_session(room)
    await alice.ask(room, "!board")
    complaints = [(each.room, each.reply_to) for each in alice.heard if "could not decrypt" in each.text]
    assert (told.room != room, complaints) == (True, [(told.room, None), (room, lost)])
    assert echo.host.lines == ["help", "board"]


async def test_a_picture_is_uploaded_once_however_often_its_message_is_tried(echo, alice, relay):
    room = await alice.create_room(encrypted=True)
    message = Message(("e4",), files=(File("board.png", b"a picture", "image/png"),))
    uploads = sum("/upload" in path and "media" in path for path in relay.paths)
    relay.fail("/send/", 502, times=3)
    for _ in range(3):
        assert (await refusal(echo, room, message=message, key="same")).passing
    await announce(echo, room, message, key="same")
    assert await alice.download(await alice.next_message()) == b"a picture"
    assert sum("/upload" in path and "media" in path for path in relay.paths) == uploads + 1


async def test_not_every_403_is_a_power_level(echo, alice, relay):
    room = await alice.create_room()
    relay.fail("/send/", 403, {"errcode": "M_FORBIDDEN", "error": "This message has been rejected as spam"})
    spam = await refusal(echo, room)
    relay.fail("/send/", 403, {"errcode": "M_CONSENT_NOT_GIVEN"})
    consent = await refusal(echo, room)
    assert (spam.refused, consent.passing) == (True, True)
    assert "power" not in spam.explained + consent.explained and "terms" in consent.advice


async def test_plain_text_still_goes_after_its_picture_went_and_its_words_were_refused(echo, alice, relay):
    room = await alice.create_room()
    message = Message(("You have won",), files=(File("board.png", b"a picture", "image/png"),))
    hold = relay.hold("/send/")
    sending = asyncio.create_task(refusal(echo, room, message=message, key="same"))
    await hold.reached.wait()
    relay.fail("/send/", 403, {"errcode": "M_FORBIDDEN"})
    hold.release.set()
    await announce(echo, room, plain_text(message, (await sending).explained), key="same")
    await alice.next_message(containing="You have won")
