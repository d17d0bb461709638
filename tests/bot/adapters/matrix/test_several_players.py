"""The whole bot among several people: refusals, many games at once, privacy and awkward names."""

import asyncio

import pytest

from bot.adapters.matrix.format import SPOILER
from tests.support.matrix.homeserver import frequent_syncs
from tests.support.matrix.players import until
from tests.support.matrix.table import MatrixTable, game_id, is_picture

pytestmark = pytest.mark.xdist_group("synapse")


async def test_bad_moves_and_other_peoples_business_are_refused_and_change_nothing(
    bot, alice, bob, new_player
):
    carol, dave = await new_player("carol"), await new_player("dave")
    room, elsewhere = await alice.create_room(bob, carol), await dave.create_room()
    table = await MatrixTable.start(bot, room, alice, bob, "super")
    before, events = await bot.stored(table.id), len(alice.heard)
    refusals = [
        (alice, "!move banana", "banana"),
        (alice, "!move Ke5", "King"),
        (alice, "!mvoe e4", "!move"),
        (alice, "!move " + "e4 " * 10_000, "at most"),
        (alice, "!play super fen=10/10/x", "rank"),
        (bob, "!move e7", "not your turn"),
        (bob, "!settings time=1d", "Only an admin"),
        (bob, f"!adjudicate 0-1 game={table.id}", "Only an admin"),
        *(
            (carol, f"!{verb} game={table.id}", "only they")
            for verb in ("move e4", "resign", "draw", "abort")
        ),
    ]
    for player, line, reason in refusals:
        reply = await player.ask(room, line)
        assert reason in reply.text
        assert (reply.kind, reply.mentions) == ("m.notice", [])
    assert "only they" in (await carol.ask(room, "e4", reply_to=table.first.id)).text
    for verb in ("board", "move e4", "pgn", "adjudicate draw"):
        assert "no game" in (await dave.ask(elsewhere, f"!{verb} game={table.id}")).text
    assert await bot.stored(table.id) == before
    await alice.ask(room, "!games")
    assert len(alice.heard) - events == len(refusals) + 2

    await table.play(alice, "!move e4")
    assert "moved on" in (await bob.ask(room, "e7", reply_to=table.first.id)).text
    await alice.set_power(room, users={carol.id: 50})
    assert "End it as" in (await carol.ask(room, f"!adjudicate draw game={table.id}")).text
    assert "Drawn" in (await table.play(carol, "!confirm")).text


async def test_awkward_names_stay_text_and_ping_nobody(bot, alice, bob):
    room = await alice.create_room(bob)
    white, black = '@room **x** "]', "<b>x</b> @everyone"
    await alice.rename(room, white)
    await bob.rename(room, black)
    await alice.say(room, f"!play chess {black} color=white", pills={black: bob.id})
    await bob.next_message(containing="challenges")
    await bob.say(room, "!accept")
    board = await bob.with_words(await bob.next_message(where=is_picture))
    assert f"{white} (White) against {black} (Black)" in board.text
    assert "&lt;b&gt;x&lt;/b&gt;" in board.html
    assert "<b>x</b>" not in board.html
    assert (board.content["m.mentions"], board.mentions) == ({}, [alice.id])
    record = (await bob.download(await bob.ask(room, "!pgn"))).decode()
    assert '[White "@room **x** \\"]"]\n[Black "<b>x</b> @everyone"]' in record
    notifications = (await bob.call("GET", "notifications"))["notifications"]
    loud = [each["event"] for each in notifications if {"set_tweak": "highlight"} in each["actions"]]
    assert ["challenges" in each["content"]["body"] for each in loud if each["sender"] == bob.bot_id] == [
        True
    ]


