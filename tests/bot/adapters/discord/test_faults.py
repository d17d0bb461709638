"""A game goes on, with no move lost or doubled, whatever Discord does."""

import pytest

from bot.backoff import Backoff
from tests.support.discord.standin import world
from tests.support.discord.table import Table

pytestmark = pytest.mark.timings(delivery_retry=Backoff(0.02, 600))


@pytest.fixture
async def table(bot, alice, bob):
    return await Table.start(bot, alice, bob, time="3d")


async def test_rate_limits_server_errors_and_lost_answers(discord, table, alice, bob, caplog):
    sending = f"POST /channels/{table.thread.id}"
    discord.fail(sending, 429, retry_after=0.05)
    discord.fail(sending, 503, times=2)
    await table.move(alice, "e4")
    discord.fail(sending, 503, acted=True)
    await table.move(bob, "e5")
    assert len(table.thread.messages) == 2
    assert "responded with 429" in caplog.text
    assert f"a message about {table.id} will be tried again" in caplog.text
    assert "Discord answered 503" in caplog.text


@pytest.mark.timings(delivery_at_stop=0.1)
async def test_held_up_boards_come_in_order_after_a_restart(discord, bot, table, alice, bob):
    discord.fail(f"POST /channels/{table.thread.id}", 503, times=1000)
    await alice.slash("move", move="e4")
    await bob.slash("move", move="e5")
    await bot.stop()
    discord.mend()
    await bot.start()
    first, second = table.thread.messages
    assert "1. e4" in first.text
    assert "1… e5" in second.text


async def test_a_move_sent_while_the_gateway_is_down(discord, table, alice, caplog):
    await discord.gateway.drop()
    await table.move(alice, "e4")
    assert discord.gateway.resumed == 1
    assert "Lost the connection to Discord" in caplog.text


async def test_an_expired_interaction_plays_and_its_refusal_stays_private(table, alice, caplog):
    assert (await table.move(alice, "e4", age=10)).missed
    await table.do(alice, "move", move="d4", age=10)
    assert "not your turn" in alice.direct.messages[-1].text
    assert len(table.thread.history) == 1
    assert "(error 10062)" in caplog.text


async def test_an_archived_thread_is_played_from_its_parent_and_reopens(discord, table, alice):
    await discord.archive(table.thread)
    await table.move(alice, "e4", where=discord.channel)
    assert (table.board.channel, table.thread.archived) == (table.thread, False)


@pytest.mark.parametrize(("fate", "logged"), [("deleted", "no longer exists"), ("locked", "is locked")])
async def test_a_game_outlives_its_thread(discord, table, caplog, fate, logged):
    await (discord.delete(table.thread) if fate == "deleted" else discord.archive(table.thread, locked=True))
    await table.play("e4", "e5", where=discord.channel)
    assert [board.channel for board in table.boards] == [discord.channel] * 3
    assert caplog.text.count(logged) == 1


async def test_without_thread_permissions_games_stay_in_the_channel(discord, bot, alice, bob):
    await discord.deny(discord.channel, world.CREATE_THREADS)
    table = await Table.start(bot, alice, bob)
    await table.play("e4", "e5", where=discord.channel)
    assert not discord.server.threads


async def test_without_attach_files_the_board_is_text(discord, table, alice, bob, caplog):
    await discord.deny(discord.channel, world.ATTACH_FILES)
    assert "Attach Files" in (await table.do(alice, "move", move="e4")).text
    after = table.variant.position().read("e4").move.after
    assert ("block", after.diagram.text()) in (await bob.sees("1. e4")).markup
    assert "(error 50013)" in caplog.text


async def test_a_closed_channel_delays_no_other_and_loses_no_board(discord, bot, table, alice, bob, caplog):
    carol = discord.person("carol", channel=discord.server.welcome)
    await discord.deny(discord.channel, world.SEND_MESSAGES | world.SEND_IN_THREADS)
    assert "Send Messages" in (await alice.slash("move", move="e4")).text
    assert "give me: Send Messages" in (await bob.sees("1. e4", where=bob.direct)).text
    await carol.slash("play", variant="chess", computer_or_solo_or_anywhere="solo")
    await carol.sees("plays both sides")
    await discord.deny(discord.channel, 0)
    await table.move(bob, "e5")
    assert table.board.channel.server
    assert "(error 50013)" in caplog.text


async def test_after_a_kick_the_game_goes_on_by_direct_message(discord, table, alice, bob, caplog):
    await discord.kick(discord.server)
    await table.move(alice, "e4", where=alice.direct)
    await table.move(bob, "e5", where=bob.direct)
    assert [board.channel for board in table.boards[1:]] == [bob.direct, alice.direct]
    assert f"Removed from server {discord.server.id}" in caplog.text
