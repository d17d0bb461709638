"""What the record tests share."""

import pytest

from benchmarks.matches.games import random_start
from rules import RulesError, find_variant
from rules.records import read_records
from tests.support.paths import DATA

FINAL = DATA / "games" / "super-final-1988.pgn"


def games(text, variant=None, fen=None):
    return list(read_records(text, variant and find_variant(variant), fen))


def game(text, variant=None, fen=None):
    (only,) = games(text, variant, fen)
    return only


def sans(record):
    return " ".join(move.san for move in record.moves)


def refusal(text, variant=None, fen=None):
    with pytest.raises(RulesError) as caught:
        games(text, variant, fen)
    return caught.value


def random_move(position, rng):
    if not position.variant.stepped:
        return rng.choice(position.legal_moves())
    while True:
        draft = position.draft()
        for _ in range(rng.randint(1, 4)):
            if steps := draft.steps():
                draft = draft.add(rng.choice(steps).coordinates)
        if draft.problem is None:
            return draft.finish()


def random_game(variant, rng, plies):
    """A random set-up and up to so many random moves from it."""
    start = random_start(variant, rng)
    position, moves = start, []
    while len(moves) < plies and position.outcome() is None:
        moves.append(random_move(position, rng))
        position = moves[-1].after
    return start, moves
