"""Starting, stopping, outages and `check`."""

import asyncio
import gc
from dataclasses import replace

import pytest

from bot.adapters.discord import DiscordAdapter, gateway
from bot.chat.command_spec import Command
from bot.chat.interfaces import DeliveryError, PlatformError
from bot.chat.messages import Message, Typed
from bot.config import Config
from bot.tasks import stop
from tests.support.discord.fake_host import COMMANDS, place, running
from tests.support.discord.standin import world


async def back_up(discord, host):
    await discord.until(lambda: None in host.pulses and host.pulses[-1], "the adapter to come back")


async def close_for_good(discord):
    await discord.gateway.drop(code=4012)


async def findings(discord, **settings):
    config = Config(**{"discord_token": discord.token} | settings)
    return await DiscordAdapter(config, host=None).check()


async def test_the_invite_link_asks_for_the_least(discord, host, capsys):
    async with running(discord, host):
        [line] = capsys.readouterr().out.splitlines()
    assert f"client_id={discord.bot.id}&scope=bot+applications.commands" in line
    assert line.endswith(f"permissions={world.BOT_PERMISSIONS}")


async def test_it_introduces_itself_once_in_each_server(discord, host, alice):
    new = discord.new_server("New")
    new.welcome.denied = world.SEND_MESSAGES
    async with running(discord, host):
        await alice.sees("Hello", where=discord.server.welcome)
    discord.server.welcome.history.clear()
    async with running(discord, host):
        await discord.invite(new)
        await alice.sees("Hello", where=new.channel)
    assert not discord.server.welcome.messages


@pytest.mark.parametrize("token", ["wrong-secret", "two words-secret", "é-secret"])
async def test_a_bad_token_says_how_to_get_another(discord, host, token):
    with pytest.raises(PlatformError, match="Reset Token") as caught:
        await DiscordAdapter(Config(discord_token=token), host).run()
    assert token not in str(caught.value)


async def test_a_token_reset_while_serving_stops_the_adapter(discord, host):
    serving = asyncio.create_task(DiscordAdapter(Config(discord_token=discord.token), host).run())
    await discord.until(lambda: host.pulses)
    discord.token = "another-secret"
    await discord.gateway.drop()
    with pytest.raises(PlatformError, match="Reset Token"):
        await serving
    assert host.pulses[-1] is None


@pytest.mark.parametrize("route", ["GET /users/@me", "GET /gateway"])
async def test_discord_out_of_reach_at_the_start_is_retried(discord, host, alice, route, caplog):
    discord.fail(route, 503, times=2)
    async with running(discord, host):
        assert (await alice.slash("board")).text == "Done."
    assert caplog.text.count("out of reach") == 2


async def test_a_dropped_gateway_is_resumed(discord, host, adapter, alice):
    await discord.gateway.drop()
    assert (await alice.slash("board")).text == "Done."
    await back_up(discord, host)
    assert (discord.gateway.identified, discord.gateway.resumed, host.pulses.count(None)) == (1, 1, 1)


async def test_failed_reconnections_keep_the_session_and_what_was_sent_meanwhile(
    discord, host, adapter, alice
):
    discord.fail("GET /gateway", 503, times=2)
    await discord.gateway.drop()
    assert (await alice.slash("board")).text == "Done."
    assert (discord.count("GET /gateway"), discord.gateway.identified, discord.gateway.resumed) == (4, 1, 1)


@pytest.mark.parametrize("lost", ["by Discord", "by waiting"])
async def test_a_session_that_is_lost_is_replaced(monkeypatch, discord, host, adapter, alice, lost):
    if lost == "by Discord":
        discord.gateway.forget_session()
    else:
        monkeypatch.setattr(gateway, "RESUMABLE", 0)
    await discord.gateway.drop()
    await back_up(discord, host)
    assert (discord.gateway.identified, discord.gateway.resumed) == (2, 0)
    assert (await alice.slash("board")).text == "Done."


async def test_an_event_that_cannot_be_read_is_passed_over(discord, adapter, alice):
    await discord.gateway.dispatch("INTERACTION_CREATE", {})
    assert (await alice.slash("board")).text == "Done."
    assert discord.gateway.identified == 1


