"""The Archer of Super Chess: a Knight that can also shoot without moving."""

from rules.board.board import Board
from rules.board.encoding import SHOT, pack
from rules.board.movers import UNBLOCKABLE, Lines, Mover, PieceSpec
from rules.board.pattern import Pattern
from rules.grid import Grid
from rules.lazy import LazyTable
from rules.notation.piece_notation import BoardPly, PieceNotation, Route, piece_on
from rules.notation.typed_move import TypedMove
from rules.values import Piece, PieceKind

SHOT_OFFSETS = ((0, 4), (4, 0), (0, -4), (-4, 0))


class Archer(Mover):
    tricky = True

    def __init__(self, spec: PieceSpec, piece: Piece, code: int, grid: Grid) -> None:
        super().__init__(spec, piece, code, grid)
        self.in_range = LazyTable(self._find_range)

    def pattern(self) -> Pattern:
        return super().pattern()._replace(shots=SHOT_OFFSETS)

    def moves(self, board: Board, origin: int) -> list[int]:
        return super().moves(board, origin) + self._shots(board, origin)

    def find_lines(self, origin: int) -> Lines:
        return super().find_lines(origin) | dict.fromkeys(self.in_range[origin], UNBLOCKABLE)

    def _shots(self, board: Board, origin: int) -> list[int]:
        return [
            pack(origin, origin, SHOT, at) for at in self.in_range[origin] if board.cells[at] & self.enemy
        ]

    def _find_range(self, origin: int) -> tuple[int, ...]:
        return tuple(square for offset in SHOT_OFFSETS for square in self.grid.walk(origin, [offset]))


class ArcherNotation(PieceNotation):
    shoots = True

    def route(self, ply: BoardPly) -> Route:
        return (("x", ply.victims[0]),) if ply.kind == SHOT else super().route(ply)

    def coordinates(self, ply: BoardPly) -> str:
        if ply.kind == SHOT:
            return f"{ply.name(ply.origin)}*{ply.name(ply.victims[0])}"
        return super().coordinates(ply)

    def words(self, ply: BoardPly) -> str:
        return f"Archer {ply.name(ply.origin)} {self.detail(ply)}" if ply.kind == SHOT else super().words(ply)

    def obstacle(self, board: Board, origin: int, typed: TypedMove) -> str | None:
        archer, end = board.movers[board.cells[origin]], typed.squares[-1]
        assert isinstance(archer, Archer)
        subject, target = f"the {piece_on(board, origin)}", archer.grid.number(end)
        if target in archer.in_range[origin] and not board.cells[target]:
            return f"{subject} can only shoot at {end.name}, and there is no enemy piece there"
        if "*" in typed.marks and target not in archer.in_range[origin]:
            return f"{subject} cannot shoot {end.name}: a shot goes exactly four squares along a rank or file"
        return super().obstacle(board, origin, typed)


ARCHER = PieceSpec(
    PieceKind("A", "Archer", "archer", 4),
    "N",
    "moves as a Knight, or shoots exactly four squares along a rank or file",
    Archer,
)
