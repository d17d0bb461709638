"""What was said in a room before the bot joined it. Only a direct chat's first commands run."""

import pytest

from tests.support.matrix.players import ENCRYPTION, until

pytestmark = pytest.mark.xdist_group("synapse")


async def new_room(alice, *, encrypted=False):
    body = {"initial_state": [ENCRYPTION] if encrypted else []}
    room = (await alice.call("POST", "createRoom", body=body))["room_id"]
    await alice.sees_join(room, alice.id)
    return room


async def invite_bot(alice, room, *, direct=True):
    body = {"membership": "invite", "is_direct": direct}
    await alice.call("PUT", "rooms", room, "state", "m.room.member", alice.bot_id, body=body)
    await until(lambda: alice.bot_id in alice.client.rooms[room].users)


async def test_a_command_just_before_the_join_is_answered_after_the_greeting(echo, alice, relay):
    room = await new_room(alice)
    await alice.say(room, "!resign")
    listing = relay.hold("/m.direct")
    await invite_bot(alice, room)
    await alice.say(room, "!help")
    listing.release.set()
    await alice.ask(room, "!board")
    assert [heard.text for heard in alice.heard] == ["Hello", "help", "board"]
    assert all(request.place.direct for request in echo.host.requests)


@pytest.mark.parametrize("chat", [0, pytest.param(25, marks=pytest.mark.full)])
async def test_an_encrypted_chat_begun_while_the_bot_was_stopped(echo, alice, chat):
    await echo.stop()
    room = await new_room(alice, encrypted=True)
    await invite_bot(alice, room)
    await alice.say(room, "!help")
    for _ in range(chat):
        await alice.say(room, "Anyone there?", msgtype="m.notice")
    await echo.start()
    await alice.next_message(room, containing="help")
    assert [(heard.text, heard.encrypted) for heard in alice.heard] == [("Hello", True), ("help", True)]


@pytest.mark.full
async def test_the_invitation_is_found_when_the_join_lies_in_a_gap(echo, alice, relay, account, homeserver):
    await echo.stop()
    room = await new_room(alice)
    await alice.say(room, "!resign")
    await invite_bot(alice, room)
    await alice.say(room, "!help")
    relay.fail("/join/", 502, times=10_000)
    await echo.start()
    await until(lambda: any("/join/" in path for path in relay.paths))
    await echo.stop()
    relay.mend()
    await homeserver.call("POST", f"/_matrix/client/v3/join/{room}", {}, account["access_token"])
    for _ in range(21):
        await alice.say(room, "Anyone there?", msgtype="m.notice")
    await echo.start()
    await alice.ask(room, "!board")
    assert [heard.text for heard in alice.heard] == ["Hello", "help", "board"]


@pytest.mark.full
async def test_nothing_from_an_earlier_membership_runs(echo, alice):
    room = await alice.create_room(direct=True)
    await alice.ask(room, "!help")
    await alice.call("POST", "rooms", room, "kick", body={"user_id": alice.bot_id})
    await until(lambda: alice.bot_id not in alice.client.rooms[room].users)
    await alice.say(room, "!resign")
    await alice.create_room()
    await echo.stop()
    await invite_bot(alice, room)
    await alice.say(room, "!board")
    await echo.start()
    await alice.next_message(room, containing="board")
    assert echo.host.lines == ["help", "board"]


async def test_nothing_runs_from_an_ordinary_room_or_one_with_a_third_person(echo, alice, bob):
    await echo.stop()
    ordinary, crowded = await new_room(alice), await new_room(alice)
    await alice.invite(crowded, bob.id)
    for room in (ordinary, crowded):
        await invite_bot(alice, room, direct=room == crowded)
        await alice.say(room, "!resign")
    await echo.start()
    for room in (ordinary, crowded):
        await alice.next_message(room, containing="Hello")
        await alice.ask(room, "!help")
    assert echo.host.lines == ["help", "help"]
