"""Mates and hanging pieces, in every game."""

import pytest

from engine import LEVELS
from engine.player import open_tree
from engine.scores import MATE
from rules import Color, Piece
from tests.support.engine import is_mate, mates_in_one, reply, think
from tests.support.rules import placed, play, position

WHITE_TO_MOVE = "w - - 0 1"
NUTTY = f"{WHITE_TO_MOVE} nutty:clobberers"

MATES_IN_ONE = {
    "chess": placed("chess", "Kg1 Rd1 kg8 pf7 pg7 ph7 qh3"),
    "chess, by castling": placed("chess", "Ke1 Rh1 Qe6 Ph6 Bh7 kf8", "w K - 0 1"),
    "chess, by a new Knight": placed("chess", "Ka1 Pf7 kh7 rh8 rg7 bg8 pg6 ph6"),
    "super, by Cyclops": placed("super", "Kc10 C(N)d5 Pa8 ka10 pa9 pj7"),
    "super, by shot": placed("super", "Kc10 Ac5 Pa8 ka10 pa9 pj7"),
    "scacchocast, by conker": placed("scacchocast", "Kc8 Ne7 Pa6 ka8 pa7 ph5", f"{WHITE_TO_MOVE} N"),
    "europan, by shot": placed("europan", "Kc14 Cd6 Pa12 ka14 pa13 pn7"),
    "armies": placed("armies", "Kg1 Gd1 kg8 pf7 pg7 ph7 wa3", NUTTY),
    "combination": placed("combination", "Ka1 Sb12 Sd1 Se2 kn14"),
}
MATES_IN_TWO = {
    "chess, by a quiet sacrifice": placed("chess", "Kc8 Ra1 Pb6 ka8 bb8 pa7 pb7"),
    "chess, giving up the Queen": placed("chess", "Kh1 Qe6 Nh6 kh8 ra8 pg7 ph7 qa3"),
    "super, by Cyclops": placed("super", "Kc10 C(N)d3 Pa8 ka10 pa9 pj7"),
    "super, threatening a shot": placed("super", "Kc10 Ad3 Pa8 ka10 pa9 pj7"),
    "super, by an Archer's capture": placed("super", "Ke10 Ae9 Rf9 Bb7 ka10 pa8 pc8"),
    "scacchocast, by conker": placed("scacchocast", "Kc8 Nf5 Pa6 ka8 pa7 ph5", f"{WHITE_TO_MOVE} N"),
    "scacchocast, keeping the right conker": placed(
        "scacchocast", "Ka6 Nf4 Rc4 Bd4 ka8 pb6 pc6", "w - - 0 1 RNB"
    ),
    "europan, by shot": placed("europan", "Kc14 Cg7 Pa12 ka14 pa13 pn7"),
    "europan, by Griffin": placed("europan", "Ke9 Jc9 Zd9 Gb14 ka14 pa12"),
    "armies": placed("armies", "Kf4 Gf5 Ib8 kc8 pc7 wa7", NUTTY),
}
HANGING = {
    "chess": (play(position("chess"), "e4 e5 Nf3 Qg5"), "Q"),
    "super, to a Cyclops": (placed("super", "Ka1 C(N)d3 Pd4 Pb2 kj10 rd6 pi9"), "R"),
    "super, to a shot": (placed("super", "Ka1 Ad3 Pb2 kj10 rd7 pd5 pe8"), "R"),
    "super, to a Deacon": (placed("super", "Ki1 Dd3 Pe4 kj10 nf5 pi9"), "N"),
    "scacchocast": (play(position("scacchocast"), "e4 Nf6 d3 Nd5"), "N"),
    "europan, to a shot": (placed("europan", "Ka1 Cd3 Pb2 kn14 jf8 pm13"), "J"),
    "europan, to a Griffin": (placed("europan", "Ka1 Gd4 Pb2 kn14 ze11 pm13"), "Z"),
    "armies": (placed("armies", "Ka1 Id3 Pb2 kh8 we5 pg7", NUTTY), "W"),
    "combination": (placed("combination", "Ka1 Nh4 Pa2 kn14 ej8 pn13"), "E"),
}
ATTACKED = {
    "chess": (play(position("chess"), "e4 e6 Qh5 Nf6"), "Q"),
    "super, by a Cyclops": (placed("super", "Ka1 Qd4 Pd5 Pb2 kj10 c(S)d7 pi9 pj9 bi10"), "Q"),
    "super, by a shot": (placed("super", "Ka1 Qd4 Pd5 Pb2 kj10 ad8 pi9 pj9 bi10"), "Q"),
    "scacchocast": (play(position("scacchocast"), "e4 e6 Qh5 Nf6"), "Q"),
    "europan, by a shot": (placed("europan", "Ka1 Qd4 Pb2 kn14 cf9 pm13 pn13 bm14"), "Q"),
    "armies": (placed("armies", "Ka1 Od3 Pb2 kh7 wf5 pg7 ph6", NUTTY), "O"),
    "combination": (placed("combination", "Ka1 Dd4 Pb2 kn14 nf8 pm13 pn13 am14"), "D"),
}
THREE_MOVE_MATES = [("Cg4(NW)", "Ce6(N)"), ("Cf3(NW)", "Ce4(N)"), ("Af3", "Ag5")]


