"""Finding one legal way to end a turn, without listing the tens of thousands that there may be.

A turn is a route for each of a few pieces, and the final board does not depend on the order of play. So the
search chooses the King's route, and then adds routes only to repair *flaws*: a piece in the way of a chosen
route, or a threat to the square where the King ends. Every legal turn that contains the chosen routes must
repair each flaw, so it is enough to try the routes that repair one. A plan without flaws is then tried on the
real board in every order, so the search can never accept an illegal turn.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from rules.board.movers import EVERYWHERE
from rules.games.combination.routes import Route, RouteFinder, staying
from rules.games.combination.tables import EMPTY, mask, squares_of
from rules.games.combination.threats import threats
from rules.games.combination.turn import Leg, Legs, Turn
from rules.lazy import lazy

Plan = tuple[Route, ...]
"""Routes of different pieces, the King's first."""


class Repair(Enum):
    FREE = auto()
    """The piece there leaves or is captured."""
    TAKE_OR_FILL = auto()
    """The enemy there is captured, or a piece ends on the empty square."""
    CHANGE = auto()


class Flaw(NamedTuple):
    """A reason why a plan fails. A further route must make the `repair` on one of `squares`, a bit mask."""

    squares: int
    repair: Repair

    def repairs(self, routes: list[Route]) -> list[Route]:
        squares = self.squares
        if self.repair is Repair.FREE:
            return [route for route in routes if squares & route.frees]
        if self.repair is Repair.TAKE_OR_FILL:
            return [route for route in routes if squares & (route.frees | 1 << route.end)]
        return [route for route in routes if squares & route.changes]


def _fewest_landings(flaws: Iterable[Flaw], passers: int) -> int:
    """A lower bound on the steps needed: one for each separate threat, except Pawns open to en passant."""
    landings, covered = 0, passers
    for squares, repair in flaws:
        if repair is Repair.TAKE_OR_FILL and not squares & covered:
            landings += 1
            covered |= squares
    return landings


def find_ending(turn: Turn) -> Legs | None:
    """Further steps, perhaps none, after which the turn may end. The board is left as it was."""
    length = len(turn.played)
    found = _reach_ending(turn)
    ending = tuple(turn.played[length:]) if found else None
    turn.rewind(length)
    return ending


def can_end(turn: Turn) -> bool:
    """Whether stopping now, or some continuation, makes a legal turn."""
    return find_ending(turn) is not None


def legal_legs(turn: Turn, legs: Iterable[Leg]) -> list[Leg]:
    """The steps among `legs` after which the turn can still end legally."""
    legal = []
    for leg in legs if can_end(turn) else ():
        turn.make(leg)
        if can_end(turn):
            legal.append(leg)
        turn.unmake()
    return legal


def _reach_ending(turn: Turn) -> bool:
    """Make steps until the turn may end, and return True; or leave it unchanged and return False."""
    if turn.may_end():
        return True
    if turn.hop is not None:
        for leg in turn.legs():
            turn.make(leg)
            if _reach_ending(turn):
                return True
            turn.unmake()
        return False
    return turn.halves > 0 and (_ends_in_one_step(turn) or _Planner(turn).solve())


def _ends_in_one_step(turn: Turn) -> bool:
    """Try the common case, which needs no routes: any one step or, in check, one step of the King."""
    movers = turn.movers()
    if turn.in_check():
        movers = [origin for origin in movers if origin == turn.king]
    for origin in movers:
        for leg in turn.legs_from(origin):
            turn.make(leg)
            if turn.may_end():
                return True
            turn.unmake()
    return False


class _Planner:
    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._routes = RouteFinder(turn)
        self._movers = turn.movers()
        self._passers = mask(
            square - turn.side.forward for square in turn.en_passant if turn.is_en_passant(square)
        )
        self._tried: set[frozenset[int]] = set()
        self._repairs: dict[Flaw, list[Route]] = {}

    def solve(self) -> bool:
        king = self._turn.king
        choices = [staying(king), *(self._routes.of(king) if king in self._movers else ())]
        return any(self._extend((route,), self._turn.halves - route.cost) for route in choices)

    @lazy
    def _others(self) -> list[Route]:
        king = self._turn.king
        return [route for origin in self._movers if origin != king for route in self._routes.of(origin)]

    def _extend(self, plan: Plan, halves: int) -> bool:
        busy = touched = 0
        for route in plan:
            busy |= route.piece
            touched |= route.touches
        flaws = list(self._flaws(plan))
        if _fewest_landings(flaws, self._passers) > halves:
            return False
        options: list[Route] | None = None
        for flaw in flaws:
            repairs = self._affordable_repairs(flaw, halves, busy)
            if not repairs:
                return False
            if options is None or len(repairs) < len(options):
                options = repairs
        if options is None:
            if self._play([route.legs for route in plan]):
                return True
            # The routes block each other, or there are none yet. Only a route on their squares can help.
            options = self._affordable_repairs(Flaw(touched or EVERYWHERE, Repair.CHANGE), halves, busy)
        for route in options:
            longer = (*plan, route)
            if (key := frozenset(map(id, longer))) not in self._tried:
                self._tried.add(key)
                if self._extend(longer, halves - route.cost):
                    return True
        return False

    def _affordable_repairs(self, flaw: Flaw, halves: int, busy: int) -> list[Route]:
        """The routes that repair the flaw, cost at most `halves`, and move no piece in the mask `busy`."""
        if not halves:
            return []
        if flaw not in self._repairs:
            self._repairs[flaw] = flaw.repairs(self._others)
        return [route for route in self._repairs[flaw] if route.cost <= halves and not route.piece & busy]

    def _flaws(self, plan: Plan) -> Iterator[Flaw]:
        turn, enemy = self._turn, self._turn.side.other
        freed = obstacles = 0
        passed = turn.passed
        for route in plan:
            freed |= route.frees
            obstacles |= route.obstacles
            passed += route.passed
        for square in squares_of(obstacles & ~freed):
            yield Flaw(1 << square, Repair.FREE)
        cells = turn.cells.copy()
        for square in squares_of(freed):
            cells[square] = EMPTY
        for route in plan:
            cells[route.end] = turn.side.pawn  # Any piece shields the King as well as any other.
        for attacker, _, stoppers in threats(cells, plan[0].end, enemy, passed):
            # A Pawn whose first step would be a capture is also stopped if its victim moves away.
            by_way_of_prey = len(stoppers) == 1 and cells[stoppers[0]] != EMPTY
            yield Flaw(mask((attacker, *stoppers)), Repair.FREE if by_way_of_prey else Repair.TAKE_OR_FILL)

    def _play(self, routes: Sequence[Legs]) -> bool:
        """Find an order for these routes' steps that ends the turn legally, and leave them played."""
        turn = self._turn
        if not any(routes):
            return turn.may_end()
        for index, legs in enumerate(routes):
            if legs and turn.may_move(legs[0][0]) and legs[0] in turn.legs_from(legs[0][0]):
                turn.make(legs[0])
                if self._play([*routes[:index], legs[1:], *routes[index + 1 :]]):
                    return True
                turn.unmake()
        return False
