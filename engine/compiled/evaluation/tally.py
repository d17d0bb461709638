"""Weighing one term, and reading a pair."""

from engine.compiled.jit import compiled
from engine.compiled.state import FastBoard
from engine.compiled.terms import HALF_PAIR, ONE

STAGES = 256


@compiled
def weigh(b: FastBoard, side: int, term: int, times: int) -> int:
    """The pair, for White, of a term that applies to `side` that often, in parts of `ONE`."""
    times *= 1 - 2 * side
    if b.tracing:
        b.trace[term] += times
    return b.weights[term] * times


@compiled
def stage_of(b: FastBoard) -> int:
    """From `STAGES` at the start of a game to 0 when only Kings and Pawns are left."""
    return min((b.forces[0] + b.forces[1]) * STAGES // b.full_force, STAGES)


@compiled
def blend(b: FastBoard, pair: int) -> int:
    """The score that a pair stands for at this stage of the game, for the side to move."""
    pair *= 1 - 2 * b.side
    middle = pair << HALF_PAIR >> HALF_PAIR
    ending, stage = pair - middle >> HALF_PAIR, stage_of(b)
    return (middle * stage + ending * (STAGES - stage)) // (STAGES * ONE)
