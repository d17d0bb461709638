"""What each piece of a game is worth, and where. It all follows from the piece's value and how it moves."""

from functools import cache

from engine.geometry import geometry_of, mask_of
from engine.scores import PAWN
from rules.board.encoding import CODES, ROYAL
from rules.board.movers import Mover
from rules.board.rulebook import PieceSet
from rules.grid import COMPASS
from rules.lazy import LazyTable

LIGHT_PIECE = 5 * PAWN
"""Pieces worth less than this should come out early."""
UNDEVELOPED = 14
CENTRAL_LEAPER = 60
CENTRAL_LIGHT_SLIDER = 20
CENTRAL_HEAVY_SLIDER = 6
CENTRAL_PAWN = 30
"""For a middle Pawn that has reached the middle."""
MOBILITY = 100 * PAWN
"""Divided by a slider's value and the board's width, this is the worth of each square open to it."""
MOBILITY_UNIT = 100
"""Mobility is summed in whole parts of a centipawn, so that the order of the pieces cannot matter."""
MOST_ZONE_HITS = 3
NEAR_KING = 4
"""A piece nearer to a King than this many steps troubles it even without aiming at it."""

KING_IN_SIGHT = 100 * PAWN
"""What a King counts for among the pieces at which another aims: more than all the rest."""
BLIND = 2
"""An enemy behind a piece's back counts for one part in this many."""


class Pieces:
    """Lookup tables by piece code."""

    def __init__(self, pieces: PieceSet) -> None:
        self.geometry = geometry_of(pieces.grid)
        self._movers = pieces.movers
        self.value = [0] * CODES
        self.placement: list[list[int]] = [[]] * CODES
        """By code and square: what standing there adds to its value."""
        self.mobility = [0] * CODES
        """What each square open to it is worth. Zero for Pawns and Kings, and only for them."""
        self.facing = {code for piece, code in pieces.codes.items() if piece.facing}
        self.pawns = {code for code in pieces.codes.values() if pieces.movers[code].pawn}
        self.shade_bound = {code for code in pieces.codes.values() if self._keeps_shade(pieces.movers[code])}
        for code in pieces.codes.values():
            self._appraise(pieces.movers[code])
        self._sights = LazyTable(self._sight)
        self._prey = [KING_IN_SIGHT if code & ROYAL else value for code, value in enumerate(self.value)]
        self.reach = LazyTable(self._reach)
        """By code and square: the mask of all that it could hit on an empty board."""
        self.menace = LazyTable(self._menace)
        """By code, square and the enemy King's square: how much it troubles that King."""

    def _appraise(self, mover: Mover) -> None:
        code, squares = mover.code, range(mover.grid.size)
        self.value[code] = round(mover.kind.value * PAWN)
        if code & ROYAL:
            self.placement[code] = [0 for _ in squares]
        elif mover.pawn:
            self.placement[code] = [self._place_pawn(mover, square) for square in squares]
        else:
            self.placement[code] = self._place_officer(mover)
            self.mobility[code] = MOBILITY * MOBILITY_UNIT // (self.value[code] * mover.grid.files)

    def _keeps_shade(self, mover: Mover) -> bool:
        centre, squares = (mover.grid.size + mover.grid.files) // 2, mover.grid.squares
        free = mover.pawn or mover.piece.facing
        return not free and all(squares[at].is_dark == squares[centre].is_dark for at in mover.lines[centre])

    def _place_pawn(self, mover: Mover, square: int) -> int:
        steps_to_middle = mover.grid.ranks // 2 - 2
        progress = min((self.geometry.ranks_out[mover.side][square] - 1) / steps_to_middle, 1)
        return round(CENTRAL_PAWN * self.geometry.middle_file[square] ** 2 * progress)

    def _place_officer(self, mover: Mover) -> list[int]:
        light = self.value[mover.code] < LIGHT_PIECE
        centre = (mover.grid.size + mover.grid.files) // 2
        weight = CENTRAL_LEAPER
        if mover.routes[centre].slides:
            weight = CENTRAL_LIGHT_SLIDER if light else CENTRAL_HEAVY_SLIDER
        places = zip(self.geometry.central, self.geometry.ranks_out[mover.side], strict=True)
        return [round(weight * central) - UNDEVELOPED * (light and not out) for central, out in places]

    def _reach(self, post: tuple[int, int]) -> int:
        code, square = post
        return mask_of(self._movers[code].lines[square])

    def _menace(self, post: tuple[int, int, int]) -> int:
        code, square, king = post
        hits = (self.reach[code, square] & self.geometry.spread(1 << king)).bit_count()
        return min(hits, MOST_ZONE_HITS) + max(NEAR_KING - self.geometry.distance(square, king), 0)

    def _sight(self, post: tuple[int, int]) -> list[tuple[int, int]]:
        code, square = post
        mover, squares = self._movers[code], self.geometry.grid.squares
        (east, north), (file, rank) = COMPASS[mover.piece.facing or ""], squares[square]
        return [
            (at, 1 if (squares[at].file - file) * east + (squares[at].rank - rank) * north > 0 else BLIND)
            for at in mover.lines[square]
        ]

    def aim(self, cells: list[int], code: int, square: int) -> int:
        """The value of the enemies in the lines of a piece with a facing, were it on that square."""
        enemy, total = self._movers[code].enemy, 0
        for target, divisor in self._sights[code, square]:
            if cells[target] & enemy:
                total += self._prey[cells[target]] // divisor
        return total


pieces_of = cache(Pieces)
