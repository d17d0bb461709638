"""Random moves for the benchmarks to play. A turn of steps uses as many steps as it can."""

import random

from rules import Move, Position


def random_move(position: Position, rng: random.Random) -> Move:
    if not position.variant.stepped:
        return rng.choice(position.legal_moves())
    draft = position.draft()
    while steps := draft.steps():
        draft = draft.add(rng.choice(steps).coordinates)
    return draft.finish()
