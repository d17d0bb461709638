"""The adapter in rooms of a real homeserver, when all goes well."""

import asyncio
import time
from dataclasses import replace

import pytest

from bot.chat.interfaces import DeliveryError
from bot.chat.messages import Block, File, Message, Name, Place, Privacy, User
from tests.support.matrix.players import until

pytestmark = pytest.mark.xdist_group("synapse")

PICTURE = File("board.png", b"not really a picture", "image/png", "A board", (640, 700))
SECRET = Message(("my plan",), privacy=Privacy.SECRET)


def place(room, thread=None):
    return Place("matrix", room, room, thread)


def user(player, name="someone"):
    return User("matrix", player.id, name)


@pytest.mark.parametrize("encrypted", [pytest.param(False, marks=pytest.mark.full), True])
async def test_a_command_is_answered_and_a_move_is_one_event(echo, alice, bob, encrypted):
    room = await alice.create_room(bob, encrypted=encrypted)
    before = time.time()
    reply = await bob.ask(room, "!play super @alice")
    (request,) = echo.host.requests
    assert (reply.text, reply.kind, reply.mentions) == ("play super @alice", "m.notice", [])
    assert (request.event_id, request.sender, request.place) == (
        reply.reply_to,
        user(bob, "bob"),
        place(room),
    )
    assert request.people == {"@alice": user(alice, "alice")}
    assert before - 0.1 < request.sent_at < time.time()
    await until(lambda: reply.id in echo.host.posts)

    move = Message(
        ("e4. ", Name(user(bob, "bob")), " to move"), notify=(user(bob),), files=(PICTURE,), routine=True
    )
    sent = await echo.adapter.send(place(room), move, "key")
    assert await echo.adapter.send(place(room), move, "key") == sent
    board = await bob.next_message()
    assert (board.id, board.kind, board.text, board.mentions) == (
        sent,
        "m.image",
        "e4. bob to move",
        [bob.id],
    )
    assert (board.content["filename"], board.content["info"]["w"]) == ("board.png", 640)
    assert (board.encrypted, "file" in board.content) == (encrypted, encrypted)
    assert await bob.download(board) == PICTURE.data
    await bob.ask(room, "!help")
    assert len(bob.heard) == 4

    long = "\n".join(f'{number} <é> & "ø"' for number in range(4000))
    await echo.adapter.send(place(room), Message((Block(long), "end")), "long")
    await bob.next_message(containing="end")
    assert len(bob.heard) > 6
    assert "".join(heard.text for heard in bob.heard[4:]) == long + "end"


async def test_only_what_is_meant_for_the_bot_reaches_the_host(echo, alice):
    room = await alice.create_room()
    board = await echo.adapter.send(place(room), Message(("board",)), "key")
    chat = await alice.say(room, "e4")
    await alice.say(room, "!weather")
    await alice.say(room, "!help", msgtype="m.notice")
    await alice.say(room, "e5", reply_to=chat)
    await alice.say(room, "e6", thread=board)
    await alice.react(room, chat, "👍")
    await alice.react(room, board, "🎉")
    await alice.say(room, f"> <{alice.bot_id}> !resign\n> board\n\nNf3", reply_to=board)
    assert await echo.adapter.open_thread(place(room), board, "A game") == board
    assert (await alice.ask(room, "d4", thread=board, reply_to=board)).thread == board
    move = await alice.say(room, "oddboard: move c4", pills={"oddboard": alice.bot_id})
    edit = {
        "m.relates_to": {"rel_type": "m.replace", "event_id": move},
        "m.new_content": {"msgtype": "m.text", "body": "!move c3"},
    }
    assert "edits" in (await alice.ask(room, "* !move c3", **edit)).text
    assert [each.overheard for each in echo.host.requests] == [True, False, False, False]
    assert [(each.call, each.bare, each.reply_to, each.place.thread) for each in echo.host.requests] == [
        ("e6", True, None, board),
        ("Nf3", True, board, None),
        ("d4", True, board, board),
        ("move c4", False, None, None),
    ]


