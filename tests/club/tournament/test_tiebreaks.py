"""The worked examples of Mario Held's "Exercises in Tie-Breaking" (FIDE Technical Commission, 2024).

The crosstables and answers are as the test suite of Otto Milvang's TieBreakServer gives them. The
paper predates the cap of 2026 on a dummy opponent's score; the answers that this changes are listed apart.
"""

import pytest

from club.tournament import tiebreaks
from club.tournament.scorecards import RoundResult, score
from club.tournament.standings import standings, winners
from club.tournament.values import EventStage, Pairing, Verdict
from rules.values import Result
from tests.support.events import DRAW, entered

# Result, colour (F: forfeit) and opponent; with no opponent, a round sat out.
SWISS = """
    +W9  =B13 =W2  +B15 =W4
    +B10 +W7  =B1  +W16 =B3
    =W11 +B6  +W8  =B4  =W2
    +B12 =    +W13 =W3  =B1
    -W13 -B15 +W11 =B7  +W10
    -B14 -W3  +    +W10 +B8
    +W15 -B2  -B16 =W5  -B11
    =B16 +W14 -B3  +W13 -W6
    -B1  -W10 =    -F11 +
    -W2  +B9  -W15 -B6  -B5
    =B3  -W16 -B5  +F9  +W7
    -W4  +    +F14 -    -
    +B5  =W1  -B4  -B8  -W14
    +W6  -B8  -F12 -    +B13
    -B7  +W5  +B10 -W1  -B16
    =W8  +B11 +W7  -B2  +W15
"""
POINTS = (3.5, 4, 3.5, 3.5, 2.5, 3, 1.5, 2.5, 1.5, 1, 2.5, 2, 1.5, 2, 2, 3.5)
SONNEBORN_BERGER = (8, 9.5, 10.5, 9.75, 4.25, 6.5, 3.25, 5.25, 2.25, 1.5, 5.75, 4, 4.25, 4.5, 3.5, 7.25)
SONNEBORN_BERGER_SINCE_2026 = {4: 9.25, 6: 6, 11: 4.75}
BUCHHOLZ_CUT_1 = {1: 11, 3: 13, 4: 11.5, 5: 7.5, 7: 12.5, 8: 12, 9: 7.5, 11: 12, 12: 9.5, 13: 12, 14: 9}
BUCHHOLZ_CUT_1 |= {15: 11, 16: 11}
BUCHHOLZ_CUT_1_SINCE_2026 = {11: 11}
WINS = (2, 3, 2, 2, 2, 3, 1, 2, 1, 1, 2, 2, 1, 2, 2, 3)

ROUND_ROBIN = """
    =W5 +W2 +B3 -W4 +B6
    +W6 -B1 +W5 =W3 +B4
    +W4 +B6 -W1 =B2 +W5
    -B3 -B5 =W6 +B1 -W2
    =B1 +W4 -B2 -F6 -B3
    -B2 -W3 =B4 +F5 -W1
"""


def read(table):
    def line(number, cell):
        points = {"+": 1, "=": 0.5, "-": 0}[cell[0]]
        return (
            RoundResult(number, points, int(cell[2:]), played=cell[1] != "F")
            if cell[1:]
            else RoundResult(number, points)
        )

    rows = enumerate(table.strip().splitlines(), 1)
    return {person: [line(*cell) for cell in enumerate(row.split(), 1)] for person, row in rows}


@pytest.fixture
def figures():
    return tiebreaks.figures(read(SWISS), swiss=True)


def test_the_crosstable_gives_the_published_points():
    assert tuple(score(card) for card in read(SWISS).values()) == POINTS


def test_buchholz_cut_1_of_exercises_5_to_8(figures):
    expected = BUCHHOLZ_CUT_1 | BUCHHOLZ_CUT_1_SINCE_2026
    assert {person: figures[person].buchholz_cut_1 for person in expected} == expected


def test_sonneborn_berger_of_exercise_12(figures):
    expected = dict(enumerate(SONNEBORN_BERGER, 1)) | SONNEBORN_BERGER_SINCE_2026
    assert {person: found.sonneborn_berger for person, found in figures.items()} == expected


def test_wins_of_exercise_27(figures):
    assert tuple(found.wins for found in figures.values()) == WINS


@pytest.mark.parametrize("tied", [[1, 3, 4, 16], [5, 8, 11]])
def test_direct_encounter_decides_nothing_in_exercises_23_and_24(tied):
    assert tiebreaks.direct_encounter(tied, read(SWISS), swiss=True) == [tied]


def test_the_round_robin_of_exercises_14_and_26():
    results = {1: Result.WHITE_WINS, 0.5: Result.DRAW, 0: Result.BLACK_WINS}
    pairings = tuple(
        Pairing(line.round, person, line.opponent, verdict=Verdict(results[line.points], line.played))
        for person, card in read(ROUND_ROBIN).items()
        for line in card
        if person < line.opponent
    )
    table = standings(entered("roundrobin", 6, pairings=pairings))
    assert [(row.rank, row.person, row.figures.sonneborn_berger) for row in table] == [
        (1, 1, 9.25),
        (2, 2, 6.25),
        (2, 3, 6.25),
        (4, 6, 2.25),
        (5, 5, 3.25),
        (6, 4, 4.25),
    ]


def test_a_leader_whom_the_missing_games_could_not_catch_is_ranked_first():
    scorecards = read("+W2 +B3\n-B1\n-W1")
    assert tiebreaks.direct_encounter([1, 2, 3], scorecards, swiss=True) == [[1], [2, 3]]


def test_a_forfeit_is_a_direct_encounter_only_outside_a_swiss():
    scorecards = read("-F2\n+F1")
    assert tiebreaks.direct_encounter([1, 2], scorecards, swiss=True) == [[1, 2]]
    assert tiebreaks.direct_encounter([1, 2], scorecards, swiss=False) == [[2], [1]]


def test_players_whom_nothing_separates_share_first_place():
    event = entered("roundrobin", 2, pairings=(Pairing(1, 1, 2, verdict=DRAW),), stage=EventStage.FINISHED)
    assert [row.rank for row in standings(event)] == [1, 1]
    assert winners(event) == [[1, 2]]
