"""Moving without typing. The stand-in refuses any menu of more than 25 lines."""

import pytest

import rules
from tests.support.discord.table import Table

CROWDED = {
    "super": "4k5/1P8/10/6p3/3p6/2A3C(N)3/10/10/10/4K5 w - - 0 1",
    "europan": "k13/13P/14/14/14/5ppp6/14/14/6C7/14/3H10/14/14/13K w - - 0 1",
    "scacchocast": "4k3/8/8/8/8/8/8/1N2K2R w K - 0 1 RNBrnb",
}


async def pick(table, person, *labels):
    """Press Move under the board, then in its private menu the entry that starts with each label."""
    message = (await table.press(person, "Move")).message
    for label in labels:
        assert message.reader is person.account
        await table.press(person, starting(label, message), on=message)
    return message


def starting(label, message):
    return next(each for each in (*message.menu, *message.buttons) if each.startswith(label))


async def moves_offered(table, person, message):
    """Every move that the menus lead to, found by pressing every entry that does not play a move."""
    found, visited, shown = set(), set(), [message.rows]
    while shown:
        rows = message.rows = shown.pop()
        lines = {label: each["value"] for label, each in message.menu.items()}
        lines |= {label: each["custom_id"] for label, each in message.buttons.items()}
        for label, value in lines.items():
            line = value.split("|", 2)[2]
            if line.startswith("move "):
                found.add(line.split()[1])
            elif line not in visited and label != "Type a move":
                visited.add(line)
                message.rows = rows
                assert (await table.press(person, label, on=message)).message is message
                shown.append(message.rows)
    return found


@pytest.mark.parametrize("variant", CROWDED)
async def test_the_menus_lead_to_every_legal_move(bot, alice, bob, variant):
    table = await Table.start(bot, alice, bob, variant, fen=CROWDED[variant])
    legal = {
        move.coordinates for move in rules.find_variant(variant).position(CROWDED[variant]).legal_moves()
    }
    assert await moves_offered(table, alice, await pick(table, alice)) == legal


@pytest.mark.parametrize(
    ("variant", "path", "move"),
    [
        ("super", ("Cyclops on g5", "g7", "facing SW"), "Cxg7(SW)"),
        ("super", ("Pawn on b9", "b10", "promotes to Archer"), "b10=A"),
        ("europan", ("Archer on g6", "e7", "shoots f9"), "Ce7*f9"),
        ("scacchocast", ("King on e1", "f3", "keeps the Rook"), "Kf3 øhø"),
    ],
)
async def test_piece_then_destination_then_detail(bot, alice, bob, variant, path, move):
    table = await Table.start(bot, alice, bob, variant, fen=CROWDED[variant])
    menu = await pick(table, alice, *path)
    assert menu.spent
    await table.assert_shows(table.variant.position(CROWDED[variant]).read(move).move.after)


async def test_in_combination_chess_it_builds_a_private_draft(bot, alice, bob):
    table = await Table.start(bot, alice, bob, "combination", setup="default")
    draft = await pick(table, alice, "Pawn on e2", "e3", "Add a step", "Pawn on a2", "a3", "Undo")
    assert "3 of 4 halves left" in draft.text
    assert (len(table.boards), len(draft.files)) == (1, 1)
    await bot.restart()
    await table.press(alice, "End turn", on=draft)
    assert draft.spent
    await table.assert_shows(table.variant.position().read("e3").move.after)


async def test_neither_an_outdated_board_nor_its_menu_can_move(bot, alice, bob):
    table = await Table.start(bot, alice, bob)
    menu = await pick(table, alice, "Pawn on a2")
    await table.play("e4", "e5")
    assert "moved on" in (await table.press(alice, starting("a4", menu), on=menu)).text
    assert "moved on" in (await table.press(alice, "Move", on=table.boards[0])).text
    assert len(table.boards) == 3


async def test_a_typed_move_is_for_the_game_and_the_position_of_its_button(discord, bot, alice, bob):
    table, other = await Table.start(bot, alice, bob), await Table.start(bot, alice, bob)
    menu = await pick(table, alice)
    first, second = [await table.press(alice, "Type a move", on=menu) for _ in range(2)]
    assert first.modal["title"] == f"Move in game {table.id}"
    for text, reason in (("e5", "at most 2 squares"), (" ", "empty")):
        refusal = await alice.fill_in(first, text)
        assert refusal.private
        assert reason in refusal.text
    await bot.restart()
    assert (await alice.fill_in(first, "knight f3")).message is menu
    await bot.settle()
    assert (list(menu.buttons), list(menu.menu)) == (["Next game"], [])
    assert "1. Nf3" in table.board.text
    await table.move(bob, "e5")
    assert "moved on" in (await alice.fill_in(second, "e4")).text
    assert (len(table.boards), len(other.boards)) == (3, 1)
