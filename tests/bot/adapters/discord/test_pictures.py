"""Pictures on request: who sees them, their alt text, and spoilers."""

import rules
from bot.adapters.discord.slash import DRAW_MENU
from tests.support.discord.table import Table
from tests.support.picture_reader import read_board

CHESS = rules.find_variant("chess")
PUZZLE = "7k/8/6K1/8/8/8/8/1Q6 w - - 0 1"


async def pieces_in(discord, exchange, flip=False):
    [file] = exchange.message.files
    return read_board(await discord.download(file), CHESS, flip)


async def test_flip_answers_privately(discord, bot, alice, bob):
    table = await Table.start(bot, alice, bob)
    flipped = await table.press(bob, "Flip")
    assert flipped.private
    assert await pieces_in(discord, flipped, flip=True) == dict(CHESS.position().diagram.pieces)


async def test_try_is_private_and_plays_nothing(discord, bot, alice, bob):
    table = await Table.start(bot, alice, bob)
    before = await bot.stored(table.id)
    tried = await table.do(bob, "try", moves="e4 c5")
    assert tried.private
    after = CHESS.position().read("e4").move.after.read("c5").move.after
    assert await pieces_in(discord, tried) == dict(after.diagram.pieces)
    assert (await bot.stored(table.id), table.thread.messages) == (before, [])


async def test_alt_text_has_the_last_move_and_whose_turn_it_is(bot, alice, bob):
    table = await Table.start(bot, alice, bob)
    await table.move(alice, "Nf3")
    for message in (table.board, (await table.do(bob, "board")).message):
        assert "Knight g1–f3" in message.files[0].alt
        assert "Black to move" in message.files[0].alt


async def test_the_context_menu_draws_a_position_even_as_a_guest(discord, bot, alice):
    elsewhere = discord.new_server("Elsewhere").channel
    drawn = await alice.message_menu(DRAW_MENU, f"Mate in how many? `{PUZZLE}`", where=elsewhere)
    assert await pieces_in(discord, drawn) == dict(CHESS.diagram(PUZZLE).pieces)


async def test_a_spoiler_covers_the_picture_and_keeps_the_move_out_of_the_text(bot, alice):
    plain = (await alice.slash("render", fen=PUZZLE, moves="Qb8#")).message
    covered = (await alice.slash("render", fen=PUZZLE, moves="Qb8#", spoiler=True)).message
    assert ["Qb8" in each.text for each in (plain, covered)] == [True, False]
    assert [each.files[0].name.startswith("SPOILER_") for each in (plain, covered)] == [False, True]
