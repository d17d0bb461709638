"""Reasons in words. The lines are written out here, so that no search decides what is tested."""

import random

import pytest

from benchmarks.matches.games import random_start
from club.training.deeds import deed
from club.training.opinion import FORCED_MATE, Opinion
from club.training.reasons import fault, purpose
from rules import VARIANTS
from tests.support.rules import placed, random_game


def opinion(position, moves, score=0, mate_in=0):
    line = []
    for text in moves.split():
        move = position.read(text).move
        line.append(move.coordinates)
        position = move.after
    return Opinion(score, tuple(line), mate_in)


@pytest.mark.parametrize(
    ("game", "pieces", "move", "words"),
    [
        ("super", "Ka1 C(N)e6 kj10 de7 qe8", "Cxe7xe8(N)", "sweeps a Deacon and the Queen"),
        ("super", "Ka1 Ac4 kj10 rc8", "Axc8", "shoots the Rook"),
        ("europan", "Ka1 Ce4 kn14 qh8", "Cf7*h8", "shoots the Queen"),
        ("combination", "Ka1 Nf5 kn14 sg7 si8", "Nxg7,Nxi8", "takes two Squires"),
        ("chess", "Kh1 Nd5 ke8 ra8", "Nc7", "forks the King and the Rook"),
        ("chess", "Ka1 Rh1 ke8 nh8", "Rxh8", "takes the Knight, with check"),
        ("chess", "Ka1 Pb7 kh6", "b8=Q", "makes a new Queen"),
        ("chess", "Ka1 Ra2 kg8 pf7 pg7 ph7", "Ra8", "is mate"),
        ("chess", "Ka1 Nd4 kh8 pe5", "Nb3", "moves the attacked Knight to safety"),
        ("chess", "Ka1 Nh1 kh8 pa7", "Ng3", "gives the Knight 6 squares instead of 2"),
        ("chess", "Ka1 Pb6 kh8", "b7", "brings a Pawn one step from promotion"),
    ],
)
def test_a_moves_deed(game, pieces, move, words):
    here = placed(game, pieces)
    assert deed(here, here.read(move).move) == words


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.id)
def test_every_move_of_a_random_game_has_words_that_name_what_it_takes(variant):
    for here, move in random_game(random_start(variant, random.Random(5)), 5, 12 if variant.stepped else 60):
        words = deed(here, move)
        taken = [variant.kinds[piece.letter].name for piece in move.removed if piece.color is not here.turn]
        assert words == "is mate" or (words and all(name in words for name in taken)), (here.fen, move.san)


@pytest.mark.parametrize(
    ("pieces", "line", "words"),
    [
        ("Kh1 Nd5 ke8 ra8 ph7", "Nc7 Kd7 Nxa8 h5", "forks the King and the Rook, and wins the Rook"),
        ("Ka1 Bb2 Ph2 kg8 rf6 pg7", "Bxf6 gxf6 h3", "takes the Rook for the Bishop"),
        ("Ka1 Rf1 Ph2 kg8 rf6 pg7", "Rxf6 gxf6 h3", "takes the Rook"),
        ("Kg1 Rd1 Qd2 kh7 rd8 ra8", "Qxd8", "takes the Rook"),
    ],
)
def test_a_purpose_claims_only_what_is_left_after_the_recaptures(pieces, line, words):
    here = placed("chess", pieces)
    assert purpose(here, opinion(here, line)) == words


@pytest.mark.parametrize(
    ("pieces", "played", "best", "reply", "words"),
    [
        ("Ka1 Qd1 kh8 pe6", "Qd5", ("Qd7 e5",), ("exd5 Kb1",), "allows exd5, which takes the Queen"),
        ("Ka1 Rb1 kh8 nb7 ph7", "Ka2", ("Rxb7 h5",), ("Nc5 Ka1",), "misses Rxb7, which takes the Knight"),
        (
            "Kg1 Ra1 Pf2 Pg2 Ph2 kg8 re8",
            "Ra7",
            ("h3",),
            ("Re1", FORCED_MATE, 1),
            "allows Re1#, which is mate",
        ),
        ("Ka1 Ra2 kg8 pf7 pg7 ph7", "Kb1", ("Ra8", FORCED_MATE, 1), ("h6",), "misses Ra8#, which is mate"),
        ("Kc6 Qb5 ka8", "Qb6", ("Qb7", FORCED_MATE, 1), ("",), "is stalemate"),
    ],
)
def test_a_fault(pieces, played, best, reply, words):
    here = placed("chess", pieces)
    move = here.read(played).move
    assert str(fault(here, move, opinion(here, *best), opinion(move.after, *reply))) == words
