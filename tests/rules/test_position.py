"""Endings, the halfmove clock and repetition."""

import pytest

from rules import Color, Ending, Outcome, Result
from tests.support.rules import placed, play, position


def drawn(ending):
    return Outcome(Result.DRAW, ending)


@pytest.mark.parametrize(
    ("game", "pieces", "dead"),
    [
        ("chess", "", True),
        ("chess", "Nc3", True),
        ("chess", "Bc1 Be3 bf4", True),
        ("chess", "Bc1 bf5", False),
        ("chess", "Nc3 nf5", False),
        ("chess", "Nc3 Bc1", False),
        ("chess", "Pc2", False),
        ("super", "Ac3", True),
        ("super", "Ac3 Nd3", False),
        ("super", "C(N)c3", False),
        ("super", "Dc2", False),
        ("scacchocast", "bf5", True),
        ("europan", "Bc1 bf4", True),
        ("europan", "Cc1", False),
        ("europan", "Zc1", False),
        ("armies", "Nc3", True),
        ("armies", "Ac4", False),
        ("armies", "Wc4", False),
    ],
)
def test_ruling_dead_positions(game, pieces, dead):
    assert placed(game, f"Ka1 kh7 {pieces}").outcome() == (drawn(Ending.INSUFFICIENT) if dead else None)


@pytest.mark.parametrize("game", ["chess", "super", "scacchocast", "europan", "armies"])
def test_ruling_running_out_of_time_against_a_bare_king_draws(game):
    here = placed(game, "Ka1 Pb2 kh7")
    assert here.timeout(Color.WHITE) == drawn(Ending.TIME)
    assert here.timeout(Color.BLACK) == Outcome(Result.WHITE_WINS, Ending.TIME)


@pytest.mark.parametrize(
    ("pieces", "draws"),
    [
        ("Qb1 Qc1 nh5", True),
        ("Rb1 nh5", False),
        ("Qc1 nh5 ng5", False),
        ("Qd1 Rb1 Bc1 bh6 bg5", True),
        ("Rb1 Bd1 bh6", False),
        ("Rb1 bh6 bh5", False),
        ("Pa2 bh6", False),
        ("Nb1 bh6", False),
    ],
)
def test_ruling_only_chess_draws_a_time_out_against_pieces_that_cannot_mate(pieces, draws):
    lost = Outcome(Result.BLACK_WINS, Ending.TIME)
    fen = placed("chess", f"Ka1 kg8 {pieces}").fen
    assert position("chess", fen).timeout(Color.WHITE) == (drawn(Ending.TIME) if draws else lost)
    assert [position(game, fen).timeout(Color.WHITE) for game in ("scacchocast", "armies")] == [lost, lost]


def test_stalemate():
    assert placed("chess", "Kh1 Qb6 ka8", "b").outcome() == drawn(Ending.STALEMATE)


@pytest.mark.parametrize(
    ("clock", "claim", "over"), [(99, False, False), (100, True, False), (150, True, True)]
)
def test_fifty_moves_are_claimed_and_seventy_five_end_the_game(clock, claim, over):
    here = placed("chess", "Ka1 Rb2 kh7", f"w - - {clock} 90")
    assert here.claim() == (drawn(Ending.MOVES) if claim else None)
    assert here.outcome() == (drawn(Ending.MOVES) if over else None)


def test_checkmate_outranks_the_move_count():
    mate = play(placed("chess", "Kg6 Ra1 kg8", "w - - 149 90"), "Ra8")
    assert (mate.outcome(), mate.claim()) == (Outcome(Result.WHITE_WINS, Ending.CHECKMATE), None)


def test_three_repetitions_are_claimed_and_five_end_the_game():
    here, repetition = position("chess"), drawn(Ending.REPETITION)
    assert play(here, "Nf3 Nf6 Ng1 Ng8").key == here.key
    assert (here.claim(2), here.claim(3), here.outcome(4), here.outcome(5)) == (
        None,
        repetition,
        None,
        repetition,
    )


@pytest.mark.parametrize(
    ("game", "moves"),
    [
        ("chess", "Nf3 Nf6 Rg1 Ng8 Rh1 Nf6 Ng1 Ng8"),
        ("super", "C(N) Nc8 C(E) Nb10"),
        ("scacchocast", "Nb3ø Nf6 Nd4 Ng8 Nb5 Nf6 Nc3 Ng8 Nb1 --"),
    ],
)
def test_rights_facings_and_conkers_tell_positions_apart(game, moves):
    start = position(game)
    end = play(start, moves)
    assert end.turn is start.turn
    assert {square: piece[:2] for square, piece in end.diagram.pieces.items()} == {
        square: piece[:2] for square, piece in start.diagram.pieces.items()
    }
    assert end.key != start.key


@pytest.mark.parametrize(("others", "counts"), [("", False), ("pd4", True), ("pd4 Rd1", False)])
def test_an_en_passant_square_counts_for_repetition_only_if_the_capture_is_legal(others, counts):
    pieces = f"Ka1 Pe4 kd8 {others}"
    assert (placed("chess", pieces, "b - e3").key != placed("chess", pieces, "b - -").key) == counts


@pytest.mark.parametrize(
    ("game", "pieces", "move", "clock"),
    [
        ("super", "Dc3", "Dc4", 0),
        ("super", "C(N)c3", "C(S)", 8),
        ("super", "C(N)c3", "Cc5", 8),
        ("super", "C(N)c4 Pc3", "Cxc3-c2", 0),
        ("super", "Ac3 pc7", "Axc7", 0),
        ("scacchocast", "Nc3", "Nc5ø", 8),
        ("europan", "Cd1 pf7", "Ce4*f7", 0),
    ],
)
def test_halfmove_clock(game, pieces, move, clock):
    assert play(placed(game, f"Ka1 kh8 {pieces}", "w - - 7 20"), move).halfmove_clock == clock
