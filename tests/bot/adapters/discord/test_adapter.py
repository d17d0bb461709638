"""Starting, stopping and reconnecting."""

import asyncio
import gc
from dataclasses import replace

import pytest

from bot.adapters.discord import DiscordAdapter
from bot.adapters.discord.sender import ChannelSender
from bot.chat.interfaces import DeliveryError, PlatformError
from bot.chat.messages import Message
from bot.tasks import stop
from tests.support.discord.fake_host import place
from tests.support.discord.standin import world


async def back_up(discord, host):
    await discord.until(lambda: None in host.reports and host.reports[-1], "the adapter to come back")


async def close_for_good(discord):
    await discord.gateway.drop(code=4012)


def running_coroutines():
    return [task.get_coro().__qualname__ for task in asyncio.all_tasks()]


async def test_the_invite_link_asks_for_the_least(discord, running, capsys):
    async with running():
        [line] = capsys.readouterr().out.splitlines()
    assert f"client_id={discord.bot.id}&scope=bot+applications.commands" in line
    assert line.endswith(f"permissions={world.BOT_PERMISSIONS}")


async def test_it_introduces_itself_once_in_each_server(discord, running, alice):
    new = discord.new_server("New")
    new.welcome.denied = world.SEND_MESSAGES
    async with running():
        await alice.sees("Hello", where=discord.server.welcome)
    discord.server.welcome.history.clear()
    async with running():
        await discord.invite(new)
        await alice.sees("Hello", where=new.channel)
    assert not discord.server.welcome.messages


@pytest.mark.parametrize("token", ["wrong-secret", "two words-secret", "é-secret"])
async def test_a_bad_token_says_how_to_get_another(config, host, token):
    with pytest.raises(PlatformError, match="Reset Token") as caught:
        await DiscordAdapter(replace(config, discord_token=token), host).run()
    assert token not in str(caught.value)


async def test_a_token_reset_while_serving_stops_the_adapter(discord, config, host):
    serving = asyncio.create_task(DiscordAdapter(config, host).run())
    await discord.until(lambda: host.reports)
    discord.token = "another-secret"
    await discord.gateway.drop()
    with pytest.raises(PlatformError, match="Reset Token"):
        await serving
    assert host.reports[-1] is None


@pytest.mark.parametrize("route", ["GET /users/@me", "GET /gateway"])
async def test_discord_out_of_reach_at_the_start_is_retried(discord, running, alice, route, caplog):
    discord.fail(route, 503, times=2)
    async with running():
        assert (await alice.slash("board")).text == "Done."
    assert caplog.text.count("out of reach") == 2


async def test_a_dropped_gateway_is_resumed(discord, host, adapter, alice):
    await discord.gateway.drop()
    assert (await alice.slash("board")).text == "Done."
    await back_up(discord, host)
    assert (discord.gateway.identified, discord.gateway.resumed, host.reports.count(None)) == (1, 1, 1)


async def test_failed_reconnections_keep_the_session_and_what_was_sent_meanwhile(
    discord, host, adapter, alice
):
    discord.fail("GET /gateway", 503, times=2)
    await discord.gateway.drop()
    assert (await alice.slash("board")).text == "Done."
    assert (discord.count("GET /gateway"), discord.gateway.identified, discord.gateway.resumed) == (4, 1, 1)


@pytest.mark.parametrize(
    "lost",
    ["by Discord", pytest.param("by waiting", marks=pytest.mark.timings(discord={"resume_within": 0}))],
)
async def test_a_session_that_is_lost_is_replaced(discord, host, adapter, alice, lost):
    if lost == "by Discord":
        discord.gateway.forget_session()
    await discord.gateway.drop()
    await back_up(discord, host)
    assert (discord.gateway.identified, discord.gateway.resumed) == (2, 0)
    assert (await alice.slash("board")).text == "Done."


async def test_an_event_that_cannot_be_read_is_passed_over(discord, adapter, alice):
    await discord.gateway.dispatch("INTERACTION_CREATE", {})
    assert (await alice.slash("board")).text == "Done."
    assert discord.gateway.identified == 1


async def test_a_whole_outage(discord, host, adapter, alice, caplog):
    discord.down = True
    await discord.gateway.drop()
    await discord.until(lambda: caplog.text.count("out of reach") >= 2)
    assert host.reports[-1] is None
    with pytest.raises(DeliveryError) as caught:
        await adapter.send(place(discord.channel), Message(("e4",)), "k")
    assert not caught.value.gone
    discord.down = False
    await back_up(discord, host)
    await adapter.send(place(discord.channel), Message(("e4",)), "k")
    assert (await alice.slash("board")).text == "Done."


async def test_a_command_in_hand_is_answered_when_the_gateway_closes_for_good(discord, host, adapter, alice):
    host.may_answer.clear()
    asking = asyncio.create_task(alice.slash("board"))
    await discord.until(lambda: host.requests)
    await close_for_good(discord)
    await discord.until(lambda: host.reports[-1] is None)
    asyncio.get_running_loop().call_later(0.1, host.may_answer.set)
    assert (await asking).text == "Done."
    await back_up(discord, host)


async def test_a_message_on_its_way_when_the_gateway_closes_for_good_may_be_tried_again(
    discord, host, adapter, caplog
):
    discord.fail(f"POST /channels/{discord.channel.id}", 429, retry_after=0.2, times=5)
    sending = asyncio.create_task(adapter.send(place(discord.channel), Message(("e4",)), "k"))
    await discord.until(lambda: "rate limited" in caplog.text)
    await close_for_good(discord)
    with pytest.raises(DeliveryError) as caught:
        await sending
    assert not caught.value.gone


async def test_a_message_that_fails_after_its_sender_gave_up_is_no_error(discord, adapter, caplog):
    discord.fail(f"POST /channels/{discord.channel.id}", 429, retry_after=0.2)
    discord.fail(f"POST /channels/{discord.channel.id}", 503)
    sending = asyncio.create_task(adapter.send(place(discord.channel), Message(("e4",)), "k"))
    await discord.until(lambda: "rate limited" in caplog.text)
    sending_name = ChannelSender.send.__qualname__
    assert sending_name in running_coroutines()
    await stop([sending])
    await discord.until(lambda: sending_name not in running_coroutines())
    del sending
    gc.collect()
    assert "never retrieved" not in caplog.text


async def test_stopping_finishes_what_was_begun_and_leaves_no_task(discord, host, running, alice):
    host.may_answer.clear()
    async with running():
        asking = asyncio.create_task(alice.slash("board"))
        await discord.until(lambda: host.requests)
        asyncio.get_running_loop().call_later(0.1, host.may_answer.set)
    assert (await asking).text == "Done."
    assert not [task for task in asyncio.all_tasks() if "discord.py" in task.get_name()]
