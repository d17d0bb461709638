"""Lessons and reviews by replies and short commands."""

import pytest

from tests.support.matrix.table import MatrixTable, is_picture

pytestmark = pytest.mark.xdist_group("synapse")


async def test_an_answer_in_a_direct_chat_is_never_played_in_a_game(bot, alice, bob):
    table = await MatrixTable.start(bot, await alice.create_room(bob), alice, bob)
    direct = await alice.create_room(direct=True)
    lesson = await alice.ask_for_picture(direct, "!learn europan 8")
    assert "for your exercise" in (await alice.ask(direct, "g4")).text
    await alice.say(table.room, "!board")
    await alice.next_message(table.room, containing="to move")
    await bot.restart()
    await alice.say(direct, "g4", reply_to=lesson.id)
    await alice.next_message(direct, containing="is not it")
    await alice.say(direct, "!move g7", reply_to=lesson.id)
    await alice.next_message(direct, containing="Right!")
    assert (await bot.stored(table.id)).ply == 0


async def test_stepping_through_a_review_edits_one_encrypted_picture(bot, alice):
    direct = await alice.create_room(direct=True, encrypted=True)
    await alice.say(direct, "!review moves=1. f3 e5 2. g4 Qh4#")
    await alice.next_message(containing="Turning points")
    await bot.settle()
    await alice.say(direct, "!review next")
    first = await alice.next_message(containing="Now:", where=is_picture)
    await alice.say(direct, "!review next")
    edit = await alice.next_message(containing="Now:", where=is_picture)
    assert edit.encrypted and edit.content["m.relates_to"] == {"rel_type": "m.replace", "event_id": first.id}
    assert "e5" in edit.content["m.new_content"]["body"] and await alice.download(
        edit
    ) != await alice.download(first)