async def test_admins_are_the_creator_and_present_moderators(echo, alice, bob):
    room = await alice.create_room(bob)
    await alice.ask(room, "!help")
    for users in ({bob.id: 49}, {bob.id: 50}, {}):
        await alice.set_power(room, users=users)
        await bob.ask(room, "!help")
    assert [request.admin for request in echo.host.requests] == [True, False, True, False]


async def test_secrets_go_to_one_encrypted_direct_room(echo, alice):
    echo.host.script["try e4"] = [SECRET, SECRET]
    room = await alice.create_room()
    await alice.say(room, "!try e4")
    first, second = [await alice.next_message(containing="my plan") for _ in range(2)]
    assert first.encrypted
    await echo.restart()
    await alice.say(room, "!try e4")
    third = await alice.next_message(containing="my plan")
    await echo.adapter.send(user(alice), Message(("Your move",)), "key")
    notice = await alice.next_message(containing="Your move")
    assert notice.kind == "m.text"
    assert first.room == second.room == third.room == notice.room != room
    assert not any("plan" in heard.text for heard in alice.heard if heard.room == room)

    await alice.ask(first.room, "e4")
    assert (echo.host.requests[-1].place.direct, echo.host.requests[-1].bare) == (True, True)
    await alice.call("POST", "rooms", first.room, "leave", body={})
    await alice.ask(room, "!help")
    with pytest.raises(DeliveryError) as refusal:
        await echo.adapter.send(user(alice), Message(("Your move",)), "again")
    assert refusal.value.gone


@pytest.mark.full
async def test_a_direct_room_of_the_users_is_used_until_a_third_person_is_invited(echo, alice, bob):
    echo.host.script["try e4"] = [SECRET]
    room, direct = await alice.create_room(), await alice.create_room(direct=True)
    await alice.say(room, "!try e4")
    assert (await alice.next_message()).room == direct
    assert (await alice.ask(direct, "!try e4")).text == "my plan"
    alice.joins = False
    await alice.invite(direct, bob.id)
    assert "direct chat" in (await alice.ask(direct, "!try e4")).text
    assert not echo.host.requests[-1].place.direct
    (invitation,) = await until(lambda: alice.client.invited_rooms)
    await alice.client.join(invitation)
    assert (await alice.next_message(invitation)).text == "my plan"


async def test_the_allow_list_guards_invitations_and_commands(idle_echo, alice, bob):
    idle_echo.config = replace(idle_echo.config, allow=frozenset({alice.id, "elsewhere.test"}))
    await idle_echo.start()
    unwanted = await bob.create_room(with_bot=False)
    await bob.invite(unwanted, bob.bot_id)
    room = await alice.create_room(bob)
    assert "not open to your account" in (await bob.ask(room, "!help")).text
    await bob.say(room, "!resign")
    await alice.ask(room, "!board")
    assert idle_echo.host.lines == ["board"]
    membership = await bob.call("GET", "rooms", unwanted, "state", "m.room.member", bob.bot_id)
    assert membership["membership"] == "leave"


async def test_a_slow_command_holds_up_only_its_room_and_the_saved_position(echo, alice, bob):
    slow, quick = await alice.create_room(), await bob.create_room()
    echo.host.holds["render"] = release = asyncio.Event()
    await alice.say(slow, "!render")
    await alice.say(slow, "!board")
    await until(lambda: echo.host.requests)
    saved, held_since = dict(echo.host.memory), time.time()
    await bob.ask(quick, "!help")
    assert echo.host.lines == ["render", "help"]
    assert echo.host.memory == saved
    assert echo.host.caught_up_to < held_since
    release.set()
    assert [(await alice.next_message()).text for _ in range(2)] == ["render", "board"]
    await until(lambda: echo.host.memory != saved)


@pytest.mark.full
async def test_replies_go_ahead_of_announcements_under_a_rate_limit(echo, alice, homeserver):
    room = await alice.create_room()
    await homeserver.limit_rate(alice.bot_id, per_second=1, burst=1)
    boards = [echo.adapter.send(place(room), Message(("board",)), f"key {number}") for number in range(15)]
    sending = asyncio.gather(*boards)
    await alice.next_message()
    await alice.ask(room, "!help")
    assert not sending.done()
    await homeserver.limit_rate(alice.bot_id, per_second=0, burst=0)
    assert len(set(await sending)) == 15
