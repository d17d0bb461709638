"""The stand-in refuses what Discord would."""

import asyncio
import time

import aiohttp
import pytest

from tests.support.discord.standin import limits, loopback, rest
from tests.support.discord.standin.stopwatch import Stopwatch
from tests.support.discord.standin.world import Exchange

BUTTON = {"type": 2, "style": 1, "label": "Go", "custom_id": "go"}
OPTION = {"type": 3, "name": "move", "description": "The move"}
CHOICE = {"name": "e4", "value": "e4"}


def row(*components):
    return {"components": [{"type": 1, "components": list(components)}]}


def select(count):
    return {"type": 3, "custom_id": "m", "options": [{"label": "x", "value": str(n)} for n in range(count)]}


async def post(discord, path, body):
    headers = {"Authorization": f"Bot {discord.token}"}
    async with aiohttp.ClientSession(headers=headers) as session:
        response = await session.post(discord.url + rest.API + path, json=body)
        return (await response.json()).get("code")


@pytest.mark.parametrize(
    "breach",
    [
        {"content": "x" * 2001},
        {"content": " "},
        {"nonce": "n" * 26},
        {"attachments": [{"id": 0, "filename": "a.png", "description": "x" * 1025}]},
        row(BUTTON, BUTTON),
        row(BUTTON | {"custom_id": "x" * 101}),
        row(BUTTON | {"label": "x" * 81}),
        row(*(BUTTON | {"custom_id": str(n)} for n in range(6))),
        row(select(26)),
        row(select(1), BUTTON),
    ],
)
async def test_a_message_past_a_limit_is_refused_and_fails_the_test(discord, breach):
    path = f"/channels/{discord.channel.id}/messages"
    assert await post(discord, path, {"content": "x" * 2000, **row(select(25))}) is None
    assert await post(discord, path, {"content": "x"} | breach) == 50035
    assert discord.violations.pop()


@pytest.mark.parametrize(
    "breach",
    [
        {"name": "Move"},
        {"name": "two words"},
        {"description": "x" * 101},
        {"options": [OPTION, OPTION]},
        {"options": [OPTION, OPTION | {"name": "game", "required": True}]},
        {"options": [OPTION | {"choices": [CHOICE] * 26}]},
        {"options": [OPTION | {"choices": [CHOICE], "autocomplete": True}]},
        {"options": [OPTION, OPTION | {"name": "list", "type": 1}]},
        {"integration_types": [0, 1]},
    ],
)
def test_a_bad_command_is_refused(breach):
    good = {"type": 1, "name": "move", "description": "Play a move", "options": [OPTION]}
    assert not list(limits.commands([good], user_installs=False))
    assert len(list(limits.commands([good | breach], user_installs=False))) == 1


async def test_an_interaction_takes_one_response_and_only_in_time(discord, alice):
    async def respond(exchange):
        discord.expect(exchange)
        return await post(discord, f"/interactions/{exchange.id}/{exchange.token}/callback", {"type": 5})

    fresh, stale = (Exchange(rest.COMMAND, alice.account, discord.channel, age) for age in (0, 3.1))
    assert [await respond(each) for each in (fresh, fresh, stale)] == [None, 40060, 10062]
    assert discord.violations.pop()


async def test_the_stopwatch_counts_waiting_and_work_but_no_stall():
    def work(seconds):
        until = time.process_time() + seconds
        while time.process_time() < until:
            pass

    stopwatch = Stopwatch()
    async with asyncio.timeout(60):
        while stopwatch.read() <= 0.2:  # noqa: ASYNC110
            await asyncio.sleep(0.005)
    start = stopwatch.read()
    work(0.3)
    worked = stopwatch.read()
    time.sleep(0.5)  # noqa: ASYNC251
    assert stopwatch.read() - worked < 0.2 < worked - start


async def test_a_message_without_allowed_mentions_pings_all_that_it_names(discord):
    await post(discord, f"/channels/{discord.channel.id}/messages", {"content": "@everyone <@1> <@&2>"})
    assert discord.channel.messages[0].pinged == {"everyone", "1", "2"}


def test_the_guard_refuses_other_hosts():
    """The hook is called by hand, so that nothing is sent even if it is broken."""
    with loopback.only_loopback() as refused:
        loopback.audit("socket.connect", (None, ("127.0.0.1", 80)))
        with pytest.raises(PermissionError):
            loopback.audit("socket.getaddrinfo", ("elsewhere.invalid", 443))
    assert refused == ["elsewhere.invalid"]
