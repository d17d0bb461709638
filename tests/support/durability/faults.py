"""What goes wrong besides the kills. Each fault lasts for its `async with` block."""

import json
import resource
from contextlib import asynccontextmanager

from storage.database import read_only
from tests.support.discord.standin import world

FAULTS = []


def fault(function):
    FAULTS.append(asynccontextmanager(function))
    return FAULTS[-1]


def any_thread(run):
    threads = [each for each in run.discord.channels.values() if each.parent and not each.deleted]
    return run.rng.choice(threads) if threads else None


async def boards_in_outbox(run):
    async with read_only(run.bot.database) as tables:
        bodies = [json.loads(item.body) for item in await tables.outbox.pending("matrix")]
    return {body["board"]["name"] for body in bodies if "board" in body}


@fault
async def rate_limits_and_server_errors(run):
    run.discord.fail("POST /channels/", 429, retry_after=0.05, times=2)
    run.discord.fail("POST /channels/", 503, times=2)
    run.relay.fail("/send/", 429, {"errcode": "M_LIMIT_EXCEEDED", "retry_after_ms": 50}, times=2)
    run.relay.fail("/send/", 502, times=2)
    yield
    run.discord.mend()
    run.relay.mend()


@fault
async def lost_answers(run):
    run.discord.fail("POST /channels/", 503, acted=True, times=3)
    run.relay.fail("/send/", 502, after_passing=True, times=3)
    yield
    run.discord.mend()
    run.relay.mend()


@fault
async def dropped_gateway(run):
    await run.discord.gateway.drop()
    yield


@fault
async def expired_interactions(run):
    run.on_discord.lateness = 5
    yield
    run.on_discord.lateness = 0


@fault
async def archived_thread(run):
    if thread := any_thread(run):
        await run.discord.archive(thread)
    yield


@fault
async def deleted_thread(run):
    if thread := any_thread(run):
        await run.discord.delete(thread)
    yield


@fault
async def missing_permission(run):
    await run.discord.deny(run.discord.channel, world.SEND_MESSAGES | world.SEND_IN_THREADS)
    yield
    await run.discord.deny(run.discord.channel, 0)


@fault
async def kicked(run):
    await run.discord.kick(run.second_server)
    yield
    await run.discord.invite(run.second_server)


@fault
async def discord_down(run):
    run.discord.down = True
    yield
    run.discord.down = False


@fault
async def matrix_down(run):
    await run.relay.stop()
    yield
    await run.relay.start()


@fault
async def expired_matrix_token(run):
    """Transaction ids are per device, so a board being sent at the sign-out may be posted twice."""
    run.may_be_doubled |= await boards_in_outbox(run)
    await run.homeserver.sign_out(run.listener.bot_id)
    run.may_be_doubled |= await boards_in_outbox(run)
    yield


@fault
async def timeline_gap(run):
    yield
    for number in range(60):
        await run.listener.say(run.plain_room, f"Talk {number}, while the bot is away.")


@fault
async def undecryptable_message(run):
    await run.listener.say_without_key(run.encrypted_room, "!games")
    run.listener.client.invalidate_outbound_session(run.encrypted_room)
    yield


@fault
async def upgraded_room(run):
    yield
    owner, old = run.listener, run.plain_room
    await owner.call("PUT", "rooms", old, "state", "m.room.join_rules", body={"join_rule": "public"})
    new = (await owner.call("POST", "rooms", old, "upgrade", body={"new_version": "12"}))["replacement_room"]
    await owner.invite(new, owner.bot_id)
    await run.move_to(new)


@fault
async def full_disk(run):
    """No file can be written to, the log included."""
    resource.prlimit(run.bot.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    yield


@fault
async def second_process(run):
    status, output = await run.bot.command("run")
    assert (status, "Another Oddboard" in output) == (1, True), output
    yield
