"""The absent win nothing."""

import pytest

from club.durations import DAY
from rules.records import read_records
from tests.support.cup import players_of, rows_of

pytestmark = pytest.mark.slow

NOBODY = {"p1": 0, "p2": 0}


@pytest.fixture
async def game(cup):
    """p1 has White against p2, and neither has been seen."""
    return (await cup.begin("roundrobin", 2)).game


async def test_after_a_swiss_is_deserted_nobody_gains_a_point(cup, chat):
    await cup.begin("swiss", 10, "variant=chess rounds=5")
    await cup.play_round()
    after_one = await cup.points()
    assert "Nobody wins" in (await chat.ok("+100d")).text
    assert await cup.points() == after_one


@pytest.mark.parametrize("form", ["swiss", "roundrobin", "championship"])
async def test_a_bye_or_a_walkover_makes_no_winner_of_someone_who_never_came(cup, chat, form):
    await cup.begin(form, 5)
    assert "Nobody wins" in (await chat.ok("+400d")).text


@pytest.mark.parametrize(
    "line",
    ["board", "move e5", "draw", "pgn", "moves g8", "tournament standings", "tournament pairings Cup"],
)
async def test_any_command_about_the_game_or_the_event_shows_that_a_player_is_there(cup, chat, game, line):
    await chat.send(f"p2: /{line}")
    await chat.restart()
    assert "@p2 wins the tournament!" in (await chat.ok("+3d")).text


@pytest.mark.parametrize("line", ["help", "rating", "play super solo"])
async def test_another_command_does_not(cup, chat, game, line):
    asked = await chat.ok(f"p2: /{line}", "+3d")
    assert "@p2, are you there?" in asked.text
    assert (asked.game["status"], asked.game["result"]) == ("over", "*")
    assert "waits for a word from p2" in (await cup.do("pairings")).text
    assert (await cup.points(), await cup.finished(), await cup.games()) == (NOBODY, False, [])


async def test_the_command_that_ends_one_game_does_not_count_for_the_next(cup, chat):
    await cup.begin("double", 2)
    await chat.ok("p1: /resign")
    assert "@p1, are you there?" in (await chat.ok("+3d")).text


async def test_a_set_up_choice_counts(cup, chat):
    await cup.begin("roundrobin", 2, "variant=armies")
    assert (await chat.ok("p2: /setup them", "+3d")).game["result"] == "0-1"


@pytest.mark.parametrize(
    "yes", ["confirm", "confirm ID", "claim", "claim game=ID", "board", "tournament standings"]
)
async def test_a_yes_in_time_takes_the_point(cup, chat, game, yes):
    await chat.ok("+3d", "+71h")
    await chat.restart(down_for=DAY)
    taken = await chat.ok(f"p2: /{yes.replace('ID', game['id'])}")
    assert (taken.game["result"], taken.game["ending"]) == ("0-1", "time")
    assert await cup.points() == {"p2": 1, "p1": 0}
    assert not await chat.ok("+100d")


async def test_a_line_without_a_name_comes_from_the_one_who_is_asked(chat, game):
    assert "p2 is here" in (await chat.ok("+3d", "/confirm")).text


async def test_the_late_player_cannot_answer_for_the_other(cup, chat, game):
    await chat.ok("+3d", "p1: /board")
    await chat.refused("p1: /confirm")
    await chat.refused("p1: /claim")
    assert await cup.points() == NOBODY