@pytest.mark.full
async def test_one_player_with_eight_games_partly_by_direct_message(bot, alice, bob, new_player):
    carol = await new_player("carol")
    rooms = [await alice.create_room(bob), await alice.create_room(carol)]
    direct = await alice.create_room(direct=True, encrypted=True)
    tables = [
        await MatrixTable.start(bot, rooms[number % 2], alice, (bob, carol)[number % 2])
        for number in range(8)
    ]
    for place in (rooms[0], direct):
        assert "Which game?" in (await alice.ask(place, "!move e4")).text

    for table, file in zip(tables[:7], "abcdefg", strict=False):
        if file in "ab":
            await alice.say(table.room, f"!move {file}4", thread=table.first.id)
        elif file in "cd":
            await alice.say(table.room, f"{file}4", reply_to=table.first.id)
        else:
            await alice.ask(direct, f"!move {file}4 game={table.id}")
        assert f"1. {file}4" in (await table.next_board()).text
    urgent = await alice.ask(direct, "!next")
    assert tables[7].id in urgent.text
    await alice.ask(direct, "h4", reply_to=urgent.id)
    await tables[7].next_board()

    await alice.say(tables[0].room, "!try e5 Nf3", thread=tables[0].first.id)
    assert "Nf3" in (await alice.next_message(direct, where=is_picture)).text
    for table in tables[2:4]:
        await alice.ask(direct, f"!resign game={table.id}")
    assert "Which question?" in (await alice.ask(direct, "!confirm")).text
    await alice.ask(direct, f"!confirm {tables[3].id}")
    await alice.ask(direct, f"!draw game={tables[4].id}")
    assert game_id(await bob.next_message(containing="offers a draw")) == tables[4].id
    assert "nothing for you" in (await carol.ask(rooms[1], "!accept")).text
    await tables[4].play(bob, "!accept")
    await tables[2].play(bob, f"!move e5 game={tables[2].id}")
    assert "no open question" in (await alice.ask(direct, "!confirm")).text

    games = [await bot.stored(table.id) for table in tables]
    assert [game.result for game in games] == ["*", "*", "*", "0-1", "1/2-1/2", "*", "*", "*"]
    for game, file in zip(games, "abcdefgh", strict=True):
        assert game.variant.square(f"{file}4") in game.diagram().pieces
        assert game.ply == (2 if file == "c" else 1)
    for opponent, foreign in ((bob, tables[1::2]), (carol, tables[::2])):
        public = " ".join(heard.text for heard in opponent.heard)
        assert not any(secret in public for secret in ("2. Nf3", "Resign ", *(table.id for table in foreign)))


async def test_every_way_of_addressing_the_bot_moves_once(bot, alice, bob):
    room = await alice.create_room(bob)
    table = await MatrixTable.start(bot, room, alice, bob)
    first = await alice.say(room, "!move e4")
    await table.next_board()
    await table.play(bob, "Oddboard: move e5", pills={"Oddboard": bob.bot_id})
    corrected = {"msgtype": "m.text", "body": "!move d4"}
    edit = {"m.new_content": corrected, "m.relates_to": {"rel_type": "m.replace", "event_id": first}}
    assert "edits" in (await alice.ask(room, "* !move d4", **edit)).text
    quoting = f"> <{bob.bot_id}> !resign\n> and more\n\n!move Nf3"
    assert "2. Nf3" in (await table.play(alice, quoting, reply_to=table.board.id)).text
    await bob.say(room, "Nice move!", reply_to=table.board.id)
    assert "2… Nc6" in (await table.play(bob, "/move knight c6")).text
    assert [each.text.split()[0] for each in alice.heard if each.reply_to] == ["You", "You", "I"]


async def test_a_draft_and_its_pictures_come_by_direct_message(bot, alice, bob):
    room = await alice.create_room(bob)
    table = await MatrixTable.start(bot, room, alice, bob, "combination", "setup=default")
    await alice.say(room, "!step e3")
    draft = await alice.next_message(containing="3 of 4 halves left")
    assert (draft.room != room, draft.encrypted) == (True, True)
    await alice.ask(draft.room, "!step e4")
    await alice.ask(draft.room, "!step done")
    assert "1. e3,e4" in (await table.next_board()).text
    await bob.next_message(containing="1. e3,e4")
    assert not any("draft" in each.text for each in bob.heard)


