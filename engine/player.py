"""Choosing a move at a level: the budget, the deadline, and the search that suits the game."""

import random
import time
from collections.abc import Sequence

from engine.combination.search import search_turn
from engine.levels import LEVELS, MOST_SECONDS, Strength, strength_of
from engine.root import search_move
from engine.scores import Thought
from rules import Illegal, Position
from rules.games.combination.position import CombinationPosition
from rules.one_move.position import BoardPosition

OPENING_MOVES = 6
OPENING_ERROR = 6
"""Even the best level errs this much in its first moves, so that games vary."""
LONGEST_THOUGHT = 86_400
SECONDS_IN_HAND = 0.1
"""The share of the time that is reserved for stopping and answering."""


def choose(
    position: Position, level: int, seed: int, seen: Sequence[str] = (), seconds: float | None = None
) -> Thought:
    """The computer's move. The same arguments give the same move, unless time runs out before the nodes do.

    `seen` holds the FENs of the game's earlier positions since the last capture or Pawn move. `seconds`
    replaces the usual limit; given more than usual, the top level also searches more nodes.
    """
    strength = strength_of(level)
    seconds = MOST_SECONDS if seconds is None else seconds
    if not 0 < seconds <= LONGEST_THOUGHT:
        raise Illegal(f"The time to think must be above zero and at most {LONGEST_THOUGHT:,} seconds.")
    if level == LEVELS[-1] and seconds > MOST_SECONDS:
        strength = strength._replace(nodes=round(strength.nodes * seconds / MOST_SECONDS))
    if position.move_number <= OPENING_MOVES:
        strength = strength._replace(error=max(strength.error, OPENING_ERROR))
    return think(position, strength, seed, seen, seconds)


def think(position: Position, strength: Strength, seed: int, seen: Sequence[str], seconds: float) -> Thought:
    """Like `choose`, but with any `Strength`."""
    deadline = time.monotonic() + seconds * (1 - SECONDS_IN_HAND)
    if not position.can_move():
        ending = "checkmate" if position.in_check else "stalemate"
        raise Illegal(f"{position.turn.label} has no move: the position is {ending}.")
    rng = random.Random(f"{seed} {position.fen}")
    if isinstance(position, BoardPosition):
        return search_move(position, strength, rng, seen, deadline)
    assert isinstance(position, CombinationPosition)
    return search_turn(position, strength, rng, seen, deadline)
