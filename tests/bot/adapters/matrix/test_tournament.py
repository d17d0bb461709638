"""Tournaments on a real homeserver."""

import pytest

from club.durations import DAY
from tests.support.matrix.homeserver import frequent_syncs
from tests.support.matrix.table import MatrixTable, game_id, is_picture
from tests.support.scripts import ARMIES, pairs_in

pytestmark = pytest.mark.xdist_group("synapse")


async def begin(organiser, room):
    assert "Start it now?" in (await organiser.ask(room, "!tournament start")).text
    await organiser.say(room, "!confirm")
    return await organiser.next_message(room, containing="Pairings, White first")


@frequent_syncs
async def test_a_small_championship(bot, alice, bob, new_player):
    people = {"alice": alice, "bob": bob, "cy": await new_player("cy")}
    room = await alice.create_room(bob, people["cy"])
    await alice.say(room, "!tournament create Winter Cup variant=armies format=championship")
    for player in people.values():
        await player.say(room, "!tournament join winter cup")
    pairs = pairs_in(await begin(alice, room))
    for player in people.values():
        for _ in pairs:
            await player.next_message(where=is_picture)
    first = {game_id(board): board for board in filter(is_picture, alice.heard)}
    await bot.settle()
    tables = [
        MatrixTable(bot, room, people[white], people[black], first[game]) for game, white, black in pairs
    ]
    for table in tables:
        for color, answer in ARMIES.setup:
            await table.play(table.player(color), f"!setup {answer}", thread=table.first.id)
    mated, (_, winner, second) = tables[0], pairs[0]
    [paused] = [table for table in tables if table.black is people[winner]]
    [flagged] = [table for table in tables if table.white is people[second]]
    for table, moves in ((mated, ARMIES.moves), (flagged, ("e4", "e5", "d4")), (paused, ("e4",))):
        for ply, move in enumerate(moves):
            await table.play((table.white, table.black)[ply % 2], move, reply_to=table.board.id)

    await paused.black.say(room, "!holiday 10")
    assert (await paused.white.next_message(containing="is on holiday")).mentions == [paused.white.id]
    await bot.restart()
    await bot.wait(15 * DAY + 1)
    assert "White wins on time" in (await flagged.next_board()).text
    await paused.play(paused.black, "!move e5")
    await paused.white.ask(room, "!resign")
    await paused.play(paused.white, "!confirm")

    end = await alice.next_message(containing=f"{winner} wins the tournament!")
    assert f"1. {winner}: 2\n2. {second}: 1" in end.text
    assert end.mentions == [people[winner].id]
    crosstable = alice.heard[alice.heard.index(end) - 1]
    assert (await alice.download(crosstable)).startswith(b"\x89PNG")


@pytest.mark.full
async def test_32_games_start_under_a_rate_limit_and_behind_everything_else(bot, alice, homeserver, relay):
    room = await alice.create_room()
    field = [(await homeserver.register("player"))["user_id"] for _ in range(63)]
    for user_id in field:
        await alice.invite(room, user_id)
    await alice.say(room, "!tournament create Open variant=chess format=swiss")
    await alice.say(room, f"!tournament add {' '.join(field)} {alice.id}")
    await alice.next_message(containing="Entries open")
    await homeserver.limit_rate(alice.bot_id, per_second=1, burst=10)
    pairings = await begin(alice, room)
    for _ in range(12):
        await alice.next_message(where=is_picture)
    reply = await alice.ask(room, "!resign")
    await alice.say(room, "!confirm")
    result = await alice.next_message(containing="resigns")
    await bot.settle()
    await alice.ask(room, "!tournament list")

    said = alice.heard
    boards = [each for each in said if is_picture(each) and not each.thread]
    assert sorted(map(game_id, boards)) == sorted(game for game, _, _ in pairs_in(pairings))
    assert len(boards) == 32
    assert said.index(pairings) < said.index(boards[0])
    assert said.index(reply) < said.index(result) < said.index(boards[-1])
    # A message that is refused for the rate is not sent again until the homeserver says that it may be.
    assert len(said) < sum("/send/" in path for path in relay.paths) < 3 * len(said)