async def test_turn_notices_can_go_to_a_direct_message(bot, alice, bob):
    room = await alice.create_room(bob)
    table = await MatrixTable.start(bot, room, alice, bob)
    await bob.ask(room, "!settings notices=direct")
    assert (await table.play(alice, "!move e4")).mentions == []
    notice = await bob.next_message(containing="1. e4", where=lambda heard: heard.room != room)
    await bob.sees_join(notice.room, bob.id, bob.bot_id)
    await bob.ask(notice.room, "e5", reply_to=notice.id)
    assert "1… e5" in (await table.next_board()).text


async def test_a_spoiler_is_marked_and_keeps_the_move_out_of_its_words(bot, alice):
    room = await alice.create_room()
    puzzle = '!render fen="7k/8/6K1/8/8/8/8/1Q6 w - - 0 1" moves=Qb8#'
    pictures = [await alice.ask_for_picture(room, line) for line in (puzzle, f"{puzzle} spoiler=yes")]
    assert [("Qb8" in each.text, SPOILER in each.content) for each in pictures] == [
        (True, False),
        (False, True),
    ]


async def test_a_costly_command_holds_up_no_move_in_its_room(bot, alice, bob, monkeypatch):
    room = await alice.create_room(bob)
    table, gate, run = await MatrixTable.start(bot, room, alice, bob), asyncio.Event(), bot.app.costly.run

    async def held(*job):
        await gate.wait()
        return await run(*job)

    monkeypatch.setattr(bot.app.costly, "run", held)
    await alice.say(room, "!pgn")
    await table.play(alice, "!move e4")
    await table.play(bob, "!move e5")
    gate.set()
    assert (await alice.next_message(room, where=lambda heard: heard.kind == "m.file")).reply_to


@frequent_syncs
async def test_forget_leaves_the_direct_chat_and_erases_the_devices_keys(
    bot, config, account, alice, homeserver
):
    def keys():
        return b"".join(file.read_bytes() for file in config.matrix_store.glob("*.db"))

    def stored():
        return keys() + b"".join(file.read_bytes() for file in config.db.parent.glob("*.db*"))

    async def direct_chats():
        path = f"/_matrix/client/v3/user/{account['user_id']}/account_data/m.direct"
        return await homeserver.call("GET", path, token=account["access_token"])

    room = await alice.create_room(encrypted=True, direct=True)
    await alice.ask(room, "!forget")
    traces = [alice.id, *alice.client.olm.account.identity_keys.values()]
    assert all(trace.encode() in keys() for trace in traces)
    assert await direct_chats() == {alice.id: [room]}
    assert "You are forgotten" in (await alice.ask(room, "!confirm")).text
    await until(lambda: alice.bot_id not in alice.client.rooms[room].users)
    await until(lambda: not any(trace.encode() in stored() for trace in traces))
    assert await direct_chats() == {}

    again = await alice.create_room(encrypted=True, direct=True)
    assert "starts a game at once" in (await alice.ask(again, "!help")).text


@frequent_syncs
async def test_keys_that_a_shared_room_needs_are_erased_once_the_person_has_left_it(bot, config, alice, bob):
    def known(player):
        return any(player.id.encode() in file.read_bytes() for file in config.matrix_store.glob("*.db"))

    room = await alice.create_room(bob, encrypted=True)
    await bob.ask(room, "!forget")
    await bob.ask(room, "!confirm")
    async with asyncio.timeout(60):
        while await bot.app.db.read.timers.due("matrix", bot.now, 1):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert "starts a game at once" in (await bob.ask(room, "!help")).text
    assert known(bob)
    await bob.call("POST", "rooms", room, "leave", body={})
    await until(lambda: not known(bob))
    assert "starts a game at once" in (await alice.ask(room, "!help")).text
    assert known(alice)
