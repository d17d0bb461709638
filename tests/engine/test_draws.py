"""The computer's answer to an offer of a draw."""

import pytest

from engine.draws import accepts_draw
from rules import Color
from tests.support.engine import GAMES
from tests.support.rules import placed, play, position

LEVEL = 3
ROOK_ENDING = "Kg1 Rd1 Pf2 Pg3 Ph2 kg8 re8 pf7 pg6 ph7"


def answers(here, level=LEVEL, seen=()):
    """White's and Black's."""
    return tuple(accepts_draw(here, color, level, 0, seen) for color in Color)


@pytest.mark.parametrize("game", GAMES)
def test_it_plays_on_at_the_start(game):
    assert answers(position(game)) == (False, False)


@pytest.mark.parametrize("turn", "wb")
@pytest.mark.parametrize(
    ("game", "piece"),
    [
        ("chess", "R"),
        ("europan", "G"),
        ("combination", "S"),
        *(pytest.param("combination", piece, marks=pytest.mark.full) for piece in "BEN"),
    ],
)
def test_only_the_side_that_is_behind_agrees(game, piece, turn):
    assert answers(placed(game, f"Ka1 {piece}c1 Pb2 kh8 pg7", f"{turn} - - 0 1"), level=1) == (False, True)


def test_it_plays_on_when_it_is_behind_but_can_mate():
    assert answers(placed("chess", "Kg1 Rd1 kg8 pf7 pg7 ph7 qh3")) == (False, True)


def test_a_level_ending_is_played_on_until_the_game_is_long():
    assert answers(placed("chess", ROOK_ENDING, "w - - 0 20")) == (False, False)
    assert answers(placed("chess", ROOK_ENDING, "w - - 0 45")) == (True, True)


def test_it_agrees_when_neither_side_has_enough_to_win():
    assert answers(placed("chess", "Ka1 Rb2 kh8 rg7")) == (True, True)


def test_it_agrees_in_a_level_game_that_repeats_or_stands_still():
    start = position("chess")
    again = play(start, "Nf3 Nf6 Ng1 Ng8")
    assert answers(again, seen=[start]) == (True, True)
    assert answers(position("chess", start.fen.replace(" 0 1", " 40 21"))) == (True, True)
