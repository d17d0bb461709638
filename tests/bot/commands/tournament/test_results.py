"""Results from the organiser, standings and the exported record, through the chat."""

import io
import re
import zipfile
from dataclasses import replace
from itertools import zip_longest

import chess.pgn
import pytest
import trf

from tests.support.cup import FOOLS_MATE, players_of, request, rows_of

# p1 has White.
WHITE_WINS = (
    "ID 1-0",
    "1–0 ID",
    "game=ID result=1-0",
    "game=@p2 1-0",
    "@p1 @p2 1:0",
    "@p2 vs. @p1 0 - 1",
    "@p1 1-0",
    "white=@p1 black=@p2 score=1-0",
    "ID white",
    "P1 beats p2",
    "@p2 loses",
    "1-0",
)
BLACK_WINS = (
    "ID 0-1",
    "@p2 @p1 1-0",
    "@p2 1-0 @p1",
    "@p2 wins",
    "winner=@p2",
    "@p1 @p2 winner=@p2",
    "@p1 @p2 @p2 wins",
    "@p1 @p2 black",
    "game=ID @p2",
    "ID winner=black",
    "@p1 lost to @p2",
    "round=1 0-1",
)
OTHERS = {
    "½–½": ("ID 1/2-1/2", "@p2 @p1 draw", "ID ½-½", "ID 0.5-0.5", "@p2 draw", "ID winner=draw"),
    "1–0 by forfeit": ("ID +/-", "ID 1-0 forfeit", "@p2 forfeits", "@p1 wins by forfeit"),
    "0–0 by forfeit": ("ID 0-0", "@p1 @p2 -/-"),
}
UNCLEAR = ("", "ID", "ID 2-0", "@p2 1-0", "@p1", "@p1 @p2", "@p1 @p2 wins", "@p1 forfeit", "ID 1-0 0-1")


async def test_a_result_is_read_in_all_its_usual_forms(cup):
    game = (await cup.begin("roundrobin", 2)).game
    for typed in (*UNCLEAR, "ID draw forfeit", "zzzz 1-0", "@p1 @olga 1-0", "round=2 1-0"):
        await cup.refused("result", typed.replace("ID", game["id"]))
    forms = {"1–0": WHITE_WINS, "0–1": BLACK_WINS} | OTHERS
    # Taking the kinds in turn makes each a correction of the one before.
    for row in zip_longest(*forms.values()):
        for label, typed in zip(forms, row, strict=True):
            if typed:
                entered = (await cup.do("result", typed.replace("ID", game["id"])))[0]["text"]
                assert entered.split("enters ")[1].replace(",", ".").startswith(f"{label}."), typed
    assert "already recorded" in await cup.refused("result", "0-1")


async def test_a_game_played_in_person_ahead_of_its_round_is_never_started(cup):
    await cup.begin("double", 4)
    assert "round=" in await cup.refused("result", "@p2 @p1 1-0")
    await cup.do("result", "@p2 @p1 1-0 round=5")
    await cup.play_out()
    assert await cup.points() == {"p1": 5, "p2": 5, "p3": 2, "p4": 0}
    files = await cup.export()
    assert sum(row["action"] == "game started" for row in rows_of(files["log"])) == 11
    assert files["pgn"].count("[Event ") == 12


async def test_a_correction_after_the_end_changes_the_winner_the_game_and_the_ratings(cup, chat):
    await chat.open((await cup.begin("swiss", 2)).game)
    game = (await cup.play_out()).game
    corrected = await cup.do("result", "@p2 wins")
    assert "@p2 wins the tournament!" in corrected.text
    assert (game["result"], corrected.game["result"]) == ("1-0", "0-1")
    assert "1662" in (await chat.ok("p2: /rating")).text
    details = [row["detail"] for row in rows_of((await cup.export())["log"])]
    assert details[-4:] == ["1–0 · White wins by resignation", "", "0–1, in place of 1–0", ""]


@pytest.mark.parametrize(("terms", "rated"), [("variant=chess", True), ("variant=chess rated=no", False)])
async def test_ratings_follow_a_result_into_a_forfeit_and_back_out(cup, chat, terms, rated):
    await chat.open((await cup.begin("roundrobin", 2, terms)).game)
    for typed, played in [("+/-", False), ("1-0", True), ("0-0", False), ("1-0", True)]:
        await cup.do("result", typed)
        assert ("1662" in (await chat.ok("p1: /rating")).text) == (rated and played), typed


async def test_a_correction_in_a_knockout_replaces_the_next_tie_until_that_is_played(cup):
    await cup.begin("knockout", 4)
    await cup.play_round()
    (final,) = await cup.games()
    games = {m["game"]["id"]: m["game"] for m in await cup.do("result", "@p4 @p1 1-0") if m["game"]}
    assert games[final["id"]]["ending"] == "aborted"
    assert [set(players_of(game)) for game in await cup.games()] == [{"p2", "p4"}]
    await cup.play_out()
    assert "the result stands" in await cup.refused("result", "@p1 @p4 1-0")


