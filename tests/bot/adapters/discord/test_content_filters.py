"""A game goes on when a server's filters refuse its boards."""

import pytest

from club.durations import DAY
from tests.support.discord.table import Table


@pytest.mark.parametrize(("code", "cause"), [(400001, "limited uploads"), (20009, "explicit content")])
async def test_a_refused_picture_comes_as_text(discord, bot, alice, bob, code, cause):
    table = await Table.start(bot, alice, bob)
    discord.server.filters[code] = lambda content, uploads: uploads
    await table.do(alice, "move", move="e4")
    [board] = table.thread.messages
    assert (board.pinged, cause in board.text) == ({bob.id}, True)
    assert ("block", table.variant.position().read("e4").move.after.diagram.text()) in board.markup
    assert cause in (await table.do(bob, "board")).text
    discord.server.filters.clear()
    await table.move(bob, "e5")


@pytest.mark.parametrize(("code", "cause"), [(200000, "AutoMod"), (240000, "harmful links")])
async def test_refused_words_come_by_direct_message_and_hold_up_nothing(
    discord, bot, alice, bob, code, cause
):
    table = await Table.start(bot, alice, bob)
    discord.server.filters[code] = lambda content, uploads: "e4" in content
    await table.move(alice, "e4")
    assert (table.board.channel, cause in table.board.text) == (bob.direct, True)
    await table.move(bob, "c5")
    assert table.board.channel.server


async def test_the_clock_of_a_player_whom_nothing_reached_starts_when_they_look(discord, bot, alice, bob):
    table = await Table.start(bot, alice, bob, time="1d")
    discord.server.filters[200000] = lambda content, uploads: "e4" in content
    bob.account.takes_direct_messages = False
    await table.do(alice, "move", move="e4")
    await bot.wait(3 * DAY)
    assert (await bot.stored(table.id)).outcome is None
    discord.server.filters.clear()
    assert (await table.do(bob, "board", where=discord.channel)).message.files
    await bot.stored(table.id)
    await bot.wait(DAY + 1)
    assert "White wins on time" in table.board.text
