"""Which moves on a board a typed move could stand for."""

from collections.abc import Mapping
from typing import NamedTuple

from rules.board.board import Board
from rules.board.encoding import BYTE, EXTRA_SHIFT, KIND_MASK, SHOT, TARGET_SHIFT, TURN
from rules.board.movers import EVERYWHERE
from rules.board.rulebook import Castle
from rules.grid import Grid
from rules.notation.piece_notation import BoardPly, PieceNotation, unpack
from rules.notation.typed_move import TypedMove
from rules.values import Square

Notations = Mapping[str, PieceNotation]
"""The notation of each piece, by its letter."""


class Fit(NamedTuple):
    """A pseudo-legal move whose piece and squares are those typed."""

    typed: TypedMove
    ply: BoardPly
    notation: PieceNotation

    def tail_fits(self) -> bool:
        return self.notation.accepts(self.ply, self.typed.tail)

    def route_is_exact(self) -> bool:
        """Whether every square and capture was typed as algebraic notation writes it."""
        route, squares = self.notation.route(self.ply), self.ply.mover.grid.squares
        written = [(mark in ("x", "*"), squares[square]) for mark, square in route]
        return written == list(zip(map(bool, self.typed.marks), self.typed.squares, strict=True))


def find_fits(board: Board, notations: Notations, typed: TypedMove) -> list[Fit]:
    grid = board.rulebook.grid
    if off_board(grid, typed.squares):
        return []
    named = list(map(grid.number, typed.squares))
    fits = []
    for origin in candidates(board, typed, 1 << named[-1] if named else EVERYWHERE):
        notation = notations[board.movers[board.cells[origin]].kind.letter]
        for move in _moves_of_that_sort(board, typed, board.moves_from(origin), named):
            ply = unpack(board, move)
            if _route_fits(ply, notation, typed, named):
                fits.append(Fit(typed, ply, notation))
    return fits


def candidates(board: Board, typed: TypedMove, goals: int = EVERYWHERE) -> list[int]:
    """The squares of the mover's pieces that fit the typed letter and origin, and might reach `goals`."""
    squares, file, rank = board.rulebook.grid.squares, typed.file, typed.rank
    origins = pieces_near(board, typed.letter, goals)
    if file is not None or rank is not None:
        origins = [
            at for at in origins if file in (None, squares[at].file) and rank in (None, squares[at].rank)
        ]
    return sorted(origins)


def pieces_near(board: Board, letter: str | None, goals: int) -> list[int]:
    """The squares of the mover's pieces with `letter` (None for any) that might reach the mask `goals`."""
    cells, letters, movers = board.cells, board.rulebook.pieces.letters, board.movers
    return [
        at
        for at in board.men[board.turn]
        if (letter is None or letters[cells[at]] == letter) and movers[cells[at]].scopes[at] & goals
    ]


def off_board(grid: Grid, squares: tuple[Square, ...]) -> Square | None:
    """The first of the squares that the board does not have."""
    for square in squares:
        if not (square.file < grid.files and 0 <= square.rank < grid.ranks):
            return square
    return None


def ends_on(moves: list[int], square: int) -> list[int]:
    """The moves in whose algebraic form that square comes last."""
    return [
        move
        for move in moves
        if (move >> EXTRA_SHIFT if move & KIND_MASK == SHOT else move >> TARGET_SHIFT & BYTE) == square
    ]


def castle_named(board: Board, castling: str) -> Castle:
    return next(castle for castle in board.rulebook.castles_of[board.turn] if castle.san == castling)


def _moves_of_that_sort(board: Board, typed: TypedMove, moves: list[int], named: list[int]) -> list[int]:
    if typed.castling:
        return [move for move in moves if move == castle_named(board, typed.castling).move]
    return ends_on(moves, named[-1]) if named else [move for move in moves if move & KIND_MASK == TURN]


def _route_fits(ply: BoardPly, notation: PieceNotation, typed: TypedMove, named: list[int]) -> bool:
    """Whether the squares typed are among the move's, in order."""
    if "*" in typed.marks and ply.kind != SHOT:
        return False
    if len(named) <= 1:
        return True
    remaining = (square for _, square in notation.route(ply))
    return all(square in remaining for square in named)
