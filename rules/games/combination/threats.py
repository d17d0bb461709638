"""Check: the ways in which one piece, by itself, could capture on a square in its next turn."""

from collections.abc import Collection, Iterator, Sequence

from rules.games.combination.tables import (
    DIAGONAL_RAYS,
    EMPTY,
    KING_SECOND_STEPS,
    KING_STEPS,
    KNIGHT_LEAPS,
    KNIGHT_SECOND_LEAPS,
    STRAIGHT_RAYS,
    Line,
    SideTables,
)

Threat = tuple[int, Line, Line]
"""The attacker's square; the square of its first step, if it needs two; the squares that could stop it."""


def threats(
    cells: Sequence[str], target: int, by: SideTables, passed: Collection[int] = ()
) -> Iterator[Threat]:
    """Every threat of `by` against `target`. `passed` holds the defender's en passant squares."""
    for rays, sliders in ((STRAIGHT_RAYS, by.straight), (DIAGONAL_RAYS, by.diagonal)):
        for ray in rays[target]:
            for square in ray:
                if cells[square] != EMPTY:
                    if cells[square] in sliders:
                        yield square, (), ray[: ray.index(square)]
                    break
    leapers, knight, king = by.leapers, by.knight, by.king
    for square in KNIGHT_LEAPS[target]:
        if cells[square] in leapers:
            yield square, (), ()
    for square in KNIGHT_SECOND_LEAPS[target]:
        if cells[square] == knight:
            yield square, (KNIGHT_SECOND_LEAPS[target][square][0],), ()
    for square in KING_STEPS[target]:
        if cells[square] == king:
            yield square, (), ()
    for square in KING_SECOND_STEPS[target]:
        if cells[square] == king:
            for via in KING_SECOND_STEPS[target][square]:
                if cells[via] not in by.pieces:
                    yield square, (via,), ()
    yield from _pawn_threats(cells, target, by, passed)


def _pawn_threats(
    cells: Sequence[str], target: int, by: SideTables, passed: Collection[int]
) -> Iterator[Threat]:
    behind = by.other.pawn_captures
    for via in behind[target]:
        cell = cells[via]
        if cell == by.pawn:
            yield via, (), ()
        if cell == EMPTY and via - by.forward in by.far_half and cells[via - by.forward] == by.pawn:
            yield via - by.forward, (via,), (via,)
        if cell in by.prey or (cell == EMPTY and via in passed):
            for square in behind[via]:
                if cells[square] == by.pawn and square in by.far_half:
                    yield square, (via,), (via,)


def attacked(cells: Sequence[str], target: int, by: SideTables, passed: Collection[int] = ()) -> bool:
    return next(threats(cells, target, by, passed), None) is not None