@pytest.mark.parametrize("name", MATES_IN_ONE)
def test_every_level_mates_in_one(name):
    for level in LEVELS:
        move, score = think(MATES_IN_ONE[name], level, seed=level)
        assert (is_mate(move.after), score) == (True, MATE - 1)


@pytest.mark.parametrize("name", MATES_IN_TWO)
def test_from_level_3_it_mates_in_two(name):
    assert not mates_in_one(MATES_IN_TWO[name])
    for level in LEVELS[2:]:
        move, score = think(MATES_IN_TWO[name], level, seed=level)
        defences = move.after.legal_moves()
        assert defences and score == MATE - 3
        assert all(is_mate(reply(defence.after, level).after) for defence in defences)


@pytest.mark.parametrize("name", HANGING)
@pytest.mark.parametrize("top_level", [2, pytest.param(4, marks=pytest.mark.full)])
def test_it_takes_a_hanging_piece(name, top_level):
    here, letter = HANGING[name]
    for level in LEVELS[:top_level]:
        assert Piece(letter, Color.BLACK) in reply(here, level, seed=level).removed


@pytest.mark.parametrize("name", ATTACKED)
def test_level_4_saves_a_piece_that_is_attacked(name):
    here, letter = ATTACKED[name]
    piece = Piece(letter, Color.WHITE)
    assert piece in reply(play(here, "--"), 4).removed
    assert piece not in reply(reply(here, 4).after, 4).removed


def test_it_leaves_a_pawn_that_would_cost_its_queen():
    here = placed("chess", "Kg1 Qd1 Pg2 kg8 ra8 pd5 pe6 pf7 pg7")
    assert not any(reply(here, level).removed for level in LEVELS[:5])


def _parries(moves, level, seeds):
    threatened = play(position("super"), " -- ".join(moves))
    assert mates_in_one(play(threatened, "--"))
    return [not mates_in_one(reply(threatened, level, seed).after) for seed in range(seeds)]


@pytest.mark.parametrize("moves", THREE_MOVE_MATES, ids=" ".join)
@pytest.mark.parametrize("level", [3, *(pytest.param(n, marks=pytest.mark.full) for n in LEVELS[3:])])
def test_from_level_3_it_parries_the_three_move_mates(moves, level):
    assert all(_parries(moves, level, seeds=3))


def test_level_1_can_fall_for_a_three_move_mate():
    assert not all(_parries(THREE_MOVE_MATES[-1], 1, seeds=8))


def test_from_level_5_it_parries_a_mate_in_two_by_a_quiet_sacrifice():
    here = placed("chess", "Kc8 Ra1 Pb6 Ph3 ka8 bb8 pa7 pb7 ph5", "b - - 0 1")
    assert think(play(here, "h4"), 3)[1] == MATE - 3
    assert think(reply(here, 5).after, 3)[1] < MATE - 3


def test_a_stalemate_is_no_mate():
    here = placed("chess", "Kc7 Pa5 ka8 pa7")
    assert any(not move.after.can_move() for move in here.legal_moves()) and not mates_in_one(here)
    assert open_tree(here).mate_within(2) is None
