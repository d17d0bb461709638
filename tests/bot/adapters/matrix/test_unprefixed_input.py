"""Playing as people do on Matrix: moves without a prefix, reactions, and words that every client shows."""

import time

import pytest

from club.clock import LIVE_GRACE
from tests.support.matrix.homeserver import frequent_syncs
from tests.support.matrix.players import until
from tests.support.matrix.table import MatrixTable, game_id, is_picture, next_board

pytestmark = pytest.mark.xdist_group("synapse")


async def test_a_move_needs_no_command_and_talk_is_left_alone(bot, alice, bob):
    room = await alice.create_room(bob)
    table = await MatrixTable.start(bot, room, alice, bob)
    thread, before = table.first.id, len(alice.heard)
    for player, talk in ((bob, "e5"), (alice, "e4?"), (alice, "resign"), (alice, "e4 is what I always play")):
        await player.say(room, talk, thread=thread)
    await alice.say(room, "d4")
    assert "1. e4" in (await table.play(alice, "e4", thread=thread)).text
    assert len(alice.heard) == before + 1

    pointer = await bob.ask(room, "Oddboard: e5", pills={"Oddboard": bob.bot_id})
    assert "its thread" in pointer.text and thread in pointer.html
    await until(lambda: len(table.boards) == 3)
    move = await alice.say(room, "!m Nf3")
    assert await until(lambda: alice.reactions) == [(move, "✅ in the thread")]
    await until(lambda: len(table.boards) == 4)
    assert "cannot" in (await bob.ask(room, "Ke6", thread=thread)).text
    assert (await bot.stored(table.id)).ply == 3


async def test_thumbs_and_words_answer_a_challenge_an_offer_and_a_question(bot, alice, bob, new_player):
    carol = await new_player("carol")
    room = await alice.create_room(bob, carol, encrypted=True)
    await alice.say(room, f"!play chess {bob.id} color=white")
    challenge = await bob.next_message(containing="react with 👍 or 👎")
    await carol.react(room, challenge.id, "👎")
    await alice.react(room, challenge.id, "👍")
    await bot.restart()
    await bob.react(room, challenge.id, "👍🏽")
    table = MatrixTable(bot, room, alice, bob, await next_board(alice, room, game_id(challenge)))
    await bot.settle()

    await alice.say(room, "!draw", thread=table.first.id)
    await bob.react(room, (await bob.next_message(containing="offers a draw")).id, "👎️")
    assert (await alice.next_message(containing="declines")).thread == table.first.id
    question = await bob.ask(room, "!resign")
    assert "done nothing" in (await bob.ask(room, "No.", reply_to=question.id)).text
    question = await bob.ask(room, "!resign")
    await bob.say(room, "Yes", reply_to=question.id)
    assert "White wins by resignation" in (await table.next_board()).text
    assert not any("nothing for you" in each.text or "your own" in each.text for each in alice.heard)


async def test_in_a_direct_chat_a_plain_yes_answers_the_last_question(bot, alice):
    room = await alice.create_room(direct=True)
    await alice.say(room, "!play chess solo")
    await alice.next_message(containing="plays both sides")
    await alice.ask(room, "!resign")
    await alice.say(room, "yes")
    await alice.next_message(containing="wins by resignation")


async def test_what_must_be_read_is_a_text_event(bot, alice, bob):
    room = await alice.create_room(bob)
    await MatrixTable.start(bot, room, alice, bob)
    for line in ("!rules super cyclops", "!board text=yes", "!settings preview=yes", "!move e4"):
        await alice.say(room, line)
    await alice.next_message(containing="It is not played until you confirm")
    await alice.say(room, "!abort")
    await alice.next_message(containing="Aborted", where=lambda heard: not is_picture(heard))
    texts = "\n".join(each.text for each in alice.heard if not is_picture(each))
    for words in ("Move with", "Cyclops", "King e1", "until you confirm"):
        assert words in texts


@frequent_syncs
async def test_a_slow_clock_on_the_senders_server_makes_no_move_free(bot, alice, bob, relay):
    def slow_clock(answer):
        for room in answer.get("rooms", {}).get("join", {}).values():
            for event in room["timeline"]["events"]:
                event["origin_server_ts"] = int(1000 * (time.time() - 3600))

    table = await MatrixTable.start(bot, await alice.create_room(bob), alice, bob, options="time=10+0")
    relay.rewrite("/sync", slow_clock)
    await bot.wait(240)
    assert "White has 6 minutes" in (await table.play(alice, "!move e4")).text


@frequent_syncs
async def test_only_a_player_on_another_homeserver_has_the_grace(bot, alice, bob):
    table = await MatrixTable.start(bot, await alice.create_room(bob), alice, bob, options="time=10+0")
    adapter = bot.app.adapters["matrix"]
    assert (adapter.is_remote(alice.id), adapter.is_remote("@carol:elsewhere.test")) == (False, True)
    await bot.wait(600 + LIVE_GRACE / 2)
    assert "Black wins on time" in (await table.next_board()).text
