"""Far ahead, the computer makes progress and mates. A game that repeats or stands still ends in a draw."""

import pytest

from engine import LEVELS
from engine.scores import DRAW, PAWN
from rules import Color, Ending
from tests.support.engine import is_mate, play_out, reply, think
from tests.support.rules import placed, play

QUICK = [("chess", "Qb1 ke5")]
SLOW = [
    ("chess", "Bc1 Nb1 ka8"),
    ("super", "Rb1 ke6"),
    ("combination", "Db1 kh8"),
    ("chess", "Rb1 ke5"),
    ("chess", "Bb1 Bc1 ke5"),
    ("chess", "Bf1 Nb1 ke5"),
    ("chess", "Bc1 Nb1 kh1"),
    ("scacchocast", "Bf1 Nb1 ke5"),
    ("chess", "Rb1 Pa2 ke5 pe6 pf7"),
    ("scacchocast", "Qb1 ke5"),
    ("scacchocast", "Rb1 ke5"),
    ("super", "Qb1 ke6"),
    ("europan", "Qb1 kh8"),
    ("europan", "Rb1 kh8"),
    ("europan", "Gb1 kh8"),
    ("europan", "Hb1 kh8"),
    ("armies", "Qb1 ke5"),
    ("armies", "Rb1 ke5"),
    ("armies", "Sb1 ke5"),
    ("armies", "Gb1 ke5"),
    ("armies", "Cb1 ke5"),
    ("armies", "Ob1 ke5"),
    ("combination", "Cb1 kh8"),
    ("combination", "Eb1 kh8"),
    ("combination", "Sb1 kh8"),
    ("combination", "Sb1 Sc1 kh8"),
]


@pytest.mark.parametrize(
    ("game", "pieces"), [*QUICK, *(pytest.param(*ending, marks=pytest.mark.full) for ending in SLOW)]
)
def test_even_level_1_mates_a_king_that_runs(game, pieces):
    outcome = play_out(placed(game, f"Ka1 {pieces}"), white=1, black=3).outcome
    assert (outcome.ending, outcome.result.winner) == (Ending.CHECKMATE, Color.WHITE)


@pytest.mark.full
@pytest.mark.parametrize("game", ["chess", "super", "europan", "combination"])
def test_it_promotes_a_pawn_and_mates(game):
    outcome = play_out(placed(game, "Ke1 Pa2 Pb2 Pg2 Ph2 ke8"), white=4, black=3).outcome
    assert (outcome.ending, outcome.result.winner) == (Ending.CHECKMATE, Color.WHITE)


@pytest.mark.parametrize("level", LEVELS[:4])
def test_it_does_not_promote_or_capture_into_stalemate(level):
    for pieces, stalemating in [("Kc6 Pc7 ka7", "c8=Q"), ("Kh1 Qb1 ka8 nb6", "Qxb6")]:
        here = placed("chess", pieces)
        assert play(here, stalemating).outcome().ending is Ending.STALEMATE
        assert reply(here, level).after.can_move()


def test_when_ahead_it_avoids_an_earlier_position():
    here = placed("super", "Ke1 Qd1 Rh1 Pe2 ke10 ra10 pe9", "w - - 4 9")
    first = reply(here, 4)
    second, score = think(here, 4, seen=[first.after])
    assert second != first and score > 5 * PAWN


def test_when_behind_it_repeats():
    here = placed("chess", "Kh2 Pg2 Ph3 Na1 kg8 qd8 pg7", "w - - 4 9")
    earlier = play(here, "Nb3")
    assert think(here, 4, seen=[earlier]) == (here.read("Nb3").move, DRAW)


def test_on_the_last_move_before_a_draw_it_mates_or_moves_a_pawn():
    assert is_mate(reply(placed("chess", "Kg6 Ra1 Pb2 kg8", "w - - 149 90"), 2).after)
    assert reply(placed("chess", "Ke1 Ra1 Pb2 kg8", "w - - 149 90"), 2).after.halfmove_clock == 0
