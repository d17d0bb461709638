"""Europan Chess."""

import pytest

from rules import ActionKind, Ambiguous, ReachKind
from tests.support.rules import coordinates, placed, play, position, reach, refusal

ARCHER_CHECK = "Kh1 cf7 kn14"
"""The Archer's one square from which to shoot h1 is g4."""


def names(squares):
    return [square.name for square in squares]


def test_ruling_an_archer_checks_through_an_empty_landing_square():
    (check,) = placed("europan", ARCHER_CHECK).diagram.checks
    assert (check.origin.name, check.king.name) == ("f7", "h1")
    assert names(placed("europan", "Kh1 ch7 Pi4 kn14").diagram.checks[0].via) == ["g4"]


def test_ruling_an_archers_check_is_blocked_by_filling_every_landing_square():
    assert coordinates(placed("europan", f"{ARCHER_CHECK} Ra4"), "a4") == {"a4g4"}
    assert coordinates(placed("europan", "Kh1 ch7 Ra4 kn14"), "a4") == set()
    assert coordinates(placed("europan", "Kh1 ch7 Ra4 Pi4 kn14"), "a4") == {"a4g4"}


def test_ruling_a_move_can_open_an_archers_check_by_vacating_its_landing_square():
    assert "check from the Archer on f7" in refusal(placed("europan", f"{ARCHER_CHECK} Pg4"), "g5").reason
    assert play(placed("europan", "Kg4 Cf7 kh1"), "Kg5").in_check


@pytest.mark.parametrize("rank", [3, 4, 5, 6])
def test_ruling_en_passant_on_any_square_passed(rank):
    after = play(placed("europan", f"Ka1 Pe2 pd{rank + 1} kn14"), "e7")
    assert after.fen.split()[3] == "e3,e4,e5,e6"
    move = after.read(f"dxe{rank}").move
    assert [square.name for square, _ in move.actions[0].removed] == ["e7"]


def test_ruling_a_single_step_passes_over_no_square():
    assert play(position("europan"), "e3").fen.split()[3] == "-"


def test_en_passant_squares_are_listed_by_rank_as_a_number():
    assert play(position("europan"), "e3 e8").fen.split()[3] == "e9,e10,e11,e12"


@pytest.mark.parametrize("text", ["Ce4*f7", "Ce4xf7", "Cxf7", "d1e4*f7", "Cd1-e4xf7", "archer e4 shoots f7"])
def test_spellings_of_a_shot(text):
    move, question = placed("europan", "Ka1 Cd1 pf7 kn14").read(text)
    assert (move.san, move.words, move.detail) == ("Ce4*f7", "Archer d1–e4 shoots f7", "shoots f7")
    assert ([action.kind for action in move.actions], question) == ([ActionKind.MOVE, ActionKind.SHOT], None)


def test_an_archer_shoots_only_when_told_to():
    here = placed("europan", "Ka1 Cd1 pf7 kn14")
    assert here.read("Ce4").move.removed == ()
    assert "never captures by landing" in here.read("Cf7").question


def test_a_shot_from_either_of_two_squares_must_name_one():
    assert set(refusal(placed("europan", "Ka1 Cd1 pd7 kn14"), "Cxd7", Ambiguous).suggestions) == {
        "Cc4*d7",
        "Ce4*d7",
    }


def test_bent_paths_give_their_corners():
    here = placed("europan", "Ka1 Gd4 Zk4 Pj5 kn12")
    assert names(here.read("Ge9").move.actions[0].via) == ["e5"]
    assert names(here.read("Zk8").move.actions[0].via) == ["l5", "k6", "l7"]


def test_a_crooked_path_ends_where_it_leaves_the_board():
    assert "a3" not in reach(placed("europan", "Kh1 Za1 Pb2 kn14"), "a1").get(ReachKind.MOVE, ())


def test_castling_and_promotion():
    here = placed("europan", "Kh1 Ra1 Rn1 Pc13 kg11", "w KQ")
    assert [play(here, text).fen.split()[0].split("/")[-1] for text in ("O-O", "O-O-O")] == [
        "R10RK1",
        "1KR10R",
    ]
    assert {text[-1] for text in coordinates(here, "c13")} == set("qrbgjczh")
