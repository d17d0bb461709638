"""Which piece attacks which square. Every attack, however odd, is a set of ways of which one must be open."""

from engine.compiled.encoding import NO_OFFSET, SQUARE_MASK
from engine.compiled.jit import compiled
from engine.compiled.state import FastBoard


@compiled
def attacks(b: FastBoard, code: int, origin: int, target: int) -> bool:
    """Whether that piece, were it on `origin`, could remove one from `target`."""
    way = b.line_first[code, target - origin + NO_OFFSET & SQUARE_MASK]
    while way and b.lines[way] >= 0:
        end = way + 1 + b.lines[way]
        way += 1
        while way < end and not b.blocks[code, b.cells[origin + b.lines[way] & SQUARE_MASK]]:
            way += 1
        if way == end:
            return True
        way = end
    return False


@compiled
def attacking_pawn(b: FastBoard, square: int, side: int) -> int:
    """The square of a Pawn of that side that attacks this one, or 0."""
    for number in range(b.pawn_attack_count[side]):
        origin = square - b.pawn_attacks[side, number, 0] & SQUARE_MASK
        if b.cells[origin] == b.pawn_attacks[side, number, 1]:
            return origin
    return 0


@compiled
def attacked(b: FastBoard, square: int, side: int) -> bool:
    """Whether `side` could remove a piece from that square. A Combination Pawn's second step is left out."""
    for number in range(b.men_count[side]):
        origin = b.men[side, number]
        code = b.cells[origin]
        if b.line_first[code, square - origin + NO_OFFSET & SQUARE_MASK] and attacks(b, code, origin, square):
            return True
    return attacking_pawn(b, square, side) != 0
