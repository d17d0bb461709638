"""Perfect play with King and two light pieces, such as Bishop and Knight, against a bare King.

No search finds that mate inside 50 moves every time, so all positions are solved, backward from the mates. An
array is indexed by the squares of the strong side's King and two pieces. Each entry is a mask with a bit for
each square of the bare King, so the board may have at most 64. The tables leave out the strong side's tokens.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.scores import MATE, Thought, Variation
from rules import Move, Position
from rules.betza import Path
from rules.board.pattern import Pattern
from rules.grid import Grid

MOST_SQUARES = 64
MOST_VALUE = 4
"""In Pawns. Stronger pieces mate soon enough without a table."""
DISTANCE_BITS = 6
KING_LEAP_PRICE = 2
"""In tokens. A King holds too few to leap twice."""

Masks = NDArray[np.uint64]


class _Travel(NamedTuple):
    origin: int
    target: int
    between: tuple[int, ...]


def perfect_move(position: Position) -> Thought | None:
    """The quickest mate, if this is such an ending and the side to move can force one."""
    variant, pieces = position.variant, position.diagram.pieces.values()
    own = sorted(
        (piece for piece in pieces if piece.color is position.turn), key=lambda piece: piece.letter != "K"
    )
    if (len(pieces), len(own)) != (4, 3) or variant.grid.size > MOST_SQUARES or variant.stepped:
        return None
    patterns = {
        each.piece: each for each in variant.patterns(variant.terms(position.diagram.extra)).patterns.values()
    }
    men = tuple(patterns[piece] for piece in (own[0], *sorted(own[1:], key=str)))
    if any(
        each.value > MOST_VALUE or each.longest_step or each.sweep or each.shots or each.shoots_after_leap
        for each in men
    ):
        return None
    (bare,) = (patterns[piece] for piece in pieces if piece not in own)
    leaps = tuple(sorted({move.path for move in bare.token_moves}))
    table = _solve(variant.grid, men, leaps)[_may_leap(position, bare)]
    lengths = (
        (_length(table, men, bare, move), bool(move.detail), move.coordinates)
        for move in position.legal_moves()
    )
    best = min((each for each in lengths if each[0]), default=None)
    if best is None:
        return None
    plies, _, coordinates = best
    return Thought((Variation((coordinates,), MATE - plies),), plies, 0)


def _may_leap(position: Position, bare: Pattern) -> bool:
    return (
        sum(token.held for token in position.diagram.tokens if token.color is bare.piece.color)
        >= KING_LEAP_PRICE
    )


def _length(table: Masks, men: Sequence[Pattern], bare: Pattern, move: Move) -> int:
    """In how many plies a move mates, itself included, or 0 if it does not."""
    after = move.after
    standing = [(piece, after.variant.grid.number(square)) for square, piece in after.diagram.pieces.items()]
    squares: list[int] = []
    for pattern in (*men, bare):
        squares.append(next(at for piece, at in standing if piece == pattern.piece and at not in squares))
    planes = table[:, squares[0], squares[1], squares[2]].tolist()
    moves = sum((plane >> squares[3] & 1) << bit for bit, plane in enumerate(planes))
    return max(2 * moves - 1, 0)


@lru_cache(maxsize=1)
def _solve(grid: Grid, men: tuple[Pattern, ...], leaps: tuple[Path, ...]) -> list[Masks]:
    """With the bare King to move: one more than the moves in which it is mated, or 0; an array for each bit.

    A King that may still make one of the `leaps` is a second stage. Having leapt, it is in the first.
    """
    travels = [list(_travels(grid, pattern.paths)) for pattern in men]
    attacked, taken, distinct = _survey(grid, travels)
    near = _spread(grid, men[0].paths, _axis(grid, 0))
    valid, safe = np.where(distinct, ~(taken | near), np.uint64(0)), ~attacked
    steps = _spread(grid, men[0].paths, safe)
    stages = [(), leaps] if leaps else [()]
    tables = [np.zeros((DISTANCE_BITS, *valid.shape), np.uint64) for _ in stages]
    won, lost = [np.zeros_like(valid) for _ in stages], [np.zeros_like(valid) for _ in stages]
    unstuck = [valid & (attacked | steps | _spread(grid, jumps, safe & ~taken)) for jumps in stages]
    for distance in range(1, 1 << DISTANCE_BITS):
        leap_escapes, progress = safe & ~taken & ~won[0], False
        for stage, jumps in enumerate(stages):
            escapes = _spread(grid, men[0].paths, safe & ~won[stage]) | _spread(grid, jumps, leap_escapes)
            fresh = np.asarray(unstuck[stage] & ~escapes & ~lost[stage], np.uint64)
            if fresh.any():
                progress = True
                for bit in (bit for bit in range(DISTANCE_BITS) if distance >> bit & 1):
                    tables[stage][bit] |= fresh
                lost[stage] |= fresh
                won[stage] |= _before(travels, fresh) & valid & safe
        if not progress:
            break
    return tables


def _travels(grid: Grid, paths: Iterable[Path]) -> Iterator[_Travel]:
    for origin in range(grid.size):
        for ray in (grid.walk(origin, path) for path in paths):
            yield from (_Travel(origin, target, ray[:distance]) for distance, target in enumerate(ray))


def _axis(grid: Grid, axis: int) -> Masks:
    """The mask of one piece's square."""
    bits = np.uint64(1) << np.arange(grid.size, dtype=np.uint64)
    return np.moveaxis(bits[:, None, None], 0, axis)


def _unblocked(masks: Masks, between: Sequence[int]) -> Masks:
    """Masks by the other two pieces' squares, emptied where one of them is in the way."""
    if between:
        masks = masks.copy()
        masks[between, :] = masks[:, between] = 0
    return masks


def _survey(grid: Grid, travels: Sequence[Sequence[_Travel]]) -> tuple[Masks, Masks, NDArray[np.bool_]]:
    """The squares that the three attack, those on which they stand, and whether those are three."""
    attacked = np.zeros((grid.size,) * 3, np.uint64)
    for axis, moves in enumerate(travels):
        by_own_square = np.moveaxis(attacked, axis, 0)
        for origin, target, between in moves:
            by_own_square[origin] |= _unblocked(np.full(attacked.shape[1:], 1 << target, np.uint64), between)
    taken = _axis(grid, 0) | _axis(grid, 1) | _axis(grid, 2)
    return attacked, taken, np.bitwise_count(taken) == len(travels)


def _spread(grid: Grid, leaps: Iterable[Path], masks: Masks) -> Masks:
    """The squares that are one of these leaps away from those of the masks."""
    spread = np.zeros_like(masks)
    for ((east, north),) in leaps:
        able = sum(1 << square for square in range(grid.size) if grid.walk(square, [(east, north)]))
        shift, moving = north * grid.files + east, masks & np.uint64(able)
        spread |= moving << np.uint64(shift) if shift > 0 else moving >> np.uint64(-shift)
    return spread


def _before(travels: Sequence[Sequence[_Travel]], masks: Masks) -> Masks:
    """The positions from which a move of the strong side leads to one of these.

    No move can pass over the bare King, which would have been in check with the strong side to move.
    """
    before = np.zeros_like(masks)
    for axis, moves in enumerate(travels):
        after = np.ascontiguousarray(np.moveaxis(masks, axis, 0))
        found = np.zeros_like(after)
        for origin, target, between in moves:
            found[origin] |= _unblocked(after[target], between)
        before |= np.moveaxis(found, 0, axis)
    return before
