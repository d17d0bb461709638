"""Conditional moves, `try` and `note`."""

import random

import pytest

from club import conditionals
from club.durations import DAY
from rules import VARIANTS, Color, find_variant
from tests.support.rules import random_move


async def sans(chat, game):
    return [ply.san for ply in await chat.app.db.read.games.log(game["id"], 1)]


@pytest.fixture
async def game(chat):
    """Alice has played e4, and bob is to move."""
    await chat.start_game()
    return (await chat.ok("alice: /move e4")).game


async def test_the_branch_that_is_taken_goes_on_and_survives_a_restart(chat, game):
    for line in ("e5 Nf3 Nc6 Bb5", "1... c5 2. Nc3", "e5 Nf3 d6 d4"):
        entered = await chat.ok(f"alice: /if {line}")
        assert entered.to("alice") == entered
    await chat.restart()
    answer = await chat.ok("bob: /move e5")
    assert (len(answer), answer.game["turn"], "Nc6" in answer.text) == (1, "bob", False)
    listed = (await chat.ok("alice: /if")).text
    assert ("2… Nc6 3. Bb5" in listed, "2… d6 3. d4" in listed, "Nc3" in listed) == (True, True, False)
    assert "no conditional moves" in (await chat.ok("bob: /if")).text
    await chat.ok("bob: /move d6")
    assert await sans(chat, game) == ["e4", "e5", "Nf3", "d6", "d4"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [("e5", "your answer"), ("e5 Nf3 Nc6", "Add your answer"), ("e5 Nf6", "Nf6"), ("e4 e5", "e4")],
)
async def test_a_bad_line_is_refused_in_private_and_the_others_stay(chat, game, line, reason):
    await chat.ok("alice: /if c5 Nc3")
    refused = await chat.send(f"alice: /if {line}")
    assert not refused.ok and reason in refused.to("alice").text
    assert "c5 2. Nc3" in (await chat.ok("alice: /if")).text
    assert "only they" in await chat.refused(f"eve: /if e5 Nf3 game={game['id']}")


async def test_another_answer_replaces_the_old_one(chat, game):
    await chat.ok("alice: /if e5 Nf3 Nc6 Bb5")
    assert "That replaces 1… e5 2. Nf3 Nc6 3. Bb5" in (await chat.ok("alice: /if e5 f4")).text
    await chat.ok("bob: /move e5")
    assert (await sans(chat, game))[-1] == "f4"


@pytest.mark.parametrize(
    "lines",
    [
        ["alice: /if clear"],
        ["alice: /takeback", "bob: /accept", "alice: /move e4"],
        ["bob: /move Nf6", "alice: /move Nc3", "bob: /move Ng8", "alice: /move Nb1"],
    ],
)
async def test_they_lapse_even_if_the_position_comes_back(chat, game, lines):
    await chat.ok("alice: /if e5 Nf3", *lines)
    assert (await chat.ok("bob: /move e5")).game["turn"] == "alice"


@pytest.mark.parametrize("offer", [["bob: /move e5, draw"], ["bob: /draw", "bob: /move e5"]])
@pytest.mark.parametrize("bobs_line", ["clear", "e5 Qg4 Nc6 Qxd7+ Bxd7"])
async def test_an_offer_of_a_draw_lapses_with_the_prepared_answer(chat, game, offer, bobs_line):
    await chat.ok("alice: /if e5 Qg4 Nc6 Qxd7+", f"bob: /if {bobs_line}")
    assert "bob’s offer of a draw lapsed" in (await chat.ok(*offer)).text
    assert (await chat.ok("alice: /draw")).game["status"] == "playing"


async def test_an_offer_of_a_draw_stands_after_a_move_that_sets_nothing_off(chat, game):
    await chat.ok("alice: /if e5 Nf3", "bob: /move c5, draw")
    assert (await chat.ok("alice: /draw")).game["ending"] == "agreement"


async def test_they_cost_no_time_and_end_no_holiday(chat):
    game = await chat.start_game("chess time=10d+1d")
    await chat.ok("alice: /move e4", "alice: /if e5 Nf3", "alice: /holiday 9", "+2d", "bob: /move e5")
    assert (await chat.app.db.read.games.log(game["id"], 3))[0].seconds_left == 12 * DAY
    assert "Booked" in (await chat.ok("alice: /holiday")).text


