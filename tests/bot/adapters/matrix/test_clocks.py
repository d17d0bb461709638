"""Clocks when the homeserver is down or slow. Each game gives three days for a move."""

import logging
import time
from dataclasses import replace

import pytest

from bot.backoff import Backoff
from bot.hosting.health import report
from club.durations import DAY
from tests.support.discord.standin.server import Discord
from tests.support.discord.table import Table as DiscordTable
from tests.support.matrix.homeserver import frequent_syncs
from tests.support.matrix.players import until
from tests.support.matrix.table import MatrixTable
from tests.support.whole_bot import WholeBot

pytestmark = [pytest.mark.xdist_group("synapse"), frequent_syncs]


async def test_a_punctual_move_that_arrives_late_counts(bot, alice, bob, relay):
    table = await MatrixTable.start(bot, await alice.create_room(bob), alice, bob)
    await bot.wait(3 * DAY - 10)
    relay.flowing.clear()
    await alice.say(table.room, "!move e4")
    sent = time.time()
    # The move is sent at least 0.25 s before the deadline and arrives after it. Its timestamp counts.
    bot.now += 10.25
    bot.app.timers.wake("matrix")
    await until(lambda: time.time() > sent + 0.5)
    relay.flowing.set()
    assert "1. e4" in (await table.next_board()).text
    await bot.wait(3 * DAY - 1)
    assert (await bot.stored(table.id)).result == "*"
    await bot.wait(2)
    assert "White wins on time" in (await table.next_board()).text


@pytest.mark.timings(discord={"report_every": 0.05, "reconnect": Backoff(0.05, 120)})
async def test_one_platform_is_down_while_the_other_works(config, alice, bob, relay, caplog):
    caplog.set_level(logging.INFO)
    async with (
        Discord().listening() as discord,
        WholeBot(replace(config, discord_token=discord.token)) as bot,
    ):
        on_matrix = await MatrixTable.start(bot, await alice.create_room(bob), alice, bob)
        on_discord = await DiscordTable.start(bot, discord.person("carol"), discord.person("dave"))
        await bot.wait(DAY)

        await relay.stop()
        await bot.notices_outage("matrix")
        assert (await report(bot.service))["platforms"] == {"discord": "up", "matrix": "down"}
        await on_discord.move(on_discord.white, "e4")
        await bot.wait(3 * DAY + 1, "discord")
        assert "White wins on time" in on_discord.board.text
        await relay.start()
        await bot.wait(0)
        await bot.wait(2 * DAY - 1)
        assert "1. d4" in (await on_matrix.play(alice, "!move d4")).text

        rematch = await DiscordTable.start(bot, on_discord.black, on_discord.white)
        discord.down = True
        await discord.gateway.drop()
        await bot.notices_outage("discord")
        await bot.wait(3 * DAY + 1, "matrix")
        assert "White wins on time" in (await on_matrix.next_board()).text
        discord.down = False
        await bot.catch_up()
        await rematch.move(rematch.white, "c4")
        assert "1. c4" in rematch.board.text

    assert (len(on_matrix.boards), len(on_discord.boards)) == (3, 3)
    for line in ("Matrix is down", "Matrix is back", "Lost the connection to Discord"):
        assert line in caplog.text
