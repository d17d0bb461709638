"""A position and a move as immutable values. Each position keeps a board that is only ever read or copied."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from rules.board.board import Board
from rules.board.encoding import BLACK, COLORS, EN_PASSANT, FIRST_TOKEN, KIND_MASK, SHOT, origin_of, target_of
from rules.diagram import Diagram
from rules.errors import Illegal, excerpt
from rules.lazy import lazy
from rules.notation.algebraic import write_algebraic
from rules.notation.piece_notation import BoardPly, unpack
from rules.one_move.parse import MoveReader
from rules.position import Move, Position, Reading, Recorded
from rules.values import Action, Square

if TYPE_CHECKING:
    from rules.one_move.variant import BoardVariant

_ORIGIN_AND_TARGET = re.compile(r"([a-z][0-9]+)([a-z][0-9]+)?")


class BoardPosition(Position):
    variant: BoardVariant

    def __init__(self, variant: BoardVariant, board: Board, move_number: int, extra: str) -> None:
        self.variant = variant
        self.turn = COLORS[board.turn]
        self.move_number = move_number
        self.halfmove_clock = board.clock
        self._board = board
        self._extra = variant.write_extra(board, extra)

    def board(self) -> Board:
        """A mutable copy of the board, to search on."""
        return self._board.copy()

    def wrap(self, move: int) -> BoardMove:
        """The public form of one of the board's legal moves."""
        return self.wrap_ply(unpack(self._board, move))

    def wrap_ply(self, ply: BoardPly) -> BoardMove:
        return BoardMove(self, ply)

    def play(self, move: int) -> BoardPosition:
        board = self._board.copy()
        board.make(move)
        return BoardPosition(self.variant, board, self.move_number + (self._board.turn == BLACK), self._extra)

    @lazy
    def fen(self) -> str:
        counters = f"{self.halfmove_clock} {self.move_number}"
        return f"{self._four_fields(self._board.passed)} {counters} {self._extra}".rstrip()

    @lazy
    def key(self) -> str:
        return f"{self._four_fields(self._en_passant_targets())} {self._extra}".rstrip()

    @lazy
    def diagram(self) -> Diagram:
        board, squares = self._board, self.variant.grid.squares
        pieces = {squares[at]: board.movers[code].piece for at, code in enumerate(board.cells) if code}
        passed = tuple(sorted(squares[at] for at in board.passed))
        counters = self.halfmove_clock, self.move_number
        return Diagram(self.variant, pieces, self.turn, self._castling(), passed, *counters, self._extra)

    @lazy
    def in_check(self) -> bool:
        return self._board.in_check()

    def legal_moves(self) -> Sequence[BoardMove]:
        moves = sorted(self._board.legal_moves(), key=lambda move: (origin_of(move), target_of(move)))
        return tuple(map(self.wrap, moves))

    def can_move(self) -> bool:
        return self._board.can_move()

    def is_dead(self) -> bool:
        return self._board.is_dead()

    def read(self, text: str) -> Reading:
        return MoveReader(self, self._board, text).for_player()

    def read_recorded(self, text: str) -> Recorded:
        return MoveReader(self, self._board, text).for_record()

    def move(self, coordinates: str) -> BoardMove:
        board, numbers = self._board, self.variant.grid.numbers
        match = _ORIGIN_AND_TARGET.match(coordinates)
        if match and match[1] in numbers and board.cells[numbers[match[1]]] & board.turn:
            target = numbers.get(match[2] or match[1])
            for packed in board.moves_from(numbers[match[1]]):
                if target_of(packed) == target:
                    move = self.wrap(packed)
                    if move.coordinates == coordinates and board.is_safe(packed):
                        return move
        meant = self.read(coordinates).move
        raise Illegal(f"“{excerpt(coordinates)}” is not a move in exact coordinates.", [meant.coordinates])

    def perft(self, depth: int) -> int:
        return self.board().perft(depth)

    def _four_fields(self, passed: Collection[int]) -> str:
        """The start of the FEN, with these en passant squares."""
        board, grid = self._board, self.variant.grid
        names = "-"
        if passed:
            names = ",".join([grid.names[at] for at in sorted(passed, key=grid.squares.__getitem__)])
        placement = board.rulebook.pieces.placement(board.cells)
        return f"{placement} {self.turn[0]} {self._castling() or '-'} {names}"

    def _castling(self) -> str:
        return self._board.rulebook.castling_fields[self._board.rights % FIRST_TOKEN]

    def _en_passant_targets(self) -> set[int]:
        if not self._board.passed:
            return set()
        board = self._board
        moves = [move for pawn in board.pawns() for move in board.moves_from(pawn)]
        return {target_of(move) for move in moves if move & KIND_MASK == EN_PASSANT and board.is_safe(move)}


class BoardMove(Move):
    def __init__(self, before: BoardPosition, ply: BoardPly) -> None:
        self._before = before
        self._ply = ply
        self._notation = before.variant.notations[ply.mover.kind.letter]

    @lazy
    def origin(self) -> Square:
        return self._ply.mover.grid.squares[self._ply.origin]

    @lazy
    def target(self) -> Square:
        ply = self._ply
        standing_shot = ply.kind == SHOT and ply.origin == ply.target
        return ply.mover.grid.squares[ply.victims[0] if standing_shot else ply.target]

    @lazy
    def after(self) -> Position:
        return self._before.play(self._ply.move)

    @lazy
    def coordinates(self) -> str:
        return self._notation.coordinates(self._ply)

    @lazy
    def san(self) -> str:
        return write_algebraic(self._ply, self._notation) + self.after.check_sign()

    @lazy
    def words(self) -> str:
        return self._notation.words(self._ply)

    @lazy
    def detail(self) -> str:
        return self._notation.detail(self._ply)

    @lazy
    def actions(self) -> tuple[Action, ...]:
        return self._notation.actions(self._ply)