async def test_a_drawn_tie_is_replayed_and_then_goes_to_the_higher_seed(cup):
    first = (await cup.begin("knockout", 2)).game
    replay = await cup.draw(first)
    assert players_of(replay.game) == players_of(first)[::-1]
    assert "If this game is drawn too, @p1 goes through as the higher seed." in replay.text
    assert "@p1 wins the tournament!" in (await cup.draw(replay.game)).text


async def test_the_standings_after_a_round_leave_out_the_next_rounds_bye(cup):
    await cup.begin("swiss", 3)
    (posted,) = (each for each in await cup.play_round() if "At the top" in each["text"])
    assert "3. p2: 0" in posted["text"]
    assert posted["files"]
    assert (await cup.points())["p2"] == 1


async def test_pairings_say_whom_each_game_waits_for_and_show_earlier_rounds(cup, chat):
    await cup.begin("roundrobin", 3)
    await chat.ok("p2: /move e4")
    shown = (await cup.do("pairings")).text
    assert "p2 – p3: p3 to move, due by Monday 4 January 2027, 12:00 UTC\nResting: p1." in shown
    await cup.play_round()
    assert "p2 – p3: 1–0" in (await cup.do("pairings", "round=1")).text
    assert "not been paired" in await cup.refused("pairings", "round=4")


async def test_the_tables_come_as_pictures_or_as_text(cup, chat):
    await cup.begin("roundrobin", 3)
    await cup.play_out()
    assert [file.suffix for file in (await cup.do("standings")).files] == [".png"]
    assert (
        "# 1 2 3 Pts   SB  Player\n1 x 1 1   2 1.00  p1\n2 0 x 1   1 0.00  p2" in (await cup.table())["text"]
    )
    await cup.begin("knockout", 3)
    await cup.play_round()
    assert "(1) p1 * – bye\n(2) p2 [1] * – (3) p3 [0]\n\nFinal" in (await cup.table())["text"]


async def test_players_who_share_a_rank_keep_their_row_numbers_in_brackets(cup):
    await cup.begin("roundrobin", 4)
    await cup.play_round()
    table = (await cup.table())["text"]
    assert re.findall(r"(?m)^ *(\S+) .* 0\.00  p\d$", table) == ["1", "(2)", "3", "(4)"]
    assert "(2) same rank as the row above" in table


@pytest.mark.parametrize("name", ["علی\u200cرضا", "ශ්\u200dරීමා"])
async def test_a_name_keeps_the_joiners_that_spell_it(cup, chat, name):
    await cup.enter("roundrobin", 0)
    assert f"{name} joins" in (await chat.ok(f"{name}: /tournament join Cup")).text


async def test_other_programs_read_the_export(cup, chat):
    await cup.enter("swiss", 2, "variant=chess rounds=1")
    await chat.ok("=1+1: /tournament join Cup")
    game = (await cup.do("start")).game
    await chat.play(game, *FOOLS_MATE[:2])
    await chat.send("+1h")
    await chat.play(game, *FOOLS_MATE[2:])
    files = await cup.export()

    record = chess.pgn.read_game(io.StringIO(files["pgn"]))
    assert [record.headers[tag] for tag in ("Event", "Round", "Black", "Result")] == ["Cup", "1", "p2", "0-1"]
    assert record.end().board().is_checkmate()
    report = trf.loads(files["trf"])
    assert [(each.name, each.points) for each in report.players] == [("p1", 0), ("p2", 1), ("=1+1", 1)]
    assert {row["player"] for row in rows_of(files["standings"])} == {"p1", "p2", "'=1+1"}

    log = rows_of(files["log"])
    assert [(row["action"], row["by"]) for row in log] == [
        ("created", "olga"),
        *(("joined", name) for name in ("p1", "p2", "'=1+1")),
        ("started", "olga"),
        *((action, "") for action in ("bye", "game started", "set up")),
        *(("move", name) for name in ("p1", "p2", "p1", "p2")),
        ("game ended", ""),
        ("finished", ""),
    ]
    assert [(row["time"], row["detail"]) for row in log[9:11]] == [
        ("2027-01-01T12:00:00Z", "1... e5"),
        ("2027-01-01T13:00:00Z", "2. g4"),
    ]


async def test_an_export_too_large_for_the_platform_is_packed(cup, chat):
    await cup.begin("championship", 6)
    (reply,) = await chat.bot.handle(replace(request(chat, "p1", "tournament export"), upload_limit=60_000))
    (file,) = reply.files
    assert len(file.data) <= 60_000
    assert len(zipfile.ZipFile(io.BytesIO(file.data)).namelist()) == 5


async def test_the_bracket_is_posted_at_the_start_and_as_each_round_is_complete(cup):
    answers = [await cup.begin("knockout", 4)]
    for game in await cup.games():
        answers.append(await cup.resign(game, game["white"]))
    assert [any("bracket" in file.name for file in answer.files) for answer in answers] == [True, False, True]


async def test_a_long_table_as_text_comes_as_a_file(cup):
    await cup.enter("roundrobin", 0)
    await cup.do("add", " ".join(f"@p{number}" for number in range(40)))
    await cup.do("start")
    (file,) = (await cup.do("standings", "text=yes")).files
    assert "p39" in file.read_text(encoding="utf-8")
