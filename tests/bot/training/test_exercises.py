"""Lessons and puzzles in the chat."""

import pytest

from club.training.lessons import course
from club.training.puzzles import Goal, find_puzzle, shipped
from rules import VARIANTS, find_variant

LONG = next(
    each for each in shipped(find_variant("armies")) if len(each.solution) == 3 and each.goal is Goal.WIN
)


def exercise(answer):
    return answer[-1]["exercise"]


def wrong_move(puzzle):
    start = puzzle.line()[0]
    return next(move.coordinates for move in start.legal_moves() if not puzzle.accepts(0, move))


async def solve(chat, who, puzzle):
    return await chat.ok(*(f"{who}: /solve {move}" for move in puzzle.solution[::2]))


async def learner(chat, name):
    return await chat.app.db.read.learners.get((await chat.app.db.read.people.find("terminal", name)).id)


@pytest.mark.parametrize("variant", [each for each in VARIANTS if course(each)], ids=lambda each: each.id)
async def test_a_course_from_its_first_lesson_to_the_offer_of_a_game(chat, variant):
    for lesson in course(variant):
        shown = await chat.ok(f"ann: /learn {variant.id}")
        assert exercise(shown) == {"id": lesson.id, "fen": lesson.position.fen, "solved": False}
        done = await chat.ok(f"ann: /solve {lesson.answer}")
        assert exercise(done)["solved"] and {each["to"] for each in shown + done} == {"ann"}
        assert len(shown.files) == len(done.files) == 1
    assert f"/play {variant.id} computer" in done.text
    assert "every lesson" in (await chat.ok(f"ann: /learn {variant.id}")).text


async def test_progress_outlasts_a_restart_and_is_erased_by_forget(chat):
    await chat.ok("ann: /learn super", "ann: /solve Cxd7")
    await chat.restart()
    assert exercise(await chat.ok("ann: /learn"))["id"] == "super-sweep"
    assert exercise(await chat.ok("bob: /learn super"))["id"] == "super-advance"
    await chat.ok("ann: /puzzle super", "ann: /forget", "ann: /confirm")
    assert (
        await chat.app.db.read.learners.seen(2) == set()
        and (await chat.app.db.read.learners.get(2)).version == 0
    )
    assert exercise(await chat.ok("ann: /learn super"))["id"] == "super-advance"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("solve e4", "no exercise"),
        ("learn chess", "no course"),
        ("learn super 99", "from 1 to 13"),
        ("learn checkers", "checkers"),
        ("puzzle super theme=cake", "cyclops"),
        ("puzzle id=zzz", "no puzzle"),
        ("puzzle daily", "No daily puzzle"),
        ("settings daily=super", "admin"),
    ],
)
async def test_refusals_name_the_cause(chat, line, words):
    assert words in await chat.refused(f"ann: /{line}")


@pytest.mark.parametrize("typed", ["/move e4", "e4", "/e4"])
async def test_a_move_after_an_exercise_is_not_played_until_its_game_is_named(chat, typed):
    game = await chat.start_game("chess", "ann", "bob")
    await chat.ok("ann: /learn europan 8")
    assert "for your exercise, or for a game" in await chat.refused(f"ann: {typed}")
    assert "is not it" in (await chat.ok("ann: /solve e4")).text
    assert (await chat.app.db.read.games.get(game["id"])).ply == 0
    await chat.ok(f"ann: /move e4 game={game['id']}", "bob: /move e5", "ann: /move Nf3")
    assert exercise(await chat.ok("ann: /solve g7"))["solved"]


async def test_a_move_answers_the_exercise_when_no_game_waits_and_lingers_after_it(chat):
    await chat.ok("ann: /learn europan 8")
    assert exercise(await chat.ok("ann: /move g7"))["solved"]
    await chat.start_game("chess", "ann", "bob")
    assert "for your exercise" in await chat.refused("ann: /move g4")
    assert "played 1. g4" in (await chat.ok("+11m", "ann: /move g4")).text


async def test_asking_for_a_board_turns_back_to_the_game(chat):
    await chat.start_game("chess", "ann", "bob")
    assert "played 1. e4" in (await chat.ok("ann: /learn super", "ann: /board", "ann: /move e4")).text


async def test_a_puzzle_is_answered_move_by_move_and_rated_once(chat):
    shown = await chat.ok(f"ann: /puzzle id={LONG.id}")
    assert exercise(shown)["fen"] == LONG.fen
    halfway = await chat.ok(f"ann: /solve {LONG.solution[0]}")
    assert exercise(halfway) == {"id": LONG.id, "fen": LONG.line()[1][1].after.fen, "solved": False}
    assert "Streak: 1" in (await chat.ok(f"ann: /solve {LONG.solution[2]}")).text
    rating = (await learner(chat, "ann")).rating
    await chat.ok(f"ann: /puzzle id={LONG.id}")
    assert exercise(await solve(chat, "ann", LONG))["solved"]
    assert rating.value > 900 and (await learner(chat, "ann")).rating == rating


async def test_a_wrong_move_costs_once_and_an_illegal_one_or_a_hint_nothing(chat):
    await chat.ok(f"ann: /puzzle id={LONG.id}", f"bob: /puzzle id={LONG.id}", "bob: /hint")
    await chat.refused("ann: /solve Kz9")
    assert (await learner(chat, "ann")).rating.value == 900
    missed = await chat.ok(f"ann: /solve {wrong_move(LONG)}")
    rating = (await learner(chat, "ann")).rating
    assert "is not it" in missed.text and not exercise(missed)["solved"] and rating.value < 900
    await chat.ok(f"ann: /solve {wrong_move(LONG)}")
    for name in ("ann", "bob"):
        assert exercise(await solve(chat, name, LONG))["solved"] and (await learner(chat, name)).streak == 0
    assert [(await learner(chat, name)).rating.value for name in ("ann", "bob")] == [rating.value, 900]


async def test_an_open_puzzle_comes_again_and_a_finished_one_does_not(chat):
    first = exercise(await chat.ok("ann: /puzzle super theme=Mate in 1"))["id"]
    assert exercise(await chat.ok("ann: /puzzle"))["id"] == first and "mate-in-1" in find_puzzle(first).themes
    assert "The answer" in (await chat.ok("ann: /solve show")).text
    assert exercise(await chat.ok("ann: /puzzle"))["id"] != first


async def test_the_daily_puzzle_counts_first_tries_and_comes_once_a_day(chat):
    assert await chat.ok("+2d") == []
    posted = (await chat.ok("root: /settings daily=armies"))[-1]
    puzzle = find_puzzle(posted["exercise"]["id"])
    assert posted["to"] is None and len(posted["files"]) == 1
    await chat.ok(
        *(f"{name}: /puzzle daily" for name in ("ann", "cy", "di")),
        f"cy: /solve {wrong_move(puzzle)}",
        "di: /hint",
    )
    for name in ("ann", "bob", "cy", "di"):
        assert (await solve(chat, name, puzzle))[-1]["to"] == name
    assert len(await chat.ok("root: /settings daily=off", "root: /settings daily=all")) == 1
    assert "2 people solved" in (await chat.ok("+1d")).text
    assert len(await chat.restart(down_for=5 * 86_400)) == 1
    assert await chat.ok("root: /settings daily=off", "+3d") == []


async def test_a_solution_that_ends_before_the_win_shows_how_play_goes_on(chat):
    solved = await chat.ok("ann: /puzzle armies id=ae1ded", "ann: /solve Rg4")
    assert "Best play goes on Kf6 Rxg3. In all it wins the Half-Duck." in solved.text
