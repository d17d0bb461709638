"""Whole games through the real bot, with their pictures downloaded and read back."""

import io
import re

import pytest
from PIL import Image

import rules
import rules.records
from bot.adapters.discord.slash import CHALLENGE_MENU, DRAW_MENU
from tests.support.discord.table import Table
from tests.support.scripts import COMBINATION, CONKER_GAMES, CONKER_MATE, FINAL_1988, SHORT_GAMES

EVERY_FIFTH_PICTURE = 5


async def play_through(bot, script, white, black, read_every=1):
    """Play a scripted game from set-up to result, with a restart half-way."""
    table = await Table.start(
        bot, white, black, script.variant, **({"setup": "choose"} if script.setup else {})
    )
    for color, answer in script.setup:
        assert not (await table.do(getattr(table, color), "setup", choice=answer)).messages
    positions = script.positions()
    await table.assert_shows(positions[0])
    for ply, move in enumerate(script.moves, 1):
        mover, waiting = (white, black) if ply % 2 else (black, white)
        if ply == len(script.moves) // 2 + 1:
            await bot.restart()
        assert not (await table.move(mover, move)).messages
        assert (table.board.channel, table.board.pinged) == (table.thread, {waiting.id})
        assert positions[ply - 1].read(move).move.san in table.board.text
        if ply % read_every == 0:
            await table.assert_shows(positions[ply])
    if script.ending == "resignation":
        await table.resign(black if script.result == "1-0" else white)
    assert script.result.replace("-", "–") in table.board.text
    assert script.ending in table.board.text
    await table.assert_shows(positions[-1])
    [pgn] = (await table.press(white, "PGN")).message.files
    [record] = rules.records.read_records((await white.discord.download(pgn)).decode())
    assert (record.end.fen, record.result) == (positions[-1].fen, script.result)
    return table


@pytest.mark.parametrize("read_every", [EVERY_FIFTH_PICTURE, pytest.param(1, marks=pytest.mark.full)])
async def test_the_1988_final(discord, bot, alice, bob, read_every):
    table = await play_through(bot, FINAL_1988, alice, bob, read_every)
    [whole] = (await table.press(bob, "GIF")).message.files
    discord.upload_limit = whole.size - 1
    [smaller] = (await table.press(bob, "GIF")).message.files
    assert smaller.size <= discord.upload_limit
    assert Image.open(io.BytesIO(await discord.download(smaller))).n_frames == len(FINAL_1988.moves) + 1


def test_the_scacchocast_games_spend_conkers_in_all_five_ways():
    spenders = {move[0] for script in CONKER_GAMES for move in script.moves if "ø" in move}
    assert spenders == set("KQRBN")


@pytest.mark.parametrize(
    "script",
    [
        pytest.param(each, id=each.name, marks=() if each in (COMBINATION, CONKER_MATE) else pytest.mark.full)
        for each in SHORT_GAMES
    ],
)
async def test_a_whole_game(bot, alice, bob, script):
    await play_through(bot, script, alice, bob)


async def test_buttons_from_before_a_restart_still_work(bot, alice, bob):
    await alice.slash("play", variant="scacchocast", opponent=bob, color="white")
    challenge = await bob.sees("alice challenges")
    assert challenge.pinged == {bob.id}
    await bot.restart()
    await bob.press("Accept", on=challenge)
    await alice.sees("to move")
    question = await alice.slash("move", move="Nb3")
    assert question.private
    await bot.restart()
    await alice.press("Yes", on=question.message)
    await bob.sees("1. Nb3 ø")
    assert question.touched[0].spent


async def test_set_up_by_button_and_an_old_button_does_nothing(bot, alice, bob):
    table = await Table.start(bot, alice, bob, "super", setup="choose")
    first = table.board
    assert "not your turn" in (await table.press(bob, next(iter(first.buttons)))).text
    await bot.restart()
    for person in (alice, bob):
        await table.press(person, next(iter(table.board.buttons)))
    assert "moved on" in (await table.press(alice, next(iter(first.buttons)), on=first)).text
    assert len(table.boards) == 3


async def test_bad_input_is_refused_in_private_and_changes_nothing(discord, bot, alice, bob):
    table, carol = await Table.start(bot, alice, bob, "super"), discord.person("carol")
    said = len(discord.channel.messages), len(table.thread.messages)
    for person, command, options, reason in (
        (alice, "move", {"move": "banana"}, "banana"),
        (alice, "move", {"move": "Ch5"}, "Cyclops"),
        (alice, "move", {"move": "@everyone **e4** `x`"}, "@everyone"),
        (alice, "move", {"move": "e4" * 100}, "too long"),
        (bob, "move", {"move": "e7"}, "not your turn"),
        (carol, "move", {"move": "e4"}, "only they"),
        (alice, "play", {"variant": "chess", "fen": "8/8/8/8/8/8/8/8 w"}, "King"),
        (alice, "play", {"variant": "draughts"}, "draughts"),
        (alice, "render", {"variant": "chess", "fen": "9/9/x"}, ""),
        (alice, "render", {"variant": "chess", "moves": "e4 " * 2000}, "e4"),
    ):
        refusal = await table.do(person, command, **options)
        assert refusal.private, refusal.text
        assert reason in refusal.text
        assert not refusal.message.pinged
    assert (len(discord.channel.messages), len(table.thread.messages)) == said
    await table.move(alice, "e4")
    await table.assert_shows(table.variant.position().read("e4").move.after)


async def test_autocomplete_offers_moves_that_can_be_played(bot, alice, bob):
    table = await Table.start(bot, alice, bob, "europan")
    assert len(await alice.suggestions("move", move="")) == 25
    assert await bob.suggestions("move", move="") == []
    (_, move), *_ = await alice.suggestions("move", move="archer")
    await table.move(alice, move)
    assert "Archer" in table.board.text


async def test_naming_the_bot_plays_the_computer(discord, bot, alice):
    await alice.slash("play", variant="chess", opponent=discord.bot, color="black")
    assert "(Black) to move" in (await alice.sees("1. ")).text


async def test_every_command_has_help_whose_examples_discord_would_take(discord, bot, alice):
    discord.server.offers_all_commands = True
    names = [
        f"{name} {option['name']}" if option and option["type"] == 1 else name
        for name, command in discord.commands.items()
        if name not in (DRAW_MENU, CHALLENGE_MENU)
        for option in command["options"] or [None]
    ]
    spelled = []
    for name in ["", *dict.fromkeys(names)]:
        helped = await alice.slash("help", **({"command": name} if name else {}))
        spelled += [text for each in helped.messages for kind, text in each.markup if kind == "code"]
    examples = {text for text in spelled if text.startswith("/") and not re.search(r"[A-Z]{4}|@", text)}
    examples -= {f"/{name.split()[0]}" for name in names if " " in name}
    assert len(examples) > 10
    for line in sorted(examples):
        assert "went wrong" not in (await alice.enter(line)).text
