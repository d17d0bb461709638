"""A position's score without a search. The evaluation is costly, so it is often only guessed."""

from engine.compiled.evaluation.total import evaluate, glance
from engine.compiled.jit import compiled
from engine.compiled.memory import UNKNOWN, stored_static
from engine.compiled.state import Board, Search

DOUBT = 70
"""How far the guess is usually out at most."""
TEMPO = 30
"""What it adds that the other side is now to move."""


@compiled
def static_score(s: Search, b: Board, entry: int, checked: bool, low: int, high: int) -> int:
    """The evaluation; or a guess, if in check or well outside these bounds.

    The guess is this position's `glance` and the rest of the score of the position before.
    In an ending it does not guess, since one capture can change how the whole position is judged.
    """
    plain, static = glance(b), stored_static(s, entry)
    s.evaluations[b.height] = static
    if static == UNKNOWN:
        may_guess = b.height > 1 and min(b.men_count[0], b.men_count[1]) > 2
        static = plain - s.extras[b.height - 1] + TEMPO if may_guess else 0
        if not may_guess or (not checked and low - DOUBT < static < high + DOUBT):
            static = s.evaluations[b.height] = evaluate(b)
    s.extras[b.height] = static - plain
    return static
