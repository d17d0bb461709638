"""Lessons and reviews by buttons and lists alone."""

from tests.support.discord.table import Table


async def pick(person, message, *labels):
    """Press what starts with each label. Each press must change that one private message."""
    for label in labels:
        entry = next(each for each in (*message.menu, *message.buttons) if each.startswith(label))
        assert (await person.press(entry, on=message)).message is message
        assert message.reader is person.account and len(message.files) >= 1
    return message.content


async def test_a_lesson_is_answered_from_lists_and_no_game_is_touched(bot, alice, bob):
    table = await Table.start(bot, alice, bob)
    lesson = (await alice.slash("learn", variant="super")).message
    assert "is not it" in await pick(alice, lesson, "Cyclops on d4", "d5", "facing N")
    assert "Right!" in await pick(alice, lesson, "Hint", "Cyclops on d4", "d7", "facing SE")
    assert "lesson 2 of" in await pick(alice, lesson, "Next lesson")
    assert "for your exercise" in (await table.do(alice, "move", move="e4", where=alice.channel)).text
    await table.move(alice, "e4")


async def test_a_combination_turn_is_built_step_by_step(bot, alice):
    lesson = (await alice.slash("learn", variant="combination", lesson="2")).message
    assert "So far" in await pick(alice, lesson, "Pawn on e3", "e4", "Assassin on d2", "j8")
    assert "Right!" in await pick(alice, lesson, "End the turn")


async def test_a_review_from_the_last_board_is_stepped_through_in_one_message(bot, alice, bob):
    table = await Table.start(bot, alice, bob)
    await table.play("f3", "e5", "g4", "Qh4")
    waiting = (await table.press(alice, "Review")).message
    [direct] = [each for each in alice.discord.messages if "Turning points" in each.content]
    assert direct.channel is not table.thread and len(direct.files) >= 2
    assert "Turning points" in await pick(alice, waiting, "Show it here")
    assert "Qh4" in await pick(alice, waiting, "Step through", "Next ▶", "Next ▶", "Next ▶", "◀ Back")
    assert "Find a better move" in await pick(alice, waiting, "Summary", "Retry")
