"""Refusing a text that means no legal move: with the likeliest reason, and the nearest legal moves."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rules.board.board import Board
from rules.errors import Illegal, RulesError, Unreadable, excerpt
from rules.notation.first_letter import any_move_to, is_pawn_capture, no_piece_called, unknown_letter
from rules.notation.matching import candidates, find_fits, off_board
from rules.notation.piece_notation import BoardPly, unpack
from rules.notation.reasons import distance, explain
from rules.notation.typed_move import TypedMove
from rules.text import listing, sentence
from rules.values import PieceKind

if TYPE_CHECKING:
    from rules.one_move.position import BoardPosition

MOST_SUGGESTIONS = 5

_NAME_AND_SQUARE = re.compile(r"([a-z]{4,}) +(?:to +)?[a-n][0-9]{1,2}", re.IGNORECASE)


class MoveExplainer:
    def __init__(self, position: BoardPosition, board: Board) -> None:
        self.position = position
        self.variant = position.variant
        self.notations = position.variant.notations
        self.board = board

    def refusal(self, text: str, plain: str, readings: Sequence[TypedMove]) -> RulesError:
        """`plain` is the cleaned-up `text`, from which `readings` were parsed."""
        if not self.position.can_move():
            ending = "checkmate" if self.position.in_check else "stalemate"
            return Illegal(f"There is no legal move: it is {ending}.")
        typed = min(readings, key=self._unlikeliness, default=None)
        letter = unknown_letter(plain, self.variant)
        if letter and not any(each.lettered for each in readings):
            return self._unknown_letter(letter, text, plain, typed)
        if typed is None:
            return Unreadable(self._no_move(text.strip()), self._nearest(any_move_to(plain)))
        reason = sentence(explain(self.board, self.notations, typed))
        own = self._own_kinds()
        # A player who names a piece that they lack may not know the letters of their unorthodox ones.
        if typed.letter not in (None, "P", *own) and not all(kind.familiar for kind in own.values()):
            reason += f" {self._own_letters()}"
        return Illegal(reason, self._nearest(typed))

    def _unknown_letter(self, letter: str, text: str, plain: str, typed: TypedMove | None) -> RulesError:
        """Refuse a letter that is no piece's, and suggest the legal moves to the square, if there are any."""
        reason, target = self._no_piece_called(letter), any_move_to(plain)
        if typed and is_pawn_capture(typed):
            reason += f" If you mean a Pawn's capture, {explain(self.board, self.notations, typed)}."
        arriving = [fit.ply.move for fit in find_fits(self.board, self.notations, target)]
        # "Cc3" is plainly meant as a move, but "ok e4" may be conversation.
        kind = Unreadable if " " in text.strip() else Illegal
        return kind(reason, self._nearest(target, list(filter(self.board.is_safe, arriving))))

    def _no_move(self, text: str) -> str:
        if named := _NAME_AND_SQUARE.fullmatch(text):
            return self._no_piece_called(excerpt(named[1]))
        said = f"“{excerpt(text)}” is not a move." if text else "Name a move."
        return f"{said} {self.variant.how_to_move}"

    def _no_piece_called(self, name: str) -> str:
        return f"{no_piece_called(name, self.variant)} {self._own_letters()}"

    def _own_letters(self) -> str:
        return f"Yours are {listing(f'{letter} {kind.name}' for letter, kind in self._own_kinds().items())}."

    def _own_kinds(self) -> dict[str, PieceKind]:
        board = self.board
        letters = {board.movers[board.cells[square]].kind.letter for square in board.men[board.turn]}
        return {letter: kind for letter, kind in self.variant.kinds.items() if letter in letters}

    def _unlikeliness(self, typed: TypedMove) -> tuple[bool, ...]:
        """A sort key that puts first the reading that was most likely meant."""
        return (
            self._is_far_pawn(typed),
            len(typed.squares) > 1 and not self.notations[typed.letter or "P"].long_routes,
            off_board(self.board.rulebook.grid, typed.squares) is not None,
            not find_fits(self.board, self.notations, typed),
            not typed.exact_case,
            not candidates(self.board, typed),
        )

    @staticmethod
    def _is_far_pawn(typed: TypedMove) -> bool:
        """Whether the reading takes a Pawn across several files, as when `Zf3` is read as a z-Pawn's move."""
        if typed.letter != "P" or typed.file is None or not typed.squares:
            return False
        return abs(typed.file - typed.squares[-1].file) > 1

    def _nearest(self, typed: TypedMove, among: Sequence[int] = ()) -> list[str]:
        """The legal moves (of `among`, if given) most like the typed one, one for each origin and target."""
        board, squares = self.board, self.board.rulebook.grid.squares
        meant = candidates(board, typed)
        if not typed.lettered and typed.file is None:
            meant = board.pawns()

        def remoteness(ply: BoardPly) -> tuple[bool, int, bool, bool, int]:
            notation = self.notations[ply.mover.kind.letter]
            end = squares[notation.route(ply)[-1][1]]
            gap = distance(end, typed.squares[-1]) if typed.squares else 0
            plain = notation.accepts(ply, "")
            return ply.origin not in meant, gap, not notation.accepts(ply, typed.tail), not plain, ply.origin

        nearest: dict[tuple[int, int], int] = {}
        for ply in sorted((unpack(board, move) for move in among or board.legal_moves()), key=remoteness):
            nearest.setdefault((ply.origin, ply.target), ply.move)
        return [self.position.wrap(move).san for move in list(nearest.values())[:MOST_SUGGESTIONS]]