@pytest.mark.parametrize(
    ("time", "seconds"), [("1+0", 60), ("12h", DAY // 2), ("7d", 3 * DAY), ("5/15d", 3 * DAY)]
)
async def test_the_question_waits_for_a_moves_time_and_three_days_at_most(cup, chat, time, seconds):
    await cup.begin("roundrobin", 2, f"variant=chess time={time}")
    flag = {"7d": 7 * DAY, "5/15d": 15 * DAY}.get(time, seconds)
    assert "are you there?" in (await chat.ok(f"+{flag}s")).text
    assert not await chat.ok(f"+{seconds - 1}s")
    assert "both players have missed the game" in (await chat.ok("+1s")).text
    await chat.refused("p2: /confirm")
    assert await cup.points() == NOBODY
    assert "0–0 by forfeit" in (await cup.do("pairings", "round=1")).text


async def test_it_is_a_no_show_for_both(cup, chat):
    await cup.begin("double", 4)
    assert "Withdrawn after missing two games in a row: @p1, @p2, @p3, @p4" in (await chat.ok("+12d")).text


async def test_a_holiday_keeps_the_question_open(cup, chat, game):
    await chat.ok("p2: /holiday 10", "+12d", "p2: /confirm")
    assert (await cup.points())["p2"] == 1


async def test_a_bare_yes_never_falls_on_an_open_resignation(venue):
    site = venue.one
    casual = await site.start_game("chess time=none", "p2", "carol")
    await site.ok("root", "tournament create Cup variant=chess format=roundrobin")
    for line in ("tournament add Cup @p1 @p2", "tournament start", "confirm"):
        await site.ok("root", line)
    await site.ok("p2", f"resign game={casual}")
    venue.now += 3 * DAY
    (asked,) = (await site.catch_up()).posts
    assert "Which question?" in await site.refused("p2", "confirm")
    assert (await site.press("p2", asked.message, "I am here")).game.result == "0-1"
    await site.refused("p2", "confirm")
    assert (await venue.game(casual)).outcome is None


@pytest.mark.parametrize("line", ["olga: /tournament remove Cup @p2", "p1: /tournament leave"])
async def test_a_withdrawal_meanwhile_gives_nobody_the_point(cup, chat, game, line):
    await chat.ok("+3d", line, "+3d")
    assert await cup.points() == NOBODY
    assert await cup.finished()


@pytest.mark.parametrize(("line", "result"), [("result Cup draw", "1/2-1/2"), ("cancel Cup", "*")])
async def test_a_ruling_meanwhile_ends_the_question(cup, chat, game, line, result):
    assert (await chat.ok("+3d", f"olga: /tournament {line}")).game["result"] == result
    await chat.refused("p2: /confirm")
    assert not await chat.ok("+100d")


async def test_a_withdrawn_leader_does_not_stand_above_the_winner(cup, chat):
    await cup.begin("swiss", 8, "variant=chess rounds=4")
    for _ in range(3):
        for game in await cup.games():
            await (cup.resign(game, max(players_of(game))) if "p1" in players_of(game) else cup.draw(game))
    await cup.do("leave", by="p1")
    while games := await cup.games():
        await cup.draw(games[0])
    rows = (await cup.table())["standings"]
    assert (rows[-1]["player"], rows[-1]["rank"]) == ("p1", 8)
    assert rows[-1]["points"] > rows[0]["points"]
    assert rows_of((await cup.export())["standings"])[-1]["player"] == "p1"


@pytest.mark.parametrize(
    ("lines", "board"),
    [
        ([], "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3"),
        (["p2: /setup me", "p2: /setup nutty"], "gihokhig/pppppppp/8/8/8/8/PPPPPPPP/4K3"),
    ],
)
async def test_a_game_decided_during_the_draft_names_no_army_that_nobody_chose(cup, chat, lines, board):
    await cup.begin("double", 2, "variant=armies")
    ended = next(each["game"] for each in await chat.ok(*lines, "p1: /resign") if each["game"])
    assert ended["fen"] == f"{board} w - - 0 1"
    (file,) = (await chat.ok(f"p1: /pgn game={ended['id']}")).files
    for text in (file.read_text(), (await cup.export())["pgn"]):
        assert "FEN" not in text and "fide" not in text and "clobberers" not in text
        assert next(read_records(text)).result == "0-1"
    assert (await chat.ok(f"p1: /gif game={ended['id']}")).files
    assert "before its position" in await chat.refused(f"p1: /render game={ended['id']}")
