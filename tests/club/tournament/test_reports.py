"""The TRF as two other parsers read it, and CSV as a spreadsheet would."""

import csv
import io

import pytest
import trf
from py4swiss.trf import TrfParser

from club.tournament import entries, reports
from club.tournament.values import Entrant
from tests.support.events import BLACK_ABSENT, DRAW, end, game_of, play_out, running

NAMES = {1: "Ann\n001 forged", 2: "王小明", 3: "x" * 50, 4: "Zoë", 5: "e", 6: "f"}


@pytest.fixture
def swiss():
    event = running("swiss", 5, name="Cup\r\n062 9", started=0)
    event = end(
        end(entries.add(event, Entrant(6, rating=1812)), game_of(event, 1), BLACK_ABSENT),
        game_of(event, 2),
        DRAW,
    )
    return play_out(event)


def test_the_trf_package_reads_the_report_back(swiss):
    report = trf.loads(reports.trf(swiss, NAMES, "3 days for each move"))
    assert (report.name, report.numplayers, report.numrounds) == ("Cup 062 9", 6, 3)
    assert (report.startdate, report.rateofplay) == ("1970/01/01", "3 days for each move")
    assert [player.name for player in report.players] == [
        "Ann 001 forged",
        "王小明",
        "x" * 33,
        "Zoë",
        "e",
        "f",
    ]
    assert [(p.games[0].startrank, p.games[0].color, p.games[0].result) for p in report.players] == [
        (3, "w", "+"),
        (4, "b", "="),
        (1, "b", "-"),
        (2, "w", "="),
        (0, "-", "U"),
        (0, "-", "Z"),
    ]
    assert (report.players[0].points, report.players[0].rank, report.players[5].rating) == (3, 1, 1812)


def test_py4swiss_finds_the_report_consistent(swiss, tmp_path):
    path = tmp_path / "cup.trf"
    path.write_bytes(reports.trf(swiss, NAMES, "3d").encode())
    assert [len(player.results) for player in TrfParser.parse(path, strict=True).player_sections] == [3] * 6


def test_a_report_in_mid_round_has_the_games_decided_so_far():
    event = running("roundrobin", 4)
    report = trf.loads(reports.trf(end(event, game_of(event, 1), DRAW), NAMES, "3d"))
    assert [len(player.games) for player in report.players] == [1, 0, 0, 1]


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\u200b =1", "＝1", "\r\n=1"]
)
def test_a_name_is_never_a_formula(swiss, name):
    rows = list(csv.DictReader(io.StringIO(reports.standings_csv(swiss, NAMES | {1: name, 2: 'a,"b"'}))))
    assert (rows[0]["rank"], rows[0]["points"], rows[0]["player"][0]) == ("1", "3", "'")
    assert 'a,"b"' in [row["player"] for row in rows]
