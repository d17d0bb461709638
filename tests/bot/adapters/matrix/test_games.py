"""Whole games between two people on a real homeserver, with the pictures read back."""

import io

import pytest
from PIL import Image

from tests.support.matrix.homeserver import UPLOAD_LIMIT
from tests.support.matrix.table import MatrixTable
from tests.support.scripts import CHESS, COMBINATION, FINAL_1988, SHORT_GAMES, SUPER

pytestmark = pytest.mark.xdist_group("synapse")


async def send_move(table, player, move, ply):
    """Each way of moving in turn: in the room, in the thread, and as a bare reply to the board."""
    match ply % 3:
        case 0:
            await player.say(table.room, f"!move {move}")
        case 1:
            await player.say(table.room, f"/move {move}", thread=table.first.id)
        case 2:
            await player.say(table.room, move, thread=table.first.id, reply_to=table.board.id)


async def play_script(bot, table, script, read_every):
    """Play a scripted game, with the bot stopped for the middle move. The last picture is always checked."""
    for color, answer in script.setup:
        await table.play(table.player(color), f"!setup {answer}")
    positions = script.positions()
    await table.assert_shows(positions[0])
    events = len(table.white.heard)
    for ply, move in enumerate(script.moves):
        restarts = ply == len(script.moves) // 2
        if restarts:
            await bot.stop()
        await send_move(table, table.player(positions[ply].turn), move, ply)
        if restarts:
            await bot.start()
        board, position = await table.next_board(), positions[ply + 1]
        assert (board.mentions, board.thread) == ([table.player(position.turn).id], table.first.id)
        if (len(script.moves) - 1 - ply) % read_every == 0:
            await table.assert_shows(position)
    # Apart from the words of a result, and the replies that point to the thread, a move is one event.
    posted = [each for each in table.white.heard[events:] if each.thread]
    assert len(posted) == len(script.moves) + (script.ending != "resignation")
    if script.ending == "resignation":
        loser = table.black if script.result == "1-0" else table.white
        await loser.ask(table.room, "!resign")
        await table.play(loser, "!confirm")
    assert f"wins by {script.ending}" in table.board.text
    game = await bot.stored(table.id)
    assert (game.fen, game.result) == (positions[-1].fen, script.result)


async def play_the_final(bot, alice, bob, encrypted, read_every):
    room = await alice.create_room(bob, encrypted=encrypted)
    table = await MatrixTable.start(bot, room, alice, bob, "super", "setup=choose")
    await play_script(bot, table, FINAL_1988, read_every)
    assert {heard.encrypted for heard in bob.heard} == {encrypted}
    return room


@pytest.mark.full
@pytest.mark.parametrize("encrypted", [False, True], ids=["plain", "encrypted"])
async def test_the_final_of_1988(bot, alice, bob, encrypted):
    await play_the_final(bot, alice, bob, encrypted, read_every=10)


@pytest.mark.full
async def test_every_picture_of_the_final_and_its_animation_under_the_upload_limit(bot, alice, bob):
    room = await play_the_final(bot, alice, bob, encrypted=True, read_every=1)
    animation = await bob.download(await bob.ask(room, "!gif"))
    assert len(animation) <= UPLOAD_LIMIT
    assert Image.open(io.BytesIO(animation)).n_frames == len(FINAL_1988.moves) + 1


@pytest.mark.parametrize(
    ("script", "encrypted", "read_every"),
    [
        pytest.param(COMBINATION, True, 4, id="quick"),
        *(
            pytest.param(each, False, 4, id=each.name, marks=pytest.mark.full)
            for each in SHORT_GAMES
            if each not in (SUPER, CHESS)
        ),
        *(
            pytest.param(each, True, 1, id=f"{each.name}, encrypted", marks=pytest.mark.full)
            for each in SHORT_GAMES
        ),
    ],
)
async def test_a_whole_game(bot, alice, bob, script, encrypted, read_every):
    room = await alice.create_room(bob, encrypted=encrypted)
    table = await MatrixTable.start(
        bot, room, alice, bob, script.variant, "setup=choose" if script.setup else ""
    )
    await play_script(bot, table, script, read_every)
    record = await alice.download(await alice.ask(room, "!pgn"))
    assert f'[Result "{script.result}"]' in record.decode()
