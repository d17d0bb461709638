"""Clocks when Discord is down or slow. Unless a test says otherwise, a move may take three days."""

import asyncio

import pytest

from club.durations import DAY, HOUR, MINUTE
from tests.support.discord.table import Table


@pytest.fixture
async def table(bot, alice, bob):
    return await Table.start(bot, alice, bob, time="3d")


@pytest.mark.parametrize("what_is_down", ["Discord", "the bot"])
async def test_an_outage_costs_nobody_time(discord, bot, table, bob, caplog, what_is_down):
    await bot.wait(2 * DAY)
    if what_is_down == "Discord":
        discord.down = True
        await discord.gateway.drop()
        await discord.until(lambda: "Discord is out of reach" in caplog.text)
        bot.now += 10 * DAY
        discord.down = False
        await bot.catch_up()
    else:
        await bot.stop()
        bot.now += 10 * DAY
        await bot.start()
    await bot.wait(DAY - 1)
    assert len(table.boards) == 1
    await bot.wait(2)
    await bot.restart()
    assert len(table.boards) == 2
    assert "Black wins on time" in table.board.text
    assert bob.id in table.board.pinged


async def test_a_punctual_move_that_arrives_late_counts(discord, bot, table, alice):
    await bot.wait(3 * DAY - 10)
    discord.gateway.silent = True
    moving = asyncio.create_task(table.move(alice, "e4", age=15))
    bot.now += 15
    bot.app.timers.wake("discord")
    await bot.settle()
    assert len(table.boards) == 1
    discord.gateway.silent = False
    await moving
    await bot.catch_up()
    assert len(table.boards) == 2
    assert "1. e4" in table.board.text


async def test_a_move_sent_after_the_deadline_loses_once(bot, table, alice):
    await bot.wait(3 * DAY - 10)
    bot.now += DAY
    assert (await table.do(alice, "move", move="e4")).private
    await bot.catch_up()
    assert len(table.boards) == 2
    assert "Black wins on time" in table.board.text


async def assert_has_left(bot, table, seconds):
    await bot.wait(seconds - 1)
    assert "on time" not in table.board.text
    await bot.wait(2)
    assert "wins on time" in table.board.text


async def test_a_fast_game_survives_an_hour_in_which_only_heartbeats_are_answered(discord, bot, alice, bob):
    table = await Table.start(bot, alice, bob, time="10+5")
    await bot.wait(MINUTE)
    discord.down = True
    await bot.notices_outage("discord")
    for _ in range(2):
        bot.now += HOUR / 2
        enough = discord.gateway.heartbeats + 2
        await discord.until(lambda enough=enough: discord.gateway.heartbeats >= enough)
    discord.down = False
    await bot.catch_up()
    await assert_has_left(bot, table, 9 * MINUTE)
    assert discord.gateway.resumed == 0


async def test_an_unavailable_server_stops_its_own_clocks_only(discord, bot, alice, bob, caplog):
    other = discord.new_server("Other")
    await discord.invite(other)
    await alice.sees("Hello", where=other.welcome)
    table = await Table.start(bot, alice, bob, time="10+5")
    pair = (discord.person(name, channel=other.channel) for name in ("carol", "dave"))
    elsewhere = await Table.start(bot, *pair, time="10+5")
    await bot.wait(MINUTE)
    await discord.set_available(discord.server, False)
    await discord.until(lambda: "is unavailable" in caplog.text)
    await bot.wait(HOUR)
    assert "Black wins on time" in elsewhere.board.text
    await discord.set_available(discord.server, True)
    await discord.until(lambda: "is available again" in caplog.text)
    await assert_has_left(bot, table, 9 * MINUTE)
