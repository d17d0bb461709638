"""Listing plays, each with a guess at what it gains. The evaluation must have filled `cover` just before.

A piece makes one play in a turn, so a turn in which another piece moves between its two steps is left out.
"""

from engine.compiled.attacks import attacks
from engine.compiled.board import (
    PAWNS,
    becomes_of,
    extra_of,
    kind_of,
    origin_of,
    pack,
    rewind,
    target_of,
)
from engine.compiled.combination.steps import (
    FRESH,
    STEPPED,
    add_steps,
    is_in_check,
    is_prey,
    make_step,
    pawn_use_after,
    use_of,
)
from engine.compiled.encoding import (
    BECOMES_MASK,
    BY_TWO,
    CASTLE,
    EMPTY,
    EXTRA_SHIFT,
    NO_OFFSET,
    PAWN_STYLE,
    SQUARE_MASK,
    STEP,
)
from engine.compiled.evaluation.officers import loss_on
from engine.compiled.evaluation.tally import blend
from engine.compiled.jit import compiled
from engine.compiled.memory import arrival_of, history_place
from engine.compiled.state import FastBoard, Search
from engine.scores import PAWN
from rules.board.encoding import ROYAL, WHITE

KING_AT_STAKE = 6 * PAWN
OUT_OF_CHECK = 10 * PAWN
CHECK = 90
THREAT_SHARE = 6
"""A play earns one part in this many of what it threatens to win."""
HISTORY_SHARE = 64


@compiled
def via_of(play: int) -> int:
    """The square between its two steps, or 0."""
    return 0 if kind_of(play) == CASTLE else extra_of(play)


@compiled
def make_play(b: FastBoard, play: int) -> None:
    """It goes up one height for each step."""
    via = via_of(play)
    if via:
        make_step(b, pack(origin_of(play), via, STEP, 0))
    make_step(b, pack(via, target_of(play), STEP, 0) | play & BECOMES_MASK if via else play)


@compiled
def _taken(b: FastBoard, code: int, origin: int, target: int) -> int:
    """The value of what one step captures."""
    if is_prey(b.cells[target], b.side):
        return b.value[b.cells[target]]
    return b.value[code] if b.style[code] == PAWN_STYLE and target != origin + b.ahead[code] else 0


@compiled
def gain_of_play(b: FastBoard, play: int) -> int:
    """The material that a play wins at once."""
    origin, via, target = origin_of(play), via_of(play), target_of(play)
    code = b.cells[origin]
    gain = b.value[becomes_of(play)] - b.value[code] if becomes_of(play) else 0
    if via:
        return gain + _taken(b, code, origin, via) + _taken(b, code, via, target)
    return gain + _taken(b, code, origin, target)


@compiled
def _at_stake(b: FastBoard, code: int, square: int, defended: bool) -> int:
    if code & ROYAL:
        return KING_AT_STAKE if b.cover[b.side ^ 1, square] else 0
    return loss_on(b, code, square, defended)


@compiled
def _add_plays(b: FastBoard, origin: int, quiet: bool) -> None:
    """Add a piece's plays that win material, and with `quiet` the others too: one for each square."""
    code, start = b.cells[origin], b.top
    add_steps(b, origin, code, FRESH)
    if b.steps_twice[code] and b.halves > 1:
        b.cells[origin] = EMPTY
        for place in range(start, b.top):
            first, seconds = b.moves[place], b.top
            via, use = target_of(first), STEPPED
            if b.style[code] == PAWN_STYLE:
                use = pawn_use_after(b, origin, via == origin + b.ahead[code])
            if kind_of(first) != CASTLE and not becomes_of(first):
                add_steps(b, via, code, use)
            for second in range(seconds, b.top):
                b.moves[second] = b.moves[second] & ~SQUARE_MASK | origin | via << EXTRA_SHIFT
        b.cells[origin] = code
    kept = start
    for place in range(start, b.top):
        b.scratch[target_of(b.moves[place])] = 0
    for place in range(start, b.top):
        play = b.moves[place]
        via, target = via_of(play), target_of(play)
        if via and _taken(b, code, origin, via):
            wanted = True
        elif b.cells[target] & WHITE << b.side or (b.scratch[target] and not becomes_of(play)):
            wanted = False
        else:
            wanted = quiet or gain_of_play(b, play) > 0
            b.scratch[target] = 1
        if wanted:
            b.moves[kept] = play
            kept += 1
    b.top = kept


@compiled
def _threats_from(b: FastBoard, code: int, square: int) -> int:
    """What a piece would threaten from a square."""
    enemy, total = b.side ^ 1, 0
    for number in range(b.men_count[enemy]):
        prey = b.men[enemy, number]
        if b.line_first[code, prey - square + NO_OFFSET & SQUARE_MASK] and attacks(b, code, square, prey):
            won = b.value[b.cells[prey]] - (b.value[code] if b.cover[enemy, prey] and not b.hops[code] else 0)
            total += CHECK if b.cells[prey] & ROYAL else max(won, 0) // THREAT_SHARE
    return total


@compiled
def _ends_check(b: FastBoard, play: int) -> bool:
    height = b.height
    make_play(b, play)
    safe = not is_in_check(b, b.side)
    rewind(b, height)
    return safe


@compiled
def list_plays(s: Search, b: FastBoard, quiet: bool, checked: bool) -> None:
    """List the plays that win material, or with `quiet` all. Later in a turn, also rescues."""
    side, king = b.side, b.kings[b.side]
    b.top = b.floor
    for group in (side, side + PAWNS):
        for number in range(b.men_count[group]):
            origin = b.men[group, number]
            if use_of(b, origin) == FRESH:
                saves = b.halves < b.turn_halves and group == side
                saves = saves and _at_stake(b, b.cells[origin], origin, b.cover[side, origin] != 0) > 0
                _add_plays(b, origin, quiet or saves)
    for place in range(b.floor, b.top):
        play = b.moves[place]
        origin, target, gain = origin_of(play), target_of(play), gain_of_play(b, play)
        code = b.cells[origin]
        after = becomes_of(play) if becomes_of(play) else code
        # Unless it comes back or is a Pawn going straight, the piece itself covers its target.
        unseen = target == origin or (b.style[code] == PAWN_STYLE and not gain)
        defended = b.cover[side, target] != 0 if unseen else b.cover[side, target] & BY_TWO != 0
        merit = (
            gain
            + _at_stake(b, code, origin, b.cover[side, origin] != 0)
            - _at_stake(b, after, target, defended)
        )
        if not becomes_of(play):
            merit += blend(b, b.placement[code, target] - b.placement[code, origin])
        if quiet:
            merit += _threats_from(b, after, target)
            merit += s.history[history_place(arrival_of(b, play), origin)] // HISTORY_SHARE
        if (
            checked
            and (gain or code & ROYAL or b.aligned[king - target + NO_OFFSET])
            and _ends_check(b, play)
        ):
            merit += OUT_OF_CHECK
        b.merits[place] = merit
