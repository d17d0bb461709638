"""A game goes on, with no move lost or doubled, whatever the homeserver does."""

import pytest

from bot.backoff import Backoff
from bot.hosting import host
from storage.communities import Communities
from storage.session import StorageError
from tests.support.matrix.players import until
from tests.support.matrix.table import MatrixTable, is_picture

pytestmark = [pytest.mark.xdist_group("synapse"), pytest.mark.timings(delivery_retry=Backoff(0.02, 600))]


@pytest.fixture
async def table(request, bot, alice, bob):
    room = await alice.create_room(bob, encrypted=getattr(request, "param", "") == "encrypted")
    return await MatrixTable.start(bot, room, alice, bob)


in_an_encrypted_room = pytest.mark.parametrize("table", ["encrypted"], indirect=True)


async def test_rate_limits_server_errors_and_lost_answers(table, alice, bob, relay, caplog):
    relay.fail("/upload", 503)
    relay.fail("/send/", 429, {"errcode": "M_LIMIT_EXCEEDED", "retry_after_ms": 50})
    await table.play(alice, "!move e4")
    relay.fail("/send/", 502, after_passing=True)
    await table.play(bob, "!move e5")
    assert "2. Nf3" in (await table.play(alice, "!move Nf3")).text
    assert len(table.boards) == 4
    for line in (
        "limiting the bot's rate",
        "answered 503",
        f"a message about {table.id} will be tried again",
    ):
        assert line in caplog.text


@in_an_encrypted_room
async def test_a_token_that_expires_and_one_that_is_revoked(table, alice, bob, relay, homeserver, caplog):
    def logins():
        return caplog.text.count("Connected to Matrix")

    expired = {"errcode": "M_UNKNOWN_TOKEN", "error": "Expired", "soft_logout": True}
    relay.fail("/whoami", 401, expired)
    relay.fail("/sync", 401, expired)
    before = logins()
    await table.play(alice, "!move e4")
    await until(lambda: logins() == before + 1)
    assert "401 M_UNKNOWN_TOKEN" in caplog.text

    old = await homeserver.devices(alice.bot_id)
    await homeserver.sign_out(alice.bot_id)
    await bob.meets_new_bot_device(table.room, set(old))
    assert "1… e5" in (await table.play(bob, "!move e5")).text


async def test_moves_buried_in_a_gap_are_played_once_and_in_order(bot, table, alice, bob, caplog):
    await bot.stop()
    await alice.say(table.room, "!move e4")
    await bob.say(table.room, "!move e5")
    for number in range(20):
        await bob.say(table.room, f"Talk {number}")
    await bot.start()
    await bot.restart()
    await alice.ask(table.room, "!games")
    _, first, second = table.boards
    assert ("1. e4" in first.text, "1… e5" in second.text) == (True, True)
    assert "Filled a gap" in caplog.text


@in_an_encrypted_room
@pytest.mark.timings(matrix={"key_wait": 0.1})
async def test_an_undecryptable_move_is_asked_for_again(table, alice, caplog):
    await alice.say_without_key(table.room, "!move e4")
    assert (await alice.next_message(containing="send it again")).room != table.room
    assert f"Could not decrypt a message from {alice.id}" in caplog.text
    alice.client.invalidate_outbound_session(table.room)
    assert "1. d4" in (await table.play(alice, "!move d4")).text


@in_an_encrypted_room
async def test_a_move_sent_to_a_device_that_is_then_signed_out_is_played(bot, table, alice, homeserver):
    await bot.stop()
    await alice.say(table.room, "!move e4")
    await homeserver.sign_out(alice.bot_id)
    await bot.start()
    assert "1. e4" in (await table.next_board()).text


@in_an_encrypted_room
@pytest.mark.timings(matrix={"key_wait": 0.1})
async def test_the_request_to_send_again_outlives_a_restart(bot, table, alice, relay, caplog):
    relay.fail("/send/", 502, times=1000)
    lost = await alice.say_without_key(table.room, "e4", reply_to=table.board.id)
    await until(lambda: "Could not decrypt" in caplog.text)
    await bot.stop()
    relay.mend()
    await bot.start()
    assert (await alice.next_message(containing="could not decrypt")).reply_to == lost


