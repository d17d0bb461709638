"""Detecting outages with heartbeats and probes, and reporting them to the bot."""

import asyncio

import pytest

from bot.chat.interfaces import DeliveryError
from bot.chat.messages import Message
from tests.support.discord.fake_host import place
from tests.support.discord.standin.gateway import REAL_INTERVAL

PROBE = "GET /users/@me"


@pytest.fixture
async def quiet(discord, running):
    """The adapter on a gateway that asks for heartbeats as seldom as Discord's does."""
    discord.gateway.interval = REAL_INTERVAL
    async with running() as adapter:
        yield adapter


async def rounds(discord, host, count):
    enough = host.flag_checks + count
    await discord.until(lambda: host.flag_checks >= enough)


async def send_fails(adapter, channel):
    with pytest.raises(DeliveryError) as caught:
        await adapter.send(place(channel), Message(("e4",)), "k")
    return caught.value


async def test_heartbeats_are_early_only_at_the_start_and_for_a_flag(discord, host, quiet):
    await rounds(discord, host, 8)
    assert (discord.gateway.heartbeats, len(host.reports)) == (2, 1)
    host.flag_is_due, flag_checks, due_at = True, host.flag_checks, host.now()
    await discord.until(lambda: len(host.reports) >= 3)
    host.flag_is_due = False
    assert host.reports[1] >= due_at
    assert discord.gateway.heartbeats - 2 <= host.flag_checks - flag_checks


async def test_the_librarys_heartbeats_are_enough_to_keep_up(discord, host, adapter):
    began = host.now()
    await discord.until(lambda: host.reports[-1] > began)
    assert None not in host.reports


@pytest.mark.timings(discord={"probe_every": 0.1})
async def test_an_outage_is_noticed_between_heartbeats_and_ends_with_a_new_one(discord, host, quiet):
    discord.down = True
    await discord.until(lambda: host.reports[-1] is None)
    probes = discord.count(PROBE)
    await discord.until(lambda: discord.count(PROBE) >= probes + 2)
    assert discord.gateway.heartbeats == 2
    discord.down, back_at = False, host.now()
    await discord.until(lambda: host.reports[-1])
    assert host.reports[1:-1] == [None]
    assert host.reports[-1] >= back_at


async def test_no_flag_falls_on_a_heartbeat_alone(discord, host, quiet):
    discord.down = host.flag_is_due = True
    await discord.until(lambda: len(host.reports) > 1)
    assert (host.reports[1], discord.gateway.heartbeats) == (None, 3)


@pytest.mark.parametrize("failing", ["POST /channels", "POST /interactions"])
@pytest.mark.timings(discord={"probe_every": 10**6})
async def test_a_server_error_brings_a_probe_and_only_that_decides(discord, host, quiet, alice, failing):
    await alice.sees("Hello")
    await rounds(discord, host, 2)
    probes = discord.count(PROBE)
    discord.fail(failing, 503)
    if "channels" in failing:
        await send_fails(quiet, discord.channel)
    else:
        await alice.slash("board")
    await discord.until(lambda: discord.count(PROBE) > probes)
    await rounds(discord, host, 2)
    assert None not in host.reports
    discord.down = True
    await send_fails(quiet, discord.channel)
    await discord.until(lambda: host.reports[-1] is None)


@pytest.mark.timings(discord={"outage_after": 0.2})
async def test_clocks_do_not_pass_a_move_held_up_on_a_silent_socket(discord, host, adapter, alice):
    discord.gateway.silent = True
    moving = asyncio.create_task(alice.slash("move", move="e4"))
    await discord.until(lambda: host.reports[-1] is None)
    reached = max(filter(None, host.reports))
    discord.gateway.silent, back_at = False, host.now()
    await moving
    assert reached <= host.requests[0].sent_at + 0.01
    await discord.until(lambda: host.reports[-1] and host.reports[-1] > back_at)


async def test_caught_up_never_passes_a_request_being_handled(discord, host, adapter, alice):
    host.may_answer.clear()
    moving = asyncio.create_task(alice.slash("move", move="e4"))
    [request] = await discord.until(lambda: host.requests)
    host.reports.clear()
    await discord.until(lambda: len(host.reports) >= 3)
    assert max(host.reports) == request.sent_at
    host.may_answer.set()
    await moving
    await discord.until(lambda: host.reports[-1] > request.sent_at)


async def test_each_change_in_the_unavailable_servers_is_reported_and_a_removal_is_no_outage(
    discord, host, running
):
    first, second, third = discord.server, *(discord.new_server(name, has_bot=True) for name in "BC")
    async with running() as adapter:
        await discord.kick(third)
        for told, (server, available) in enumerate(((first, False), (second, False), (first, True)), 2):
            await discord.set_available(server, available)
            await discord.until(lambda told=told: len(host.unavailable_reports) == told)
        assert (await send_fails(adapter, second.channel)).passing
        await discord.kick(second)
        await discord.until(lambda: len(host.unavailable_reports) == 5)
    assert [ids for ids, _ in host.unavailable_reports] == [
        set(),
        {first.id},
        {first.id, second.id},
        {second.id},
        set(),
    ]


@pytest.mark.timings(discord={"guild_arrival": 60})
async def test_a_server_that_is_slow_to_arrive_is_not_unavailable(discord, host, running):
    async def arrive():
        await discord.until(lambda: discord.gateway.identified and discord.gateway.heartbeats > 4)
        await discord.set_available(discord.server, True)

    discord.gateway.held_back = {discord.server}
    arriving = asyncio.create_task(arrive())
    async with running():
        assert host.unavailable_reports == [(set(), 0)]
    await arriving


@pytest.mark.parametrize("said", [True, False])
@pytest.mark.timings(discord={"guild_arrival": 0.05})
async def test_each_session_tells_of_missing_servers_before_any_clock_runs(discord, host, running, said):
    discord.server.available = False
    discord.gateway.held_back = set() if said else {discord.server}
    async with running():
        discord.gateway.forget_session()
        await discord.gateway.drop()
        await discord.until(lambda: None in host.reports and host.reports[-1])
    assert host.unavailable_reports == [
        ({discord.server.id}, 0),
        ({discord.server.id}, host.reports.index(None) + 1),
    ]
