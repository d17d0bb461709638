"""The whole bot against another implementation of Matrix and of its encryption."""

import pytest

import manage
from tests.support.matrix.js_player import js_player
from tests.support.matrix.table import MatrixTable, game_id, next_board
from tests.support.scripts import SUPER

pytestmark = pytest.mark.xdist_group("synapse")


@pytest.fixture
async def alice(homeserver, account, tmp_path):
    async with js_player(homeserver, "alice", account["user_id"], tmp_path) as player:
        yield player


@pytest.fixture
async def bob(homeserver, account, tmp_path):
    async with js_player(homeserver, "bob", account["user_id"], tmp_path) as player:
        yield player


@pytest.mark.full
async def test_a_whole_encrypted_game(bot, alice, bob):
    await bot.stop()
    room = await alice.order("createRoom", [bob.id, bob.bot_id], False)
    await bob.order("join", room)
    for player in (alice, bob):
        await player.order("sees", room, bob.id, "join")
        # Sending makes the client query the bot's devices. It cannot read messages from before that.
        await player.say(room, "Good luck")
    await bot.start()
    for player in (alice, bob):
        await player.next_message(room, containing="Hello")
    await alice.say(room, f"!play {SUPER.variant} {bob.id} color=white setup=choose")
    challenge = await bob.next_message(room, containing="challenges")
    await bob.react(room, challenge.id, "👍")
    table = MatrixTable(bot, room, alice, bob, await next_board(alice, room, game_id(challenge)))
    for color, answer in SUPER.setup:
        await table.play(table.player(color), f"!setup {answer}")
    positions = SUPER.positions()
    for ply, move in enumerate(SUPER.moves):
        if ply == len(SUPER.moves) // 2:
            await bot.restart()
        await table.play(table.player(positions[ply].turn), f"!move {move}")
        await table.assert_shows(positions[ply + 1])
    await bob.next_message(room, containing=f"wins by {SUPER.ending}")
    assert (await bot.stored(table.id)).result == SUPER.result
    assert [heard.text for heard in (*alice.heard, *bob.heard) if not heard.encrypted] == []


@pytest.mark.full
async def test_a_first_command_in_a_direct_chat_and_requests_to_verify(bot, alice):
    await bot.stop()
    room = await alice.order("createRoom", [alice.bot_id], True)
    await alice.order("sees", room, alice.bot_id, "invite")
    command = await alice.say(room, "!help")
    await bot.start()
    await alice.next_message(room, containing="Hello")
    assert (await alice.next_message(room, containing="starts a game at once")).reply_to == command
    declined = {"by": alice.bot_id, "code": "m.user"}
    assert await alice.order("verifyInRoom", alice.bot_id, room) == declined
    assert await alice.order("verifyDevice", alice.bot_id) == declined


def test_without_node_the_reason_is_given(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RuntimeError, match=r"needs Node\.js 20"):
        manage.js_sdk()
