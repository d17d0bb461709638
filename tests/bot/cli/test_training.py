"""`review` and `puzzles`."""

import json

from rules import find_variant
from rules.records import read_records

GAMES = (
    '[Event "one"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n[Event "two"]\n\n1. e5 *\n\n[Event "three"]\n\n1. e4 1-0\n'
)


def test_review_as_json_and_as_pgn_goes_on_after_a_bad_game(oddboard, tmp_path):
    run = oddboard("review", "--json", "-o", tmp_path / "notes.pgn", "-", stdin=GAMES)
    first, third = map(json.loads, run.lines)
    assert run.status == 1 and first["variant"] == "chess" and len(third["moves"]) == 1
    assert first["accuracy"]["white"] < 50 < first["accuracy"]["black"]
    assert [(each["score"], each["judgement"]) for each in first["moves"][2:]] == [
        (-100_000, "blunder"),
        (-100_000, None),
    ]
    assert first["moves"][3] == {
        "ply": 4,
        "san": "Qh4#",
        "best": "d8h4",
        "score": -100_000,
        "judgement": None,
    }
    records = read_records((tmp_path / "notes.pgn").read_text())
    assert [(each.tags["Event"], each.result, len(each.moves)) for each in records] == [
        ("one", "0-1", 4),
        ("three", "1-0", 1),
    ]


def test_puzzles_as_json_can_be_played(oddboard):
    puzzle = json.loads(oddboard("puzzles", "Super Chess", "--json").lines[0])
    assert list(puzzle) == ["id", "fen", "solution", "goal", "themes", "rating"]
    assert find_variant("super").position(puzzle["fen"]).move(puzzle["solution"][0])
