"""Routes: all that each piece might do in the rest of a turn, if other pieces made way for it.

The search in `escape` combines routes. Some prove impossible, but whatever a piece can really do is among its
routes. Castling alone is left out, because it is never the only way: a King that may castle is not in check,
so its turn could end there, or after it has stepped out and back.

A set of squares held in an `int` is a bit mask.
"""

from collections.abc import Iterator
from typing import NamedTuple

from rules.games.combination.tables import EMPTY, LEAPS, MOVE_COST, RAYS, STEP_COST, Line
from rules.games.combination.turn import ADVANCED, ADVANCED_AT_HOME, Legs, Turn

ANY_PROMOTION = "D"
"""What a Pawn becomes makes no difference to its own King's safety."""


class Route(NamedTuple):
    legs: Legs
    cost: int
    piece: int
    """Where its piece starts, as a mask."""
    frees: int
    """Where it starts and where it captures."""
    changes: int
    """`frees`, and every square on which it lands."""
    obstacles: int
    """The squares that other routes must free."""
    touches: int
    """Every square whose contents decide whether it can be played."""
    end: int
    passed: Line = ()


def staying(king: int) -> Route:
    """The route of a King that does not move."""
    return Route((), 0, 1 << king, 0, 0, 0, 0, king)


class RouteFinder:
    """Finds the routes of a turn. No Knight may be standing on a friend."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._cells = turn.cells
        self._side = turn.side
        self._enemy_king = turn.side.other.king

    def of(self, origin: int) -> Iterator[Route]:
        """The routes of one of the turn's `movers`."""
        piece = self._cells[origin]
        twice = origin not in self._turn.used and self._turn.halves > STEP_COST
        if piece == self._side.pawn:
            yield from self._pawn(origin, twice)
        elif piece in (self._side.knight, self._side.king):
            yield from self._stepper(origin, twice)
        else:
            yield from self._slider(origin)

    def _landing(self, origin: int, target: int, cost: int, way: int = 0, obstacles: int = 0) -> Route:
        """One step or move, over the squares of `way`."""
        start, end, cell = 1 << origin, 1 << target, self._cells[target]
        frees = start | end if cell in self._side.prey else start
        if cell in self._side.pieces:
            obstacles |= end
        legs = ((origin, target, ""),)
        return Route(legs, cost, start, frees, start | end, obstacles, start | end | way, target)

    def _slider(self, origin: int) -> Iterator[Route]:
        cells = self._cells
        for target in LEAPS[cells[origin]][origin]:
            if cells[target] != self._enemy_king:
                yield self._landing(origin, target, MOVE_COST)
        # Each spare half can clear one square of the way, or two if it captures en passant.
        clearable = self._turn.halves - MOVE_COST + len(self._turn.en_passant)
        for ray in RAYS[cells[origin]][origin]:
            way = obstacles = 0
            for target in ray:
                if cells[target] == self._enemy_king or obstacles.bit_count() > clearable:
                    break
                yield self._landing(origin, target, MOVE_COST, way, obstacles)
                way |= 1 << target
                if cells[target] != EMPTY:
                    obstacles |= 1 << target

    def _stepper(self, origin: int, twice: bool) -> Iterator[Route]:
        cells = self._cells
        leaps = LEAPS[cells[origin]]
        for via in leaps[origin]:
            if cells[via] == self._enemy_king:
                continue
            first = self._landing(origin, via, STEP_COST)
            yield first
            if cells[origin] == self._side.knight:
                first = first._replace(obstacles=0)
            for target in leaps[via] if twice else ():
                if cells[target] != self._enemy_king:
                    yield _join(first, self._landing(via, target, STEP_COST))

    def _pawn(self, origin: int, twice: bool) -> Iterator[Route]:
        side, used = self._side, self._turn.used.get(origin)
        far = origin in side.far_half
        for first in self._pawn_steps(origin, may_capture=used is not ADVANCED_AT_HOME):
            via = first.end
            forward = via == origin + side.forward
            yield _passing(first, origin) if forward and used in (ADVANCED, ADVANCED_AT_HOME) else first
            for second in self._pawn_steps(via, may_capture=far) if twice and (forward or far) else ():
                route = _join(first, second)
                yield _passing(route, via) if forward and route.end == via + side.forward else route

    def _pawn_steps(self, origin: int, may_capture: bool) -> Iterator[Route]:
        side, cells = self._side, self._cells
        if origin in side.last_rank:
            return
        if cells[origin + side.forward] != self._enemy_king:
            yield self._pawn_step(origin, origin + side.forward, None)
        for target in side.pawn_captures[origin] if may_capture else ():
            if cells[target] in side.prey:
                yield self._pawn_step(origin, target, target)
            if self._turn.is_en_passant(target) and cells[target] != self._enemy_king:
                yield self._pawn_step(origin, target, target - side.forward)

    def _pawn_step(self, origin: int, target: int, victim: int | None) -> Route:
        start, end = 1 << origin, 1 << target
        frees = start if victim is None else start | 1 << victim
        leg = (origin, target, ANY_PROMOTION if target in self._side.last_rank else "")
        obstacles = end if victim != target and self._cells[target] != EMPTY else 0
        return Route((leg,), STEP_COST, start, frees, frees | end, obstacles, frees | end, target)


def _join(first: Route, second: Route) -> Route:
    """One piece's two steps."""
    return Route(
        first.legs + second.legs,
        first.cost + second.cost,
        first.piece,
        first.frees | (second.frees & ~second.piece),
        first.changes | second.changes,
        (first.obstacles | second.obstacles) & ~first.piece,
        first.touches | second.touches,
        second.end,
    )


def _passing(route: Route, square: int) -> Route:
    promotes = route.legs[-1][2]
    return route if promotes else route._replace(passed=(square,))
