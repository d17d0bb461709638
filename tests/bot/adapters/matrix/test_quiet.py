"""What keeps a Matrix room quiet."""

import pytest

from tests.support.matrix.players import until
from tests.support.matrix.table import MatrixTable

pytestmark = pytest.mark.xdist_group("synapse")


async def test_the_entry_list_is_edited_and_old_boards_are_redacted(bot, alice, bob):
    room = await alice.create_room(bob, encrypted=True)
    await alice.say(room, "!tournament create Cup variant=chess format=swiss")
    entries = await bob.next_message(room, containing="Entries open")
    joined = await bob.say(room, "!tournament join")
    edit = await bob.next_message(room, containing="Entered (1)")
    assert edit.content["m.relates_to"] == {"rel_type": "m.replace", "event_id": entries.id}
    await until(lambda: (joined, "✅") in bob.reactions)

    await alice.ask(room, "!settings boards=latest")
    table = await MatrixTable.start(bot, room, alice, bob)
    boards = [await table.play(player, f"!move {move}") for player, move in ((alice, "e4"), (bob, "e5"))]
    kept = [bool((await alice.call("GET", "rooms", room, "event", each.id))["content"]) for each in boards]
    assert kept == [False, True]
