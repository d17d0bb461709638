"""In what order the search tries moves: the stored one, good captures, killers, quiet moves, bad captures."""

from engine.compiled.attacks import attacking_pawn
from engine.compiled.board import becomes_of, origin_of, target_of
from engine.compiled.encoding import KIND_SHIFT, NO_MOVE, PAWN_STYLE
from engine.compiled.jit import compiled
from engine.compiled.memory import adjust_history, arrival_of, bring_forward, history_place
from engine.compiled.one_move.exchanges import gain_of, wins_at_least
from engine.compiled.state import MOST_INPUTS, FastBoard, Search
from engine.compiled.terms import HALF_PAIR

STORED = 1 << 30
GOOD_CAPTURE = 1 << 24
KILLER = 1 << 20
UNRANKED = KILLER - 1
BAD_CAPTURE = -GOOD_CAPTURE
VICTIM_FIRST = 16
"""Captures go by what they win, and then by the cheapest attacker."""
EVEN_TRADE = -40
MOST_BONUS = 1500
CAPTURE_HISTORY_SHARE = 4
PAWN_THREAT = 6000
"""The merit of taking an officer out of a Pawn's reach, and the fault of putting one in it."""


@compiled
def _context(s: Search, b: FastBoard, move: int, number: int) -> int:
    """A move's history is kept by its origin, by the last move, and by the one before that."""
    if number == 0:
        return -origin_of(move) - becomes_of(move) * 7
    return s.arrivals[b.height - number] if b.height >= number else 0


@compiled
def history_of(s: Search, b: FastBoard, move: int) -> int:
    arrival, total = arrival_of(b, move), 0
    for number in range(3):
        total += s.history[history_place(arrival, _context(s, b, move, number))]
    return total


@compiled
def _capture_record(b: FastBoard, move: int) -> int:
    """A capture's history is kept by what stands on its target."""
    return history_place(arrival_of(b, move), MOST_INPUTS + b.cells[target_of(move)])


@compiled
def rank_moves(s: Search, b: FastBoard, stored: int) -> None:
    """Give each listed move a first merit. What is costly is left to `next_move`, and often never needed."""
    killer, other_killer = s.killers[b.height, 0], s.killers[b.height, 1]
    for place in range(b.floor, b.top):
        move = b.moves[place]
        gain = gain_of(b, move) if move >> KIND_SHIFT or b.cells[target_of(move)] else 0
        if gain:
            merit = GOOD_CAPTURE + VICTIM_FIRST * gain - b.value[b.cells[origin_of(move)]]
            merit += s.history[_capture_record(b, move)] // CAPTURE_HISTORY_SHARE
        else:
            merit = KILLER + 1 if move == killer else KILLER if move == other_killer else UNRANKED
        b.merits[place] = STORED if move == stored else merit


@compiled
def _is_bad_capture(b: FastBoard, move: int) -> bool:
    promotes = b.style[b.cells[origin_of(move)]] == PAWN_STYLE and becomes_of(move) != 0
    return (promotes and becomes_of(move) != b.promotions[b.side, 0]) or not wins_at_least(
        b, move, EVEN_TRADE
    )


@compiled
def _rank_quiet_moves(s: Search, b: FastBoard, first: int) -> None:
    """By history, by the squares' values, and by the enemy Pawns' reach."""
    enemy, origin, code, flees = b.side ^ 1, 0, 0, False
    for place in range(first, b.top):
        if b.merits[place] == UNRANKED:
            move = b.moves[place]
            if origin != origin_of(move):
                origin = origin_of(move)
                code, flees = b.cells[origin], attacking_pawn(b, origin, enemy) != 0
            better = (b.placement[code, target_of(move)] - b.placement[code, origin]) * (2 * enemy - 1)
            merit = history_of(s, b, move) + (better << HALF_PAIR >> HALF_PAIR + 1)
            if b.force[code]:
                merit += PAWN_THREAT * (flees - (attacking_pawn(b, target_of(move), enemy) != 0))
            b.merits[place] = merit


@compiled
def next_move(s: Search, b: FastBoard, place: int, quiet: bool) -> int:
    """Bring the best move left to that place. Without `quiet`, `NO_MOVE` follows the good captures."""
    move = bring_forward(b, place)
    while KILLER + 1 < b.merits[place] < STORED and _is_bad_capture(b, move):
        b.merits[place] += BAD_CAPTURE - GOOD_CAPTURE
        move = bring_forward(b, place)
    if not quiet and b.merits[place] <= KILLER + 1:
        return NO_MOVE
    if b.merits[place] != UNRANKED:
        return move
    _rank_quiet_moves(s, b, place)
    return bring_forward(b, place)


@compiled
def reward(s: Search, b: FastBoard, refuting: int, depth: int) -> None:
    """Remember that the move listed at `refuting` was a refutation, and those before it not."""
    bonus, move = min(160 * depth - 60, MOST_BONUS), b.moves[refuting]
    quiet = not gain_of(b, move)
    if quiet and s.killers[b.height, 0] != move:
        s.killers[b.height, 0], s.killers[b.height, 1] = move, s.killers[b.height, 0]
    for place in range(b.floor, refuting + 1):
        move, change = b.moves[place], bonus if place == refuting else -bonus
        if gain_of(b, move):
            adjust_history(s, _capture_record(b, move), change)
        elif quiet:
            for number in range(3):
                adjust_history(s, history_place(arrival_of(b, move), _context(s, b, move, number)), change)
