"""A player with several games: `next`, `history`, `pgn all=yes`, `rating`, and boards as text."""

import pytest

from rules.records import read_games


async def test_next_goes_round_the_games_that_wait_and_a_move_leads_to_it(chat):
    ids = [(await chat.start_game(f"chess time={days}d", black=f"rival{days}"))["id"] for days in (1, 2, 3)]
    await chat.ok(f"alice: /board game={ids[1]}")
    assert [(await chat.ok("alice: /next")).game["id"] for _ in range(4)] == [*ids, ids[0]]
    for more in (True, True, False):
        assert ("/next" in (await chat.ok("alice: /move e4")).text) == more
        await chat.ok("alice: /next")


async def test_a_game_is_found_by_its_kind_and_a_setup_by_whose_choice_it_is(chat):
    await chat.start_game()
    own = await chat.start_game("super setup=choose", black="cy")
    await chat.ok(f"alice: /board game={(await chat.start_game('armies', black='di'))['id']}")
    assert (await chat.ok("alice: /setup default")).game["id"] == own["id"]
    for name in ("super", '"Super Chess"'):
        assert (await chat.ok(f"alice: /board game={name}")).game["id"] == own["id"]
    assert "no game of Europan" in await chat.refused("alice: /board game=europan")


async def test_history_steps_through_a_game_in_one_message(site):
    await site.start_game()
    for name, move in (("alice", "e4"), ("bob", "e5"), ("alice", "Nf3")):
        await site.ok(name, f"move {move}")
    said = await site.ok("cy", "history")
    assert "1. e4 e5 2. Nf3" in said.text
    shown = []
    for label in ("Back", "Back", "Start", "Next", "End"):
        said = await site.press("cy", said.replies[0], label)
        assert said.replies[0].replaces and not said.posts
        shown.append(said.replies[0].files[0].alt.rpartition("bob. ")[2])
    assert shown == ["After 1… e5.", "After 1. e4.", "The start.", "After 1. e4.", "After 2. Nf3."]
    assert "only reached move 2" in await site.refused("cy", "history move=3")


async def test_all_games_come_in_one_private_file(chat):
    await chat.win("alice", "bob")
    await chat.meet("[hall] alice", "[hall] cy", "super")
    await chat.start_game(white="bob", black="cy")
    answer = await chat.ok("alice: /pgn all=yes")
    assert answer.to("alice") == answer
    games = list(read_games(answer.files[0].read_text("utf-8")))
    assert [(game.variant.id, game.tags["Black"]) for game in games] == [("chess", "bob"), ("super", "cy")]


async def test_rating_draws_its_history_and_gives_the_score_between_two(site):
    for winner, loser in (("alice", "bob"), ("alice", "bob"), ("bob", "alice")):
        await site.start_game(white=winner, black=loser)
        for name, line in ((winner, "move e4"), (loser, "move e5"), (loser, "resign"), (loser, "confirm")):
            await site.ok(name, line)
    (graph,) = (await site.ok("alice", "rating chess")).replies[0].files
    assert "3 rated games, 1 January 2027: from 1500 to 1490" in graph.alt
    assert "bob 1–2 alice (1 won, 0 drawn, 2 lost)" in (await site.ok("alice", "rating @bob")).text
    assert "alice 2–1 bob" in (await site.ok("cy", "rating @alice @bob")).text
    assert (
        "no game with each other"
        in (await site.ok("cy", "rating @alice @bob", site.place("far", "hall"))).text
    )


@pytest.mark.parametrize("line", ["board", "try e5", "history", "moves g8"])
async def test_without_pictures_a_board_is_text(chat, line):
    await chat.ok("bob: /settings pictures=no")
    await chat.start_game()
    for answer in (await chat.ok("alice: /move e4"), await chat.ok(f"bob: /{line}")):
        assert not answer.files and "r  n  b  q  k  b  n  r" in answer.text
    assert (await chat.ok("bob: /move e5")).files and (await chat.ok("bob: /render chess")).files
