"""Encryption as the specification has it: whose key is whose, fallback keys, rotation and verification."""

import asyncio
import base64
import logging
import time
from types import SimpleNamespace

import nio
import pytest

from bot.adapters.matrix import encryption
from bot.adapters.matrix.key_store import KeyStore
from bot.adapters.matrix.olm_machine import (
    MEGOLM,
    SIGNED_CURVE25519,
    DecryptionError,
    MissingRoomKey,
    OlmMachine,
    WrongSenderKey,
)
from tests.support.matrix.echo import announce
from tests.support.matrix.homeserver import frequent_syncs, like_ruma, timeline_events
from tests.support.matrix.players import PATIENCE, until

pytestmark = pytest.mark.xdist_group("synapse")

ROOM = "!room:b"


class Device:
    """Someone's keys, without a homeserver."""

    def __init__(self, folder, user):
        self.id, self._key_store = user, KeyStore(folder)
        self.olm = None
        self.restart()
        self.published = self.olm.keys_to_publish(fallback=True)

    def restart(self):
        if self.olm:
            self.olm.store.database.close()
        self.olm = OlmMachine(self._key_store.open(self.id, self.id[1]))

    def learn(self, other):
        self.olm.update_devices(other.id, {other.olm.device_id: other.published["device_keys"]})

    def give(self, bot, session, *, kind="m.room_key", **more):
        """Send the bot a room's key."""
        _, key = bot.published["one_time_keys"].popitem()
        theirs = bot.olm.account.identity_keys
        channel = self.olm.create_session(key["key"], theirs["curve25519"])
        content = {
            "algorithm": MEGOLM,
            "room_id": ROOM,
            "session_id": session.id,
            "session_key": session.session_key,
        }
        payload = {"type": kind, "content": content, "sender": self.id, "recipient": bot.id, **more}
        payload |= {"keys": self.olm.account.identity_keys, "recipient_keys": theirs}
        prekey = base64.b64encode(channel.encrypt(nio.Api.to_json(payload)).to_parts()[1]).decode()
        sealed = {"ciphertext": {theirs["curve25519"]: {"type": 0, "body": prekey}}}
        sealed["sender_key"] = self.olm.account.identity_keys["curve25519"]
        bot.olm.decrypt_to_device({"sender": self.id, "content": sealed})


@pytest.fixture
def devices(tmp_path):
    made = [Device(tmp_path, f"@{name}:b") for name in ("oddboard", "alice", "mallory")]
    yield made
    for device in made:
        device.olm.store.database.close()


@pytest.fixture
def session():
    session = nio.crypto.OutboundGroupSession()
    session.shared = True
    return session


def sealed(session, author, event_id="$1", **changes):
    payload = {"type": "m.room.message", "content": {"body": "!resign"}, "room_id": ROOM, **changes}
    content = {"session_id": session.id, "ciphertext": session.encrypt(nio.Api.to_json(payload))}
    return {"sender": author.id, "event_id": event_id, "content": content}


def test_an_event_counts_only_under_a_key_from_its_senders_device(devices, session):
    bot, alice, mallory = devices
    bot.learn(alice)
    bot.learn(mallory)
    mallory.give(bot, session)
    forged = sealed(session, alice)
    forged["content"] |= {"sender_key": mallory.olm.account.identity_keys["curve25519"], "device_id": "m"}
    with pytest.raises(WrongSenderKey):
        bot.olm.decrypt_room_event(ROOM, forged)
    inner = bot.olm.decrypt_room_event(ROOM, sealed(session, mallory, "$2", sender=alice.id))
    assert (inner["sender"], inner["content"]) == (mallory.id, {"body": "!resign"})


@pytest.mark.parametrize("order", [1, -1])
def test_passing_on_anothers_key_does_not_take_it_from_them(devices, session, order):
    bot, alice, mallory = devices
    bot.learn(alice)
    for giver in (alice, mallory)[::order]:
        giver.give(bot, session)
    first = sealed(session, alice)
    mallory.give(bot, session)
    alice.give(bot, session)
    bot.restart()
    assert bot.olm.decrypt_room_event(ROOM, first)["content"] == {"body": "!resign"}


def test_copies_other_rooms_and_forwarded_keys_are_refused(devices, session):
    bot, alice, _ = devices
    bot.learn(alice)
    alice.give(bot, session, kind="m.forwarded_room_key")
    with pytest.raises(MissingRoomKey):
        bot.olm.decrypt_room_event(ROOM, sealed(session, alice))
    alice.give(bot, session)
    event = sealed(session, alice)
    assert bot.olm.decrypt_room_event(ROOM, event) == bot.olm.decrypt_room_event(ROOM, event)
    for bad, reason in (
        ({**event, "event_id": "$2"}, "a copy"),
        (sealed(session, alice, room_id="!other:b"), "another room"),
        (sealed(session, alice, content=[]), "malformed"),
    ):
        with pytest.raises(DecryptionError, match=reason):
            bot.olm.decrypt_room_event(ROOM, bad)


