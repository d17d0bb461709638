"""Each released format still opens, loses nothing, and can be played on. Never rewrite a fixture."""

import asyncio
import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.games.consistency import fault_in
from club.durations import DAY
from rules import Ending, find_variant
from storage import schema
from tests.storage.released import FOLDER
from tests.support.chat import Chat

FORMATS = sorted(int(path.stem.removeprefix("format-")) for path in FOLDER.glob("*.json"))
LATER = 400 * DAY


def chat_on(number, folder, later=0):
    """A chat, not yet started, on the fixture of a format, some seconds after that was written."""
    stored = json.loads((FOLDER / f"format-{number}.json").read_text())
    chat = Chat(folder, now=stored["now"] + later, seed=99)
    chat.db.write_bytes(gzip.decompress((FOLDER / f"format-{number}.db.gz").read_bytes()))
    chat.format, chat.games = number, stored["games"]
    return chat


@pytest.fixture(scope="module", params=FORMATS, ids="format-{}".format)
def migrated(request, tmp_path_factory):
    """A stopped chat that has been started once on a fixture, with what that start printed as `unsent`.

    Tests share it because the first start is slow: it launches an engine process for the computer's move.
    """
    chat = chat_on(request.param, tmp_path_factory.mktemp("migrated"), LATER)

    async def start_once():
        try:
            chat.unsent = await chat.start()
        finally:
            await chat.stop()

    asyncio.run(start_once())
    return chat


@pytest.fixture
async def old(migrated, tmp_path):
    """A running chat on its own copy of the migrated database."""
    chat = chat_on(migrated.format, tmp_path, LATER)
    shutil.copy(migrated.db, chat.db)
    async with chat:
        yield chat


def test_this_releases_format_has_a_fixture():
    assert (FOLDER / f"format-{len(schema.migrations())}.db.gz").is_file()


async def test_every_game_stands_as_it_stood_and_can_go_on(old):
    assert {game["ending"] for game in old.games.values()} == {None, *Ending}
    for game in old.games.values():
        tables = old.app.db.read
        assert fault_in(await tables.games.get(game["id"]), await tables.games.log(game["id"])) is None
        assert (await old.ok(f"root: /pgn game={game['id']}", f"root: /board game={game['id']}")).game == game
        if game["status"] == "setup":
            assert (await old.ok(f"{game['turn']}: /setup default")).game != game
        elif game["status"] == "playing" and not find_variant(game["variant"]).stepped:
            move = find_variant(game["variant"]).position(game["fen"]).legal_moves()[0]
            assert (await old.play(game, move.coordinates)).game["fen"] == move.after.fen


def test_what_was_unsent_is_sent_and_the_computer_answers(migrated):
    played = [each for each in migrated.unsent if each["game"] and each["game"]["black"] == "pupil"]
    assert [(each["line"], each["game"]["turn"], len(each["files"])) for each in played] == [
        (0, "computer", 1),
        (0, "pupil", 1),
    ]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("b_draft: /step done", "played 1… e12"),
        ("w_question: /confirm", "Ng3 ø"),
        ("b_offers: /accept draw", "Drawn by agreement"),
        ("b_offers: /accept takeback", "take back"),
        ("w_conker: /board", "11 minutes left"),
        ("b_passing: /settings", "theme contrast"),
        ("root: /settings", "holidays 20"),
        ("b_mate: /rating", "1 won"),
        ("b_nudged: /claim", "Claim again in"),
        ("pest: /play chess", "barred"),
        ("ben: /play chess @ann", "cannot take a game"),
        ("ann: /tournament standings Cup", "fay"),
        ("ann: /tournament pairings Open", "ben"),
        ("ann: /tournament export Open", "Open"),
        ("ann: /tournament pairings Masters", "ivy"),
    ],
)
async def test_all_else_is_kept(old, line, words):
    assert words in (await old.send(line)).text


async def test_ratings_stay_as_they_were_and_later_games_and_corrections_build_on_them(old):
    async def stored():
        return set(await old.app.db.read.ratings.best([1], "chess", 100))

    before = await stored()
    assert "1662" in (await old.ok("b_mate: /rating")).text
    assert ("1662" in (await old.ok("fay: /rating")).text) == (old.format == 2)
    game = await old.start_game("chess", "b_mate", "w_mate")
    await old.open(game)
    await old.ok(*(f"root: /adjudicate {word} game={game['id']}" for word in ("0-1", "draw", "none")))
    assert await stored() == before


async def test_a_rated_game_without_moves_loses_its_effect_when_it_is_corrected(old):
    await old.ok("ann: /tournament result Cup @gil wins")
    assert "no rated game" in (await old.ok("fay: /rating")).text


async def test_the_absent_win_nothing_in_an_event_that_was_running(old):
    assert "are you there?" in (await old.ok("+1d")).text


