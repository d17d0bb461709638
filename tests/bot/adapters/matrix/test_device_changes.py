"""Devices that come and go while an exchange of keys is under way. Every board must stay readable."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from bot.adapters.matrix.account import password_auth
from bot.chat.interfaces import DeliveryError
from tests.support.matrix.echo import announce, refusal
from tests.support.matrix.players import MatrixPlayer, until

pytestmark = [pytest.mark.xdist_group("synapse"), pytest.mark.full]


@asynccontextmanager
async def another_device(homeserver, alice):
    proof = password_auth(alice.id, "the password of alice")
    device = MatrixPlayer(
        homeserver, await homeserver.call("POST", "/_matrix/client/v3/login", proof), alice.bot_id
    )
    await device.start()
    try:
        yield device
    finally:
        await device.stop()


async def test_a_board_begun_by_a_device_that_is_then_signed_out_is_sent_again(
    echo, alice, bob, relay, homeserver
):
    room, plain = await alice.create_room(encrypted=True), await alice.create_room()
    await alice.invite(room, bob.id)
    await bob.sees_join(room, bob.id)
    await alice.ask(plain, "!help")
    old = set(await homeserver.devices(alice.bot_id))
    claim = relay.hold("/keys/claim")
    sending = asyncio.create_task(announce(echo, room))
    await until(claim.reached.is_set)
    await homeserver.sign_out(alice.bot_id)
    await bob.meets_new_bot_device(room, old)
    claim.release.set()
    with pytest.raises(DeliveryError) as caught:
        await sending
    assert not caught.value.gone
    await announce(echo, room)
    assert (await bob.next_message(room, containing="board")).encrypted


async def test_a_new_device_sends_nothing_under_the_keys_of_the_old(echo, alice, relay, homeserver):
    room = await alice.create_room(encrypted=True)
    login = relay.hold("/login")
    await homeserver.sign_out(alice.bot_id)
    await alice.create_room(with_bot=False)
    await until(login.reached.is_set)
    own_keys = relay.hold("/keys/query")
    login.release.set()
    await until(own_keys.reached.is_set)
    assert not (await refusal(echo, room)).gone
    own_keys.release.set()
    await alice.ask(await alice.create_room(), "!help")
    await announce(echo, room)
    assert (await alice.next_message(room, containing="board")).encrypted


async def test_a_device_added_while_the_bot_asks_for_the_list_gets_the_boards(echo, alice, relay, homeserver):
    room, plain = await alice.create_room(encrypted=True), await alice.create_room()
    query = relay.hold("/keys/query")
    async with another_device(homeserver, alice):
        await until(query.reached.is_set)
        async with another_device(homeserver, alice) as phone:
            await alice.ask(plain, "!help")
            query.release.set()
            await alice.ask(plain, "!help")
            await announce(echo, room)
            assert (await phone.next_message(room, containing="board")).encrypted