async def test_a_muted_bot_writes_to_the_players_and_then_in_the_room_again(table, alice, bob):
    await alice.set_power(table.room, events_default=10)
    await alice.say(table.room, "!move e4")
    board = await bob.with_words(await bob.next_message(containing="1. e4"))
    assert board.room != table.room
    assert "power level" in board.text
    await alice.say(table.room, "!games")
    assert (await alice.next_message(containing="may not post")).room != table.room
    await alice.set_power(table.room, events_default=0)
    assert "1… e5" in (await table.play(bob, "!move e5")).text


async def test_a_game_outlives_the_deletion_of_its_threads_first_board(table, alice, bob):
    await table.play(alice, "!move e4")
    await alice.call("PUT", "rooms", table.room, "redact", table.first.id, "1", body={})
    assert "1… e5" in (await table.play(bob, "e5", thread=table.first.id, reply_to=table.board.id)).text


async def test_after_a_kick_the_game_goes_on_by_direct_message_and_then_in_the_room(
    table, alice, bob, caplog
):
    direct = await alice.create_room(direct=True)
    await alice.call("POST", "rooms", table.room, "kick", body={"user_id": alice.bot_id})
    await until(lambda: f"no longer in {table.room}" in caplog.text)
    await alice.ask(direct, "e4")
    board = await bob.next_message(containing="1. e4", where=is_picture)
    assert board.room != table.room
    await alice.invite(table.room, alice.bot_id)
    await alice.next_message(table.room, containing="Hello")
    assert "1… e5" in (await table.play(bob, "!move e5")).text


async def test_an_upgraded_room_keeps_its_games_and_settings(table, alice, bob, caplog):
    await alice.ask(table.room, "!settings time=12h")
    upgrade = await alice.call("POST", "rooms", table.room, "upgrade", body={"new_version": "12"})
    old, table.room = table.room, upgrade["replacement_room"]
    await until(lambda: f"{old} was upgraded to {table.room}" in caplog.text)
    await alice.say(old, "!games")
    await alice.next_message(containing="invite me to the room that has replaced it")
    await alice.invite(table.room, bob.id)
    await alice.invite(table.room, alice.bot_id)
    for player in (alice, bob):
        await player.sees_join(table.room, bob.id, alice.bot_id)
    await table.play(alice, "!move e4")
    assert "1… e5" in (await table.play(bob, "e5", reply_to=table.board.id)).text
    assert "12 hours" in (await bob.ask(table.room, "!settings")).text


@pytest.mark.timings(write_retry=0.02, delivery_retry=Backoff(0.02, 0.1))
async def test_a_board_that_reaches_an_upgraded_room_before_its_game_is_posted_once(
    table, bot, alice, relay, monkeypatch
):
    async def held(tables, *addresses):
        if not may_move:
            raise StorageError("The disk is full.")
        await move(tables, *addresses)
        moved.append(addresses)

    move, may_move, moved = Communities.move, False, []
    monkeypatch.setattr(Communities, "move", held)
    monkeypatch.setattr(host.log, "disabled", True)
    relay.fail("/upload", 502, times=10_000)
    relay.fail("/send/", 502, times=10_000, after_passing=True)
    uploads = len(relay.paths)
    await alice.say(table.room, "!move e4")
    await until(lambda: any("/upload" in path for path in relay.paths[uploads:]))
    upgrade = await alice.call("POST", "rooms", table.room, "upgrade", body={"new_version": "12"})
    new = upgrade["replacement_room"]
    await alice.invite(new, alice.bot_id)
    await alice.sees_join(new, alice.bot_id)
    relay.mend("/upload")
    await alice.next_message(new, where=is_picture)
    may_move = True
    await until(lambda: moved)
    sends = len(relay.paths)
    await until(lambda: sum("/send/" in path for path in relay.paths[sends:]) > 2)
    relay.mend()
    await bot.settle()
    await alice.ask(new, "!games")
    assert [board.room for board in table.boards[1:]] == [new]
