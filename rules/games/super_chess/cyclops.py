"""The Cyclops: it faces one way. Advancing removes the enemies in its path, and retreating every piece."""

import re

from rules.board.board import Board
from rules.board.encoding import ADVANCE, BECOMES_SHIFT, RETREAT, ROYAL, TURN, pack
from rules.board.movers import UNBLOCKABLE, Lines, Mover, Path, PieceSpec
from rules.board.pattern import Pattern
from rules.grid import COMPASS, Grid
from rules.lazy import LazyTable
from rules.notation.piece_notation import BoardPly, PieceNotation, Route, piece_on
from rules.notation.typed_move import TypedMove
from rules.text import listing
from rules.values import ARROWS, FACINGS, Piece, PieceKind

RANGE = 3

_COMPASS_WORD = re.compile(r"(north|south)-?(east|west)?|(east|west)", re.IGNORECASE | re.ASCII)
_ARROWS = str.maketrans({arrow: facing for facing, arrow in ARROWS.items()})


def abbreviate_compass(text: str) -> str:
    """The text with "north-east" or "↗" as "NE", and so on."""
    text = text.translate(_ARROWS)
    return _COMPASS_WORD.sub(lambda word: "".join(part[0] for part in word.groups() if part).upper(), text)


class Cyclops(Mover):
    tricky = True

    def __init__(self, spec: PieceSpec, piece: Piece, code: int, grid: Grid) -> None:
        super().__init__(spec, piece, code, grid)
        assert piece.facing
        east, north = COMPASS[piece.facing]
        steps = range(1, RANGE + 1)
        self._sweep = tuple((east * n, north * n) for n in steps)
        self.ahead = LazyTable[int, Path](lambda at: grid.walk(at, self._sweep))
        self.behind = LazyTable[int, Path](lambda at: grid.walk(at, [(-east * n, -north * n) for n in steps]))
        first = code - FACINGS.index(piece.facing)
        self._facings = [facing << BECOMES_SHIFT for facing in range(first, first + len(FACINGS))]
        self._turns = [facing for facing in self._facings if facing != code << BECOMES_SHIFT]

    def pattern(self) -> Pattern:
        return super().pattern()._replace(sweep=self._sweep)

    def moves(self, board: Board, origin: int) -> list[int]:
        turn = pack(origin, origin, TURN)
        sweeps = [sweep | facing for sweep in self._sweeps(board, origin) for facing in self._facings]
        return sweeps + [turn | facing for facing in self._turns]

    def find_lines(self, origin: int) -> Lines:
        return dict.fromkeys(self.ahead[origin] + self.behind[origin], UNBLOCKABLE)

    def paths(self, cells: list[int], origin: int, target: int) -> tuple[Path, ...]:
        return UNBLOCKABLE if target in self.ahead[origin] or target in self.retreats(cells, origin) else ()

    def retreats(self, cells: list[int], origin: int) -> Path:
        """The squares to which it can retreat: those behind it, stopping short of its own King."""
        behind, king = self.behind[origin], self.side | ROYAL
        for distance, square in enumerate(behind):
            if cells[square] & king == king:
                return behind[:distance]
        return behind

    def _sweeps(self, board: Board, origin: int) -> list[int]:
        ahead, behind = enumerate(self.ahead[origin], 1), enumerate(self.retreats(board.cells, origin), 1)
        advances = [
            pack(origin, to, ADVANCE, distance) for distance, to in ahead if not board.cells[to] & self.side
        ]
        return advances + [pack(origin, to, RETREAT, distance) for distance, to in behind]


class CyclopsNotation(PieceNotation):
    long_routes = True

    def route(self, ply: BoardPly) -> Route:
        removals = tuple(("x", victim) for victim in ply.victims)
        return removals if ply.target in ply.victims else (*removals, ("-" if removals else "", ply.target))

    def tail(self, ply: BoardPly) -> str:
        return f"({ply.becomes.piece.facing})"

    coordinate_tail = tail

    def detail(self, ply: BoardPly) -> str:
        return f"facing {ply.becomes.piece.facing}"

    def words(self, ply: BoardPly) -> str:
        board, facing = ply.board, ply.becomes.piece.facing
        if ply.kind == TURN:
            return f"Cyclops {ply.name(ply.origin)} turns to face {facing}"
        effects = ["retreats"] if ply.kind == RETREAT else []
        enemies = [f"the {piece_on(board, at)}" for at in ply.victims if not board.cells[at] & board.turn]
        friends = [piece_on(board, at) for at in self._friends_lost(ply)]
        effects += [f"takes {listing(enemies)}"] if enemies else []
        effects += [f"tramples its own {listing(friends)}"] if friends else []
        return f"{self.from_to(ply)} {listing(effects)}".rstrip() + f", facing {facing}"

    def accepts(self, ply: BoardPly, tail: str) -> bool:
        return ply.becomes.piece.facing == (tail.upper() or ply.mover.piece.facing)

    def question(self, ply: BoardPly, typed: TypedMove) -> str | None:
        named = [square for square, mark in zip(typed.squares, typed.marks, strict=True) if mark]
        friends = self._friends_lost(ply)
        if all(ply.mover.grid.squares[friend] in named for friend in friends):
            return None
        lost = listing(piece_on(ply.board, friend) for friend in friends)
        return f"That blind retreat removes your own {lost}. Play it anyway?"

    def why_wrong_tail(self, ply: BoardPly, tail: str) -> str:
        if tail and tail.upper() not in FACINGS:
            return f"a Cyclops faces {listing(FACINGS, 'or')}"
        faces = f"the {piece_on(ply.board, ply.origin)} already faces {ply.mover.piece.facing}"
        return f"{faces}, and a turn on the spot must give it a new facing"

    def obstacle(self, board: Board, origin: int, typed: TypedMove) -> str | None:
        cyclops, end = board.movers[board.cells[origin]], typed.squares[-1]
        assert isinstance(cyclops, Cyclops)
        subject, target = f"the {piece_on(board, origin)}", cyclops.grid.number(end)
        if target in cyclops.ahead[origin] and board.cells[target] & board.turn:
            return f"{subject} may pass over your {piece_on(board, target)}, but not land on it"
        if target in cyclops.lines[origin] and not cyclops.paths(board.cells, origin, target):
            return f"{subject} may not retreat onto or over your King"
        if target in cyclops.lines[origin] or target == origin:
            return None
        reach = f"{subject} faces {cyclops.piece.facing}, so it cannot reach {end.name}"
        return f"{reach}: it goes up to {RANGE} squares, straight ahead or straight back"

    @staticmethod
    def _friends_lost(ply: BoardPly) -> list[int]:
        return [victim for victim in ply.victims if ply.board.cells[victim] & ply.board.turn]


CYCLOPS = PieceSpec(
    PieceKind("C", "Cyclops", "cyclops", 4),
    "",
    "goes up to three squares ahead or back, and only the pieces removed and the landing square are named",
    Cyclops,
)