async def test_format_3_keeps_rulings_leavers_questions_and_used_holidays(tmp_path):
    chat = chat_on(3, tmp_path)
    async with chat:
        assert "an admin's ruling" in await chat.refused("kit: /tournament result Blitz @kit @lee 1-0")
        assert "has left" in await chat.refused("ann: /tournament add Masters @jo")
        assert "takes the point" in (await chat.ok("ned: /confirm")).text
        assert "a win for kit over max" in await chat.refused("max: /accept")
        assert "19 days 23 hours" in (await chat.ok("ola: /holiday")).text


async def test_format_2s_log_tells_who_left_and_what_an_admin_ruled(tmp_path):
    chat = chat_on(2, tmp_path)
    with closing(sqlite3.connect(chat.db)) as connection, connection:
        person, event = (
            dict(connection.execute(f"SELECT name, id FROM {table}")) for table in ("people", "tournaments")
        )
        (final,) = connection.execute("SELECT id FROM games WHERE white = ?", [person["fay"]]).fetchone()
        for name, entry in [
            ("masters", {"action": "left", "by": person["ben"]}),
            ("masters", {"action": "left", "by": person["cy"]}),
            ("masters", {"action": "added", "by": person["ann"], "people": [person["cy"]]}),
            ("masters", {"action": "removed", "by": person["root"], "people": [person["di"]]}),
            ("masters", {"action": "removed", "by": person["ann"], "people": [person["ed"]]}),
            ("cup", {"action": "game ended", "game": final, "detail": "1–0 · White wins by adjudication"}),
        ]:
            sql = "INSERT INTO tournament_log (tournament, state) VALUES (?, ?)"
            connection.execute(sql, [event[name], json.dumps({"at": 0, **entry})])
    async with chat:
        assert "has left" in await chat.refused("ann: /tournament add Masters @ben")
        for line in ("add Masters @di", "result Cup @gil wins"):
            assert "an admin's ruling" in await chat.refused(f"ann: /tournament {line}")
        await chat.ok("ann: /tournament add Masters @cy @ed")


async def test_format_4_keeps_nicknames_answers_outages_and_why_a_game_waits(tmp_path):
    chat = chat_on(4, tmp_path)
    now = chat.clock()
    with closing(sqlite3.connect(chat.db)) as connection:
        offer, *_ = connection.execute("SELECT message FROM answers WHERE line LIKE 'accept offer=takeback%'")
    async with chat:
        assert "I cannot get the board to Victor: the channel is gone" in (await chat.ok("una: /board")).text
        assert "takeback" in (await chat.app.receipts.answer("terminal", offer[0], True)).line
        assert (now - 7200, now - 3600) in await chat.app.uptime.outages("terminal", 1, 0)
        (private,) = (await chat.app.db.read.communities.get(1)).private_places
        assert private.thread == "den"


async def test_format_5_keeps_lessons_a_half_solved_puzzle_the_daily_one_and_reviews(tmp_path):
    async with chat_on(5, tmp_path) as chat:
        assert "lesson 2 of" in (await chat.ok("lu: /learn super")).text
        assert "streak" in (await chat.ok("mo: /solve f6e5")).text.lower()
        assert "Super Chess" in (await chat.ok("lu: /puzzle daily")).text
        assert len(await chat.ok("w_mate: /review")) == 1


async def test_format_6_keeps_a_club_linked_accounts_a_watcher_and_the_lobby(tmp_path):
    async with chat_on(6, tmp_path) as chat:
        assert "south" in (await chat.ok("[north] pia: /club show")).text
        assert "ray" in [line["to"] for line in await chat.ok("[north] pia: /move e4")]
        assert "quin played 1… e5" in (await chat.ok("[north] quin_phone: /move e5")).text
        assert "sam, in the lobby" in (await chat.ok("[south] quin: /lobby")).text
        assert "Europan" in (await chat.ok("[north] ray: /notify")).text


async def test_format_7_keeps_conditional_moves_a_tried_line_a_note_and_an_entry_list(tmp_path):
    async with chat_on(7, tmp_path) as chat:
        assert "1… c5 2. Nf3 d6" in (await chat.ok("[west] ugo: /try then d6")).text
        assert "watch f7" in (await chat.ok("[west] tess: /note")).text
        assert "2. Nf3" in (await chat.ok("[west] ugo: /move e5")).text
        joined = await chat.ok("[west] ugo: /tournament join")
        assert [line.get("edited") for line in joined if "Entered (2)" in line["text"]] == [True]


async def test_format_8_keeps_round_dates_byes_co_organisers_reasons_and_appeals(tmp_path):
    async with chat_on(8, tmp_path) as chat:
        exported = await chat.ok(
            "[port] bea: /tournament say Long Hello", "[port] bea: /tournament export Long"
        )
        log = next(Path(name) for name in exported[-1]["files"] if name.endswith("-log.csv"))
        assert "one household" in log.read_text("utf-8")
        assert "zoe: My clock was wrong" in (await chat.ok("[port] bea: /tournament appeal Long")).text
        assert "for half a point: abe" in (await chat.ok("+10d")).text
