"""What is rated, and what a correction does."""

import random

import pytest

from tests.support.chat import Chat

UNRATED = "has finished no rated game"


async def ratings(chat, *names):
    """Each person's whole stored record."""
    tables = chat.app.db.read
    people = [await tables.people.find("terminal", name) for name in names]
    return [[each.record for each in await tables.ratings.of(person.id)] for person in people]


@pytest.mark.parametrize("moves", [(), ("e4",)])
@pytest.mark.parametrize(
    "lines",
    [
        ["bob: /resign"],
        ["alice: /draw", "bob: /accept"],
        ["+4d"],
        ["root: /adjudicate 1-0"],
        ["alice: /forget", "alice: /confirm"],
    ],
)
async def test_a_game_is_not_rated_until_both_have_moved(chat, moves, lines):
    game = await chat.start_game()
    if moves:
        await chat.play(game, *moves)
    assert "It is not rated, since a player made no move." in (await chat.ok(*lines)).text
    assert UNRATED in (await chat.ok("bob: /rating")).text


async def test_set_up_choices_are_no_moves(chat):
    await chat.start_game("super setup=choose")
    await chat.ok(*["alice: /setup default", "bob: /setup default"] * 2, "alice: /resign")
    assert UNRATED in (await chat.ok("bob: /rating")).text


@pytest.mark.parametrize(("color", "lines"), [("white", []), ("black", ["bob: /move e4"])])
async def test_a_fast_challenge_that_is_taken_days_later_costs_no_rating(chat, color, lines):
    lost = await chat.ok(f"alice: /play chess time=1+0 color={color}", "+6d", "bob: /accept", *lines, "+60s")
    assert lost.game["ending"] == "time"
    assert UNRATED in (await chat.ok("alice: /rating")).text


async def test_voiding_the_first_of_ten_losses_and_entering_it_again_changes_nothing(chat):
    first = await chat.start_game()
    await chat.open(first)
    await chat.ok("root: /adjudicate 1-0")
    for _ in range(9):
        await chat.win("alice", "bob")
    before = await ratings(chat, "alice", "bob")
    await chat.ok(f"root: /adjudicate none game={first['id']}")
    assert "0 won, 0 drawn, 9 lost" in (await chat.ok("bob: /rating")).text
    await chat.ok(f"root: /adjudicate 1-0 game={first['id']}")
    assert await ratings(chat, "alice", "bob") == before


async def test_voiding_someones_only_game_leaves_them_no_rating(chat):
    game = await chat.start_game()
    await chat.open(game)
    await chat.ok("root: /adjudicate 1-0", f"root: /adjudicate none game={game['id']}")
    assert "No rated game" in (await chat.ok("bob: /leaderboard")).text


NAMES = ("ann", "ben", "cy", "di", "ed")
RESULTS = ("1-0", "0-1", "draw", "none")


async def play_season(chat, schedule, ends, results):
    """Games begin together and end in another order, with pauses. Returns their ids."""
    games = [await chat.start_game("chess time=none", *players) for players in schedule]
    for game in games:
        await chat.open(game)
    for index, pause in ends:
        await chat.ok(pause, f"root: /adjudicate {results[index]} game={games[index]['id']}")
    return [game["id"] for game in games]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.full) for seed in (1, 2, 3))])
async def test_corrections_leave_every_rating_as_if_the_right_results_had_stood_all_along(tmp_path, seed):
    rng = random.Random(seed)
    schedule = [rng.sample(NAMES, 2) for _ in range(12)]
    ends = [(index, rng.choice(("+0s", "+0s", "+40d"))) for index in rng.sample(range(12), 12)]
    right = [rng.choice(RESULTS) for _ in schedule]
    wrong = [rng.choice((each, rng.choice(RESULTS))) for each in right]
    names = sorted({name for players in schedule for name in players})
    async with Chat(tmp_path / "right") as ideal, Chat(tmp_path / "wrong") as chat:
        ids = await play_season(ideal, schedule, ends, right)
        assert await play_season(chat, schedule, ends, wrong) == ids
        assert await ratings(chat, *names) != await ratings(ideal, *names)
        for index in rng.sample(range(12), 12):
            if wrong[index] != right[index]:
                await chat.ok("+1d", f"root: /adjudicate {right[index]} game={ids[index]}")
        assert await ratings(chat, *names) == await ratings(ideal, *names)
        for game in ids:
            made, due = [(await each.app.db.read.games.get(game)).rating_changes for each in (chat, ideal)]
            assert made == due


async def test_a_correction_does_not_bring_back_a_forgotten_players_rating(chat):
    game = await chat.start_game()
    await chat.open(game)
    await chat.ok("root: /adjudicate 1-0", "bob: /forget", "bob: /confirm")
    await chat.ok(f"root: /adjudicate 0-1 game={game['id']}")
    assert (await chat.ok("alice: /leaderboard chess")).text.splitlines()[1:-1] == [
        "1. alice 1338? (0 won, 0 drawn, 1 lost)"
    ]
