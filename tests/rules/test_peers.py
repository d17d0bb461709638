"""Seeded random games beside two independent implementations: python-chess and Fairy-Stockfish."""

import random
from collections import Counter
from itertools import product

import chess
import pyffish
import pytest

from rules import Color, Ending, Result, find_variant
from tests.support.rules import coordinates, position, random_game, sizes

ENDINGS = {
    chess.Termination.CHECKMATE: Ending.CHECKMATE,
    chess.Termination.STALEMATE: Ending.STALEMATE,
    chess.Termination.INSUFFICIENT_MATERIAL: Ending.INSUFFICIENT,
    chess.Termination.SEVENTYFIVE_MOVES: Ending.MOVES,
    chess.Termination.FIVEFOLD_REPETITION: Ending.REPETITION,
}
CUSTOM_PIECES = {
    "fide": [],
    "clobberers": ["d:BD", "w:WA", "a:FAD", "c:BN"],
    "nutty": ["g:fRsRbWbF", "i:FvN", "h:fhNsWbWbF", "o:KfhNfRsR"],
    "rookies": ["s:R4", "m:WD", "f:FDH", "e:RN"],
}
LETTERS = {"fide": "rnbq", "clobberers": "dwac", "nutty": "giho", "rookies": "smfe"}
PAIRS = list(product(LETTERS, repeat=2))


def ending_beside_python_chess(seed):
    board, seen = chess.Board(), Counter([position("chess").key])
    for here, move in random_game(position("chess"), seed, 600):
        assert {m.coordinates: m.san for m in here.legal_moves()} == {
            m.uci(): board.san(m) for m in board.legal_moves
        }
        board.push_uci(move.coordinates)
        after = move.after
        seen[after.key] += 1
        assert (after.fen, after.key, after.in_check) == (
            board.fen(en_passant="fen"),
            board.epd(),
            board.is_check(),
        )
        assert bool(after.claim(seen[after.key])) == (board.is_fifty_moves() or board.is_repetition(3))
        ours, theirs = after.outcome(seen[after.key]), board.outcome()
        assert (ours and (ours.result, ours.ending)) == (
            theirs and (theirs.result(), ENDINGS[theirs.termination])
        )
        if ours:
            return ours.ending
    return None


def test_orthodox_games_agree_with_python_chess():
    endings = {ending_beside_python_chess(seed) for seed in range(8, 13)}
    assert endings >= {Ending.CHECKMATE, Ending.INSUFFICIENT}


@pytest.mark.full
def test_many_orthodox_games_agree_with_python_chess():
    endings = {ending_beside_python_chess(seed) for seed in range(13, 100)}
    assert endings >= {Ending.CHECKMATE, Ending.STALEMATE, Ending.INSUFFICIENT, Ending.MOVES}


@pytest.fixture(scope="module")
def fairy_stockfish():
    sections = []
    for white, black in PAIRS:
        armies = dict.fromkeys((white, black))
        customs = [piece for army in armies for piece in CUSTOM_PIECES[army]]
        sections += [
            f"[{white}-{black}:chess]",
            *(f"customPiece{number} = {piece}" for number, piece in enumerate(customs, 1)),
            f"promotionPieceTypes = {''.join(LETTERS[army] for army in armies)}",
            f"castlingRookPieces = {''.join(LETTERS[army][0] for army in armies)}",
            f"castlingQueensideFile = {'b' if white == black == 'clobberers' else 'c'}",
        ]
    pyffish.load_variant_config("\n".join(sections) + "\n")


def compare_with_fairy_stockfish(white, black, seeds, plies):
    start = find_variant("armies").setup({"armies": f"{white}:{black}"}).position
    if (white == "clobberers") != (black == "clobberers"):
        # Fairy-Stockfish has one long-castling file for both sides.
        start = position("armies", start.fen.replace("KQkq", "Kkq" if white == "clobberers" else "KQk"))
    ours, theirs, state = LETTERS[white][0].upper(), LETTERS[black][0], start.fen.split(" ", 1)[1]
    open_board = position("armies", f"{theirs}3k2{theirs}/pP5p/8/8/8/8/Pp5P/{ours}3K2{ours} {state}")
    for seed in seeds:
        for here, _ in [*random_game(start, seed, plies), *random_game(open_board, seed, 6)]:
            expected = pyffish.legal_moves(f"{white}-{black}", here.fen.rsplit(" ", 1)[0], [])
            assert coordinates(here) == set(expected), here.fen


@pytest.mark.parametrize(("white", "black"), PAIRS)
@pytest.mark.parametrize("plies", sizes(6, 90))
def test_armies_agree_with_fairy_stockfish(fairy_stockfish, white, black, plies):
    compare_with_fairy_stockfish(white, black, [0], plies)


@pytest.mark.full
@pytest.mark.parametrize(("white", "black"), PAIRS)
def test_many_games_of_armies_agree_with_fairy_stockfish(fairy_stockfish, white, black):
    compare_with_fairy_stockfish(white, black, range(1, 7), 200)


def test_a_time_out_draws_where_python_chess_finds_too_little_to_mate():
    rng, seen = random.Random(1), Counter()
    for _ in range(2000):
        board = chess.Board(None)
        symbols = ["K", "k", *rng.choices("QRBBBNNPqrbbbnnp", k=rng.randint(0, 5))]
        for square, symbol in zip(rng.sample(range(8, 56), len(symbols)), symbols, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if not board.is_valid():
            continue
        here = position("chess", board.fen())
        for loser, other in ((Color.WHITE, chess.BLACK), (Color.BLACK, chess.WHITE)):
            draws = board.has_insufficient_material(other)
            assert (here.timeout(loser).result is Result.DRAW) == draws, board.fen()
            seen[draws, chess.popcount(board.occupied_co[other]) > 1] += 1
    assert min(seen[True, True], seen[True, False], seen[False, True]) > 200
