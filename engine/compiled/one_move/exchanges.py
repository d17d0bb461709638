"""What a move wins in material: at once, and after the captures on its square that follow."""

from engine.compiled.attacks import attacking_pawn, attacks
from engine.compiled.board import becomes_of, extra_of, is_enemy, kind_of, origin_of, target_of
from engine.compiled.encoding import ADVANCE, EMPTY, EN_PASSANT, NO_OFFSET, RETREAT, SHOT, SQUARE_MASK
from engine.compiled.jit import compiled
from engine.compiled.state import FastBoard
from engine.scores import MATE
from rules.board.encoding import ROYAL


@compiled
def gain_of(b: FastBoard, move: int) -> int:
    """The material that a move wins at once, less any of the mover's own that it tramples."""
    origin, target, kind = origin_of(move), target_of(move), kind_of(move)
    code = b.cells[origin]
    gain = b.value[becomes_of(move)] - b.value[code] if becomes_of(move) else 0
    if kind in (EN_PASSANT, SHOT):
        return gain + b.value[b.cells[extra_of(move)]]
    if kind in (ADVANCE, RETREAT):
        step = b.ahead[code] if kind == ADVANCE else -b.ahead[code]
        for square in range(origin + step, target + step, step):
            if is_enemy(b.cells[square], b.side):
                gain += b.value[b.cells[square]]
            elif kind == RETREAT:
                gain -= b.value[b.cells[square]]
        return gain
    return gain + (b.value[b.cells[target]] if target != origin else 0)


@compiled
def _stake(b: FastBoard, origin: int, square: int) -> int:
    """What a piece risks by capturing on a square."""
    code = b.cells[origin]
    if b.shoots[code, square - origin + NO_OFFSET & SQUARE_MASK]:
        return 0
    return MATE if code & ROYAL else b.value[code]


@compiled
def _recapture(b: FastBoard, square: int, side: int, prize: int) -> int:
    """What `side` wins by beginning the captures on a square, where a piece worth `prize` stands."""
    cheapest = attacking_pawn(b, square, side)
    least = b.value[b.cells[cheapest]] if cheapest else MATE + 1
    for number in range(b.men_count[side]):
        origin = b.men[side, number]
        code = b.cells[origin]
        if b.line_first[code, square - origin + NO_OFFSET & SQUARE_MASK]:
            stake = _stake(b, origin, square)
            if (stake, origin) < (least, cheapest) and attacks(b, code, origin, square):
                cheapest, least = origin, stake
    if not cheapest or not least:
        return prize if cheapest else 0
    code = b.cells[cheapest]
    b.cells[cheapest] = EMPTY
    won = prize - _recapture(b, square, side ^ 1, least)
    b.cells[cheapest] = code
    return max(won, 0)


@compiled
def wins_at_least(b: FastBoard, move: int, least: int) -> bool:
    """Whether a move nets that much once both sides have captured on its square as long as it pays."""
    origin, target, gain = origin_of(move), target_of(move), gain_of(b, move)
    code = b.cells[origin]
    prize = b.value[becomes_of(move) if becomes_of(move) else code]
    if gain < least or gain - prize >= least or target == origin:
        return gain >= least
    b.cells[origin] = EMPTY
    lost = _recapture(b, target, b.side ^ 1, prize)
    b.cells[origin] = code
    return gain - lost >= least