async def test_commands_are_declared_only_when_they_have_changed(discord, host, alice):
    host.replies = [Message((Typed("board"),))]
    declared = []
    reworded = (replace(COMMANDS[0], help="Begin"), *COMMANDS[1:])
    for host.commands in (COMMANDS, COMMANDS, reworded, reworded[:-1]):
        async with running(discord, host):
            assert (await alice.slash("board")).message.markup == [("command", "board")]
        declared.append(discord.count("PUT /applications"))
    assert declared == [1, 1, 2, 3]


@pytest.mark.parametrize(("method", "status"), [("GET", 503), ("PUT", 400)])
async def test_it_serves_while_commands_cannot_be_declared(discord, host, alice, caplog, method, status):
    async with running(discord, host):
        host.commands = (*COMMANDS, Command("new", "Something new"))
    discord.fail(f"{method} /applications", status, times=1000)
    async with running(discord, host):
        assert (await alice.slash("board")).text == "Done."
        assert f"could not be declared: Discord answered {status}" in caplog.text
        discord.mend()
        await discord.until(lambda: "new" in discord.commands)


async def test_a_whole_outage(discord, host, adapter, alice, caplog):
    discord.down = True
    await discord.gateway.drop()
    await discord.until(lambda: caplog.text.count("out of reach") >= 2)
    assert host.pulses[-1] is None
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
    await discord.until(lambda: host.pulses[-1] is None)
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
    await stop([sending])
    await discord.until(
        lambda: all(task.get_coro().__qualname__ != "Announcer.send" for task in asyncio.all_tasks())
    )
    del sending
    gc.collect()
    assert "never retrieved" not in caplog.text


async def test_stopping_finishes_what_was_begun_and_leaves_no_task(discord, host, alice):
    host.may_answer.clear()
    async with running(discord, host):
        asking = asyncio.create_task(alice.slash("board"))
        await discord.until(lambda: host.requests)
        asyncio.get_running_loop().call_later(0.1, host.may_answer.set)
    assert (await asking).text == "Done."
    assert not [task for task in asyncio.all_tasks() if "discord.py" in task.get_name()]


async def test_check_passes_without_serving(discord):
    found = await findings(discord)
    assert [finding.ok for finding in found] == [True, True]
    assert not (discord.gateway.identified or discord.commands)


@pytest.mark.parametrize(
    ("scopes", "denied", "ok", "said"),
    [
        ([], 0, False, "add the scope bot and the permissions View Channel, Send Messages"),
        (["bot"], world.ATTACH_FILES, False, "add: Attach Files."),
        (["bot"], world.CREATE_THREADS, True, "add: Create Public Threads."),
        (["bot"], 0, True, "every permission"),
    ],
)
async def test_check_covers_the_default_install_settings(discord, scopes, denied, ok, said):
    settings = {
        "scopes": ["applications.commands", *scopes],
        "permissions": str(world.BOT_PERMISSIONS & ~denied),
    }
    discord.application["integration_types_config"]["0"] = {"oauth2_install_params": settings}
    assert all(each.ok for each in await findings(discord))
    discord.application["install_params"] = settings
    [finding] = [each for each in await findings(discord) if "install settings" in each.text]
    assert (finding.ok, said in finding.text) == (ok, True)


async def test_check_says_what_to_fix(discord):
    async def faults(**settings):
        return " ".join(finding.text for finding in await findings(discord, **settings) if not finding.ok)

    assert "Reset Token" in await faults(discord_token="wrong-secret")
    assert "names no Discord server" in await faults(allow=frozenset({"example.org"}))
    discord.server.permissions &= ~world.CREATE_THREADS
    assert await faults() == ""
    discord.server.permissions &= ~world.ATTACH_FILES
    assert "lacks: Attach Files." in await faults()
    discord.server.has_bot = False
    assert "oauth2/authorize" in await faults()
    discord.application["bot_require_code_grant"] = True
    assert "Code Grant" in await faults()
    discord.application["interactions_endpoint_url"] = "https://example.org"
    assert "Interactions Endpoint URL" in await faults()
    discord.down = True
    assert "Cannot reach Discord" in await faults()
