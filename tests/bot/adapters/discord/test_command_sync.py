"""Registering the slash commands with Discord."""

from dataclasses import replace

import pytest

from bot.chat.command_spec import Command
from bot.chat.messages import Message, Typed
from tests.support.discord.fake_host import COMMANDS


async def test_commands_are_declared_only_when_they_have_changed(discord, host, running, alice):
    host.replies = [Message((Typed("board"),))]
    declared = []
    reworded = (replace(COMMANDS[0], help="Begin"), *COMMANDS[1:])
    for host.commands in (COMMANDS, COMMANDS, reworded, reworded[:-1]):
        async with running():
            assert (await alice.slash("board")).message.markup == [("command", "board")]
        declared.append(discord.count("PUT /applications"))
    assert declared == [1, 1, 2, 3]


@pytest.mark.parametrize(("method", "status"), [("GET", 503), ("PUT", 400)])
async def test_it_serves_while_commands_cannot_be_declared(
    discord, host, running, alice, caplog, method, status
):
    async with running():
        host.commands = (*COMMANDS, Command("new", "Something new"))
    discord.fail(f"{method} /applications", status, times=1000)
    async with running():
        assert (await alice.slash("board")).text == "Done."
        assert f"could not be declared: Discord answered {status}" in caplog.text
        discord.mend()
        await discord.until(lambda: "new" in discord.commands)
