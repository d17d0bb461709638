"""A position's score without a search. The terms are costly, so their sum is remembered, or only guessed."""

from engine.compiled.evaluation.total import evaluate, glance
from engine.compiled.jit import compiled
from engine.compiled.memory import SCORE_BITS, score_in, with_score
from engine.compiled.state import FastBoard, Search

DOUBT = 50
"""How far out the guess is taken to be."""
TEMPO = 30
"""What it adds that the other side is now to move."""


@compiled
def static_score(s: Search, b: FastBoard, key: int, checked: bool, low: int, high: int) -> int:
    """The evaluation; or a guess, if in check, after a null move, or well outside these bounds.

    The guess is this position's `glance` and the rest of the score of the position before. It is not made in
    an ending, where one capture can change how the whole position is judged. A network needs neither.
    """
    if b.has_network:
        return glance(b) if checked else evaluate(b)
    plain, place = glance(b), key & s.entry_mask
    may_guess = b.height > 1 and min(b.men_count[0], b.men_count[1]) > 2
    static = plain - s.extras[b.height - 1] + TEMPO if may_guess else 0
    passed = not s.arrivals[b.height - 1] if may_guess else False
    if not may_guess or (not (checked or passed) and low - DOUBT < static < high + DOUBT):
        if s.evaluations[place] >> SCORE_BITS != key >> SCORE_BITS:
            s.evaluations[place] = with_score(key, evaluate(b))
        static = score_in(s.evaluations[place])
    s.extras[b.height] = static - plain
    return static
