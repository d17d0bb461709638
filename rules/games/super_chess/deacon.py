"""The Deacon: a Pawn whose double step and long capture both leap."""

from collections.abc import Sequence

from rules.board.board import Board
from rules.board.encoding import pack
from rules.board.movers import Pawn, PieceSpec
from rules.board.pattern import Pattern
from rules.notation.pawns import PawnNotation
from rules.values import PieceKind


class Deacon(Pawn):
    def pattern(self) -> Pattern:
        return super().pattern()._replace(leaps_ahead=True)

    def moves(self, board: Board, origin: int) -> list[int]:
        moves = super().moves(board, origin)
        match self.pawn_routes[origin].pushes:
            case (leapt, _), (target, _) if board.cells[leapt] and not board.cells[target]:
                # A plain step, since a leap leaves no en passant square.
                moves.append(pack(origin, target))
        return moves


class DeaconNotation(PawnNotation):
    def way(self, squares: Sequence[int]) -> Sequence[int]:
        return squares[-1:]


DEACON = PieceSpec(
    PieceKind("D", "Deacon", "deacon", 2, aliases=("Super Pawn",)),
    "fFfA",
    "moves straight ahead and captures one or two squares diagonally forward",
    Deacon,
)
