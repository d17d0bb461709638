"""After a restore, what is meant for a game that the backup lacks reaches no other game."""

import io
from types import SimpleNamespace

import pytest

from club.durations import DAY
from storage import backup


def thread_of(site, post):
    return site.place("club", "hall", f"thread-{post.id}")


@pytest.fixture
async def restored(venue, site):
    """Alice has a game from before the backup, Erin one in a thread of her own, and Alice had a later one."""
    kept, board = await site.start_game(), site.posts[-1]
    own = site.place("club", "hall", "erin's thread")
    await site.start_game(white="erin", black="frank", place=own)
    copy, keys = io.BytesIO(), venue.db.with_name("keys")
    await backup.write(venue.db, keys, copy)
    await site.start_game(black="carol")
    lost = site.posts[-1]
    await venue.__aexit__()
    await backup.restore(io.BytesIO(copy.getvalue()), venue.db, keys, venue.now)
    await venue.restart()
    return SimpleNamespace(kept=kept, board=board, own=own, lost=lost)


@pytest.mark.parametrize("line", ["move e4", "draw", "abort", "resign"])
async def test_in_the_lost_games_thread_or_in_reply_to_its_board_the_bot_asks(venue, site, restored, line):
    before = await venue.game(restored.kept)
    for where in ({"place": thread_of(site, restored.lost)}, {"reply_to": restored.lost.id}):
        reason = await site.refused("alice", line, **where)
        assert "backup" in reason and f"game={restored.kept}" in reason
    assert await venue.game(restored.kept) == before


@pytest.mark.parametrize(("name", "line", "yes"), [("bob", "draw", "accept"), ("alice", "resign", "confirm")])
async def test_a_yes_in_the_lost_games_thread_ends_no_other_game(venue, site, restored, name, line, yes):
    await site.ok("alice", "move e4")
    await site.ok("bob", "move e5")
    await site.ok(name, line)
    place = thread_of(site, restored.lost)
    assert f"{yes} {restored.kept}" in await site.refused("alice", yes, place)
    assert (await venue.game(restored.kept)).outcome is None
    await site.ok("alice", f"{yes} {restored.kept}", place)
    assert (await venue.game(restored.kept)).outcome


async def test_the_question_is_answered_with_one_press(venue, site, restored):
    place = thread_of(site, restored.lost)
    (which,) = (await site.say("alice", "move e4", place)).replies
    await site.press("alice", which, f"Chess {restored.kept}", place)
    assert await venue.moves(restored.kept) == ["e4"]


async def test_the_games_that_were_kept_are_played_as_before(venue, site, restored):
    await site.ok("alice", "move e4", reply_to=restored.board.id)
    await site.ok("bob", "move e5", thread_of(site, restored.board))
    await site.ok("alice", "move Nf3")
    assert await venue.moves(restored.kept) == ["e4", "e5", "Nf3"]
    assert "played 1. d4" in (await site.ok("erin", "move d4", restored.own)).text


async def test_after_thirty_days_the_only_game_is_meant_again_in_any_thread(venue, site, restored):
    place = thread_of(site, restored.lost)
    await venue.restart(down_for=30 * DAY)
    await site.refused("alice", "move e4", place)
    await venue.restart(down_for=1)
    await site.ok("alice", "move e4", place)
    assert await venue.moves(restored.kept) == ["e4"]