def test_a_device_that_describes_itself_is_read_but_is_sent_nothing_until_it_is_listed(devices, session):
    bot, alice, mallory = devices
    with pytest.raises(DecryptionError, match="another device"):
        mallory.give(bot, session, sender_device_keys=alice.published["device_keys"])
    alice.give(bot, session, sender_device_keys=alice.published["device_keys"])
    assert bot.olm.decrypt_room_event(ROOM, sealed(session, alice))["sender"] == alice.id
    assert not list(bot.olm.device_store.active_user_devices(alice.id))
    bot.learn(alice)
    bot.restart()
    assert [device.id for device in bot.olm.device_store.active_user_devices(alice.id)] == ["a"]


def test_the_bot_describes_its_device_with_each_key(devices):
    bot, alice, _ = devices
    bot.learn(bot)
    bot.learn(alice)
    bot.olm.use_one_time_keys({alice.id: {"a": dict([alice.published["one_time_keys"].popitem()])}})
    [(_, batch)] = bot.olm.share_group_session_parallel(ROOM, [alice.id])
    payload = alice.olm.decrypt_to_device({"sender": bot.id, "content": batch["messages"][alice.id]["a"]})
    assert (payload["type"], payload["sender_device_keys"]) == ("m.room_key", bot.published["device_keys"])


def test_a_key_that_nio_stored_itself_still_opens(devices, session):
    bot, alice, _ = devices
    bot.learn(alice)
    keys = alice.olm.account.identity_keys
    stored = nio.crypto.InboundGroupSession(session.session_key, keys["ed25519"], keys["curve25519"], ROOM)
    bot.olm.store.save_inbound_group_session(stored)
    bot.restart()
    assert bot.olm.decrypt_room_event(ROOM, sealed(session, alice))["content"] == {"body": "!resign"}


@pytest.mark.timings(matrix={"key_wait": 0})
async def test_events_without_the_deprecated_fields_are_read_and_forged_ones_are_logged(
    echo, alice, bob, relay, caplog
):
    def edit(sync):
        for event in timeline_events(sync):
            if event["type"] == "m.room.encrypted":
                del event["content"]["sender_key"], event["content"]["device_id"]
                event["sender"] = forged.get(event["sender"], event["sender"])

    forged = {}
    relay.rewrite("/sync", edit)
    room = await alice.create_room(bob, encrypted=True)
    await alice.ask(room, "!help")
    forged[alice.id] = bob.id
    event_id = await alice.say(room, "!resign")
    await until(lambda: f"Skipped {event_id} from {bob.id} in {room}: its key came from no" in caplog.text)
    assert echo.host.lines == ["help"]


@pytest.mark.timings(matrix={"key_wait": PATIENCE})
async def test_a_late_key_is_waited_for_and_never_asked_for(echo, alice, relay):
    def delay(sync):
        held.extend(sync.pop("to_device", {}).get("events", []))
        if any(event["type"] == "m.reaction" for event in timeline_events(sync)):
            sync["to_device"] = {"events": held}

    room, held = await alice.create_room(encrypted=True), []
    relay.rewrite("/sync", delay)
    move = await alice.say(room, "!move e4")
    await alice.say(room, "!board")
    await until(lambda: held)
    assert not echo.host.lines
    link = {"m.relates_to": {"rel_type": "m.annotation", "event_id": move, "key": "♞"}}
    await alice.call("PUT", "rooms", room, "send", "m.reaction", "1", body=link)
    await alice.next_message(containing="board")
    assert echo.host.lines == ["move e4", "board"]
    assert not any("m.room_key_request" in path for path in relay.paths)


async def test_one_persons_malformed_keys_keep_nobody_else_from_reading(echo, alice, bob, relay, caplog):
    def spoil_devices(answer):
        for listed in answer["device_keys"].values():
            listed |= {"A": None, "B": {"device_id": "B", "keys": []}}

    def spoil_claims(answer):
        for device in answer["one_time_keys"].get(bob.id, {}).values():
            device[next(iter(device))] = "unsigned"

    relay.rewrite("/keys/query", spoil_devices)
    relay.rewrite("/keys/claim", spoil_claims)
    room = await alice.create_room(bob, encrypted=True, with_bot=False)
    await alice.invite(room, alice.bot_id)
    assert (await alice.next_message(room)).text == "Hello"
    assert "Skipped a device" in caplog.text
    assert "Skipped a one-time key" in caplog.text


