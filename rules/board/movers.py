"""How pieces move. Each piece code has a `Mover`, whose tables by square are filled on demand."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from rules.betza import compile_betza, rays
from rules.board.encoding import BECOMES_SHIFT, BOTH, EN_PASSANT, LONG_STEP, ROYAL, STEP, pack, target_of
from rules.board.pattern import Pattern
from rules.grid import Grid
from rules.lazy import LazyTable
from rules.values import Color, Piece, PieceKind

if TYPE_CHECKING:
    from rules.board.board import Board

Path = tuple[int, ...]
"""The squares between an attacker and its target, which must be empty."""
Lines = dict[int, tuple[Path, ...]]
"""The squares that a piece attacks on an empty board, each with the paths to it."""
Stops = tuple[tuple[int, int], ...]
"""Pairs of a target square and the packed move to it."""

UNBLOCKABLE: tuple[Path, ...] = ((),)
EVERYWHERE = -1


class Routes(NamedTuple):
    leaps: Stops
    slides: tuple[Stops, ...]
    overlap: bool
    """Whether some square is reached in two ways, so that duplicate moves must be removed."""


class Mover:
    """A piece that moves and captures as its Betza string says."""

    pawn = False
    tricky = False
    """Whether it has moves of a `TRICKY` kind, en passant aside."""

    def __init__(self, spec: PieceSpec, piece: Piece, code: int, grid: Grid) -> None:
        self.spec = spec
        self.kind = spec.kind
        self.piece = piece
        self.code = code
        self.side = code & BOTH
        self.enemy = self.side ^ BOTH
        self.forward = 1 if piece.color is Color.WHITE else -1
        self.grid = grid
        self.routes = LazyTable(self._find_routes)
        self.lines = LazyTable(self.find_lines)
        self.sights = LazyTable[int, int](lambda origin: sum(1 << target for target in self.lines[origin]))
        """By square: the squares that it attacks on an empty board, as a bit mask."""
        self.scopes = LazyTable(self.find_scope)

    def pattern(self) -> Pattern:
        return Pattern(self.piece, self.kind.value, compile_betza(self.spec.betza, self.forward))

    def moves(self, board: Board, origin: int) -> list[int]:
        cells, side = board.cells, self.side
        leaps, slides, overlap = self.routes[origin]
        moves = []
        for target, move in leaps:
            if not cells[target] & side:
                moves.append(move)
        for slide in slides:
            for target, move in slide:
                if cells[target]:
                    if not cells[target] & side:
                        moves.append(move)
                    break
                moves.append(move)
        return list(dict.fromkeys(moves)) if overlap else moves

    def paths(self, cells: list[int], origin: int, target: int) -> tuple[Path, ...]:
        """The paths to `target`, which must be in `lines[origin]`."""
        return self.lines[origin][target]

    def open_path(self, cells: list[int], origin: int, target: int) -> Path | None:
        """An unblocked path to `target`, which must be in `lines[origin]`."""
        for path in self.paths(cells, origin, target):
            for square in path:
                if cells[square]:
                    break
            else:
                return path
        return None

    def find_lines(self, origin: int) -> Lines:
        lines: Lines = {}
        for ray in self.rays(self.spec.betza, origin):
            for distance, target in enumerate(ray):
                known = lines.get(target, ())
                if ray[:distance] not in known:
                    lines[target] = (*known, ray[:distance])
        return lines

    def find_scope(self, origin: int) -> int:
        """A bit mask that holds at least `origin` and every square that a move from there can name."""
        only_betza_moves = type(self) is Mover and not self.code & ROYAL
        return 1 << origin | self.sights[origin] if only_betza_moves else EVERYWHERE

    def rays(self, betza: str, origin: int) -> tuple[tuple[int, ...], ...]:
        return rays(betza, self.grid, origin, self.forward)

    def _find_routes(self, origin: int) -> Routes:
        all_rays = self.rays(self.spec.betza, origin)
        stops = [tuple((target, pack(origin, target)) for target in ray) for ray in all_rays]
        targets = [target for ray in all_rays for target in ray]
        return Routes(
            leaps=tuple(ray[0] for ray in stops if len(ray) == 1),
            slides=tuple(ray for ray in stops if len(ray) > 1),
            overlap=len(set(targets)) < len(targets),
        )


class PawnRoutes(NamedTuple):
    pushes: Stops
    captures: Stops
    may_promote: bool


class Pawn(Mover):
    """Walks straight ahead, captures as its Betza string says, and promotes."""

    pawn = True
    longest_step = 2

    def __init__(self, spec: PieceSpec, piece: Piece, code: int, grid: Grid) -> None:
        super().__init__(spec, piece, code, grid)
        self.home_rank, self.last_rank = (1, grid.ranks - 1) if self.forward > 0 else (grid.ranks - 2, 0)
        self.pawn_routes = LazyTable(self._find_pawn_routes)

    def pattern(self) -> Pattern:
        return super().pattern()._replace(longest_step=self.longest_step)

    def moves(self, board: Board, origin: int) -> list[int]:
        cells = board.cells
        pushes, captures, may_promote = self.pawn_routes[origin]
        moves = []
        for target, move in pushes:
            if cells[target]:
                break
            moves.append(move)
        for target, move in captures:
            if cells[target] & self.enemy:
                moves.append(move)
            elif target in board.passed:
                moves.append(pack(origin, target, EN_PASSANT, board.passed[target]))
        return self._with_promotions(board, moves) if may_promote else moves

    def find_scope(self, origin: int) -> int:
        pushes = sum(1 << target for target, _ in self.pawn_routes[origin].pushes)
        return 1 << origin | self.sights[origin] | pushes

    def _promotes(self, move: int) -> bool:
        return target_of(move) // self.grid.files == self.last_rank

    def _with_promotions(self, board: Board, moves: list[int]) -> list[int]:
        codes = board.rulebook.promotions[self.side]
        return [
            move | code << BECOMES_SHIFT
            for move in moves
            for code in (codes if self._promotes(move) else (0,))
        ]

    def _find_pawn_routes(self, origin: int) -> PawnRoutes:
        length = self.longest_step if self.grid.squares[origin].rank == self.home_rank else 1
        ahead = self.grid.walk(origin, [(0, self.forward * step) for step in range(1, length + 1)])
        pushes = tuple((to, pack(origin, to, STEP if to == ahead[0] else LONG_STEP)) for to in ahead)
        captures = self.routes[origin].leaps
        return PawnRoutes(pushes, captures, any(self._promotes(move) for _, move in pushes + captures))


@dataclass(frozen=True, slots=True)
class PieceSpec:
    """A kind of piece and how it moves."""

    kind: PieceKind
    betza: str
    movement: str
    """How it moves, in words for players: a clause that follows "it"."""
    mover: type[Mover] = Mover
