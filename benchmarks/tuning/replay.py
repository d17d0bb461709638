"""Saved positions back on a compiled board, and how often each term of the evaluation applies to them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.tuning.jit import helper
from benchmarks.tuning.samples import Samples
from engine.boards import GameBoard
from engine.compiled.board import set_cell
from engine.compiled.encoding import CODES
from engine.compiled.evaluation.endings import FULL_HOPE, has_only_to_mate, hope_of
from engine.compiled.evaluation.tally import STAGES, stage_of
from engine.compiled.evaluation.total import sum_terms
from engine.compiled.state import PADDED, FastBoard
from engine.compiled.terms import KindTerm
from engine.weights import placement_terms, term_names

Array = NDArray[Any]


@helper
def restore(b: FastBoard, squares: Array, cells: Array, side: int, rights: int) -> None:
    for number, square in enumerate(squares):
        if b.cells[square] != cells[number]:
            set_cell(b, square, cells[number])
    b.side, b.rights, b.clock, b.passed_key = side, rights, 0, 0


@helper
def is_ordinary(b: FastBoard, score: int) -> bool:
    """Whether `evaluation.endings` leaves that score of the position as it is."""
    mop_up = has_only_to_mate(b, 0) or has_only_to_mate(b, 1)
    return not mop_up and hope_of(b, b.side ^ (score < 0)) == FULL_HOPE


@helper
def _trace(b: FastBoard, squares: Array, placements: Array, terms: Array) -> bool:
    for term in range(len(terms)):
        b.trace[term] = 0
    b.tracing = True
    score = sum_terms(b)
    b.tracing = False
    for square in squares:
        for term in range(placements.shape[2]):
            b.trace[b.first_term[b.cells[square]] + term] += placements[b.cells[square], square, term]
    for term in range(len(terms)):
        terms[term] = b.trace[term]
    return is_ordinary(b, score)


def count_terms(board: GameBoard, samples: Samples, plies: Array) -> tuple[Array, Array, Array]:
    """Of those plies, the ordinary ones; their terms for White; and their stages, from 1 down to 0."""
    b, placements = board.board, np.zeros((CODES, PADDED, KindTerm.MOBILITY), np.int8)
    for code in board.game.patterns:
        placements[code] = placement_terms(board.game, code)
    terms = np.zeros((len(plies), len(term_names(board.game))), np.int16)
    stages, ordinary = np.zeros(len(plies), np.float32), np.zeros(len(plies), bool)
    for row, ply in enumerate(plies):
        restore(b, board.squares, samples.cells[ply], samples.sides[ply], samples.rights[ply])
        ordinary[row], stages[row] = _trace(b, board.squares, placements, terms[row]), stage_of(b) / STAGES
    return plies[ordinary], terms[ordinary], stages[ordinary]