async def claim(player, device):
    """Claim one of the bot's one-time keys, or its fallback key."""
    body = {"one_time_keys": {player.bot_id: {device: SIGNED_CURVE25519}}}
    [key] = (await player.call("POST", "keys", "claim", body=body))["one_time_keys"][player.bot_id][
        device
    ].values()
    return key


async def use_up_keys(player, device):
    """Claim all the bot's one-time keys, and return its fallback key."""
    while not (key := await claim(player, device)).get("fallback"):
        pass
    return key


async def test_the_fallback_key_serves_when_the_others_have_run_out_and_is_then_replaced(
    echo, alice, relay, homeserver, account
):
    uploads = []
    relay.rewrite("/sync", like_ruma)
    relay.rewrite("/keys/upload", uploads.append)
    [device] = set(await homeserver.devices(alice.bot_id)) - {account["device_id"]}
    await echo.stop()
    used = await use_up_keys(alice, device)
    room = await alice.create_room(encrypted=True, with_bot=False)
    invitation = {"membership": "invite", "is_direct": True}
    await alice.call("PUT", "rooms", room, "state", "m.room.member", alice.bot_id, body=invitation)
    await until(lambda: alice.bot_id in alice.client.rooms[room].users)
    await alice.say(room, "!help")
    await echo.start()
    await alice.next_message(room, containing="help")
    await until(lambda: uploads)
    await echo.stop()
    assert "fallback" not in await claim(alice, device)
    assert await use_up_keys(alice, device) != used


@pytest.mark.full
@frequent_syncs
async def test_a_homeserver_that_never_lists_the_fallback_key_gets_one_new_key(echo, relay):
    relay.rewrite("/sync", lambda sync: sync.update(device_unused_fallback_key_types=[]))
    await echo.restart()
    syncs = echo.host.calls["caught_up"]
    await until(lambda: echo.host.calls["caught_up"] > syncs + 5)
    assert sum(path.endswith("/keys/upload") for path in relay.paths) == 2


async def test_the_rooms_rotation_periods_are_obeyed(echo, alice, monkeypatch):
    async def keys_used(messages, **periods):
        body = {"algorithm": MEGOLM, **periods}
        await alice.call("PUT", "rooms", room, "state", "m.room.encryption", body=body)
        await alice.ask(plain, "!help")
        used = set()
        for _ in range(messages):
            event_id = await announce(echo, room)
            assert (await alice.next_message(room)).text == "board"
            used.add((await alice.call("GET", "rooms", room, "event", event_id))["content"]["session_id"])
        return used

    room, plain = await alice.create_room(encrypted=True), await alice.create_room()
    assert len(await keys_used(3, rotation_period_msgs=2)) == 2
    assert len(await keys_used(2, rotation_period_ms=0)) == 2
    [key] = await keys_used(2, rotation_period_ms=3_600_000, rotation_period_msgs="1")
    monkeypatch.setattr(encryption, "time", SimpleNamespace(time=lambda: time.time() + 3600))
    assert key not in await keys_used(1, rotation_period_ms=3_600_000)


@pytest.mark.parametrize("encrypted", [pytest.param(False, marks=pytest.mark.full), True])
async def test_requests_to_verify_are_cancelled_with_a_reason(echo, alice, caplog, encrypted):
    caplog.set_level(logging.INFO)
    events = asyncio.Queue()
    alice.client.add_event_callback(lambda _, event: events.put_nowait(event), nio.UnknownEvent)
    alice.client.add_to_device_callback(events.put_nowait, nio.KeyVerificationCancel)
    room = await alice.create_room(encrypted=encrypted)
    request = {"from_device": alice.client.device_id, "methods": ["m.sas.v1"]}
    await alice.say(room, "Verify?", msgtype="m.key.verification.request", to="@else:b", **request)
    asked = await alice.say(room, "Verify?", msgtype="m.key.verification.request", to=alice.bot_id, **request)
    async with asyncio.timeout(PATIENCE):
        cancel = await events.get()
        assert (cancel.type, cancel.decrypted) == ("m.key.verification.cancel", encrypted)
        assert cancel.source["content"]["m.relates_to"] == {"rel_type": "m.reference", "event_id": asked}
        assert "is a bot" in cancel.source["content"]["reason"]
        for step, code in (("request", "m.user"), ("start", "m.unknown_method")):
            body = {"messages": {alice.bot_id: {"*": {**request, "transaction_id": step}}}}
            await alice.call("PUT", "sendToDevice", f"m.key.verification.{step}", step, body=body)
            cancel = await events.get()
            assert (cancel.transaction_id, cancel.code) == (step, code)
    assert caplog.text.count(f"Declined a request from {alice.id}") == 3
