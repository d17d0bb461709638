"""The mate finder and its short cut, against trying every move."""

import random

import pytest

from engine.checks import may_check, screens_of
from engine.mates import MateFinder
from rules import find_variant
from tests.support.engine import ONE_MOVE_GAMES, mates_in_one
from tests.support.rules import placed, random_game, random_start


def _missed_checks(here):
    board = here.board()
    screens = screens_of(board)
    ruled_out = [move for move in board.legal_moves() if not may_check(board, move, screens)]
    return [here.wrap(move).san for move in ruled_out if here.play(move).in_check]


@pytest.mark.parametrize("game", ONE_MOVE_GAMES)
@pytest.mark.parametrize("plies", [30, pytest.param(120, marks=pytest.mark.full)])
def test_no_check_is_ruled_out_in_a_random_game(game, plies):
    for here, _ in random_game(random_start(find_variant(game), random.Random(1)), 1, plies):
        assert _missed_checks(here) == []


@pytest.mark.parametrize(
    "here",
    [
        placed("chess", "Ka1 Bb2 Pd5 pe5 kh8", "w - e6 0 1"),
        placed("chess", "Ke1 Rh1 kf8", "w K - 0 1"),
        placed("super", "Ka1 Re1 Aa5 pe5 ke10"),
        placed("super", "Ka1 Re1 C(E)d5 pe5 ke10"),
        placed("super", "C(S)e7 Ke8 ke10"),
    ],
    ids=["en passant", "castling", "a shot", "a trampling", "a King leaving its Cyclops's back"],
)
def test_no_check_by_a_piece_that_stands_by_is_ruled_out(here):
    assert any(move.after.in_check for move in here.legal_moves())
    assert _missed_checks(here) == []


def test_a_stalemate_is_no_mate():
    here = placed("chess", "Kc7 Pa5 ka8 pa7")
    assert any(not move.after.can_move() for move in here.legal_moves()) and not mates_in_one(here)
    assert not MateFinder(here.board(), lambda: None).mate_within(2)