async def test_both_players_lines_chain_and_can_end_the_game(chat):
    game = await chat.start_game()
    await chat.ok("bob: /if f3 e5 g4 Qh4", "alice: /if f3 e5 g4")
    assert await sans(chat, game) == []
    ended = await chat.ok("alice: /move f3")
    assert (len(ended), ended.game["ending"], "Ratings:" in ended.text) == (1, "checkmate", True)


async def test_a_chain_counts_its_own_repetitions(chat):
    await chat.start_game()
    dance = ["Nf3", "Nf6", "Ng1", "Ng8"] * 5
    await chat.ok(f"bob: /if {' '.join(dance)}", f"alice: /if {' '.join(dance[:-1])}")
    ended = (await chat.ok("alice: /move Nf3")).game
    assert (ended["ending"], len(await sans(chat, ended))) == ("repetition", 16)


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)
async def test_they_work_in_every_game(chat, variant):
    game, rng, moves = await chat.start_game(f"{variant.id} setup=default"), random.Random(1), []
    for _ in range(4):
        moves.append(random_move(moves[-1].after if moves else variant.position(game["fen"]), rng))
    await chat.ok(f"bob: /if {' '.join(move.san for move in moves)}")
    for move, answer in (moves[:2], moves[2:]):
        played = await chat.send(f"alice: /move {move.coordinates}{', done' * variant.stepped}")
        played = await chat.ok("alice: /confirm") if played.to("alice") else played
        assert played.game["fen"] == answer.after.fen


async def test_a_turn_counts_in_any_order_of_its_steps(chat):
    await chat.start_game("combination")
    await chat.ok("bob: /if e3,h3 e12")
    assert (await chat.ok("alice: /move h3,e3", "alice: /done")).game["turn"] == "alice"


@pytest.mark.parametrize("seed", range(5))
def test_any_lines_give_one_answer_to_each_move(seed):
    rng, lines = random.Random(seed), ()
    for _ in range(25):
        position, moves = find_variant("chess").position(), []
        for _ in range(rng.choice((2, 4, 6))):
            moves.append(rng.choice(position.legal_moves()[:2]))
            position = moves[-1].after
        new = conditionals.planned(moves, own_turn=False)
        lines, _ = conditionals.added(lines, new)
        plans = {Color.BLACK: lines}
        for condition, answer in zip(new[::2], new[1::2], strict=True):
            plans = conditionals.followed(plans, condition.key)
            assert {line[0] for line in plans[Color.BLACK]} == {answer}
            plans = conditionals.followed(plans, answer.key)


async def test_try_goes_on_and_back_and_is_saved(chat, game):
    async def tried(words):
        return (await chat.ok(f"alice: /try {words}")).text.partition("After ")[2].partition(". Nothing")[0]

    assert "tried no line" in await chat.refused("alice: /try")
    assert await tried("c5 Nf3") == "1… c5 2. Nf3"
    assert await tried("e5") == "1… e5"
    assert await tried("Nf3") == "1… e5 2. Nf3"
    assert await tried("then Nc6 Bb5") == "1… e5 2. Nf3 Nc6 3. Bb5"
    assert await tried("back") == await tried("") == "1… e5 2. Nf3 Nc6"
    assert "Add your answer" in await chat.refused("alice: /try save")
    await chat.ok("alice: /try back", "alice: /try save", "bob: /move e5")
    assert await sans(chat, game) == ["e4", "e5", "Nf3"]
    assert "tried no line" in await chat.refused("alice: /try")


async def test_a_note_is_its_writers_alone(chat, game):
    noted = await chat.ok("alice: /note watch f7")
    assert noted.to("alice") == noted
    for line in ("bob: /note", "alice: /board", "alice: /next", "alice: /pgn"):
        assert "f7" not in (await chat.ok(line)).text
    await chat.link("phone", "alice")
    assert "It was: watch f7" in (await chat.ok("phone: /note and b7")).text
    assert "and b7" in (await chat.ok("bob: /resign", "alice: /note")).text
    await chat.ok("alice: /forget", "alice: /confirm")
    assert b"and b7" not in chat.db.read_bytes()
