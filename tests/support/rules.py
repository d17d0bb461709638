"""Shorthand for the tests of the rules."""

import random

import pytest
from hypothesis import given, settings

from rules import Color, Diagram, Illegal, Piece, find_variant


def sizes(quick, full):
    """Two pytest parameters: a small size for the default run, and a large one that is marked `full`."""
    return [pytest.param(quick, id="quick"), pytest.param(full, id="full", marks=pytest.mark.full)]


def for_examples(count, *strategies):
    """A decorator that at once calls its function on so many examples, the same ones in every run."""
    return lambda check: settings(derandomize=True, max_examples=count)(given(*strategies)(check))()


def position(game, fen=None):
    return find_variant(game).position(fen)


def arranged(game, pieces, state="w - - 0 1"):
    """The FEN of a list such as "Ke1 C(N)d4 ke10", in which capitals are White."""
    variant = find_variant(game)
    board = {}
    for item in pieces.split():
        facing, _, square = item[1:].rpartition(")")
        color = Color.WHITE if item[0].isupper() else Color.BLACK
        board[variant.square(square)] = Piece(item[0].upper(), color, facing[1:] or None)
    return f"{Diagram(variant, board).fen.split()[0]} {state}"


def placed(game, pieces, state="w - - 0 1"):
    return position(game, arranged(game, pieces, state))


def play(start, moves):
    """The position after moves separated by spaces. The same side moves again after `--`."""
    for text in moves.split():
        start = passed(start) if text == "--" else start.read(text).move.after
    return start


def passed(before):
    board, side, castling, _, *rest = before.fen.split()
    return before.variant.position(" ".join([board, "b" if side == "w" else "w", castling, "-", *rest]))


def coordinates(here, origin=""):
    return {move.coordinates for move in here.legal_moves() if origin in ("", move.origin.name)}


def refusal(here, text, kind=Illegal):
    with pytest.raises(kind) as refused:
        here.read(text)
    return refused.value


def random_move(here, rng):
    """A random legal move, leaning to captures so that games reach their endings."""
    if not here.variant.stepped:
        moves = here.legal_moves()
        return max(rng.choices(moves, k=2), key=lambda move: len(move.removed))
    draft = here.draft()
    while draft.problem or (not draft.spent and rng.random() < 0.7):
        steps = list(draft.steps())
        rng.shuffle(steps)
        longer = (draft.add(step.coordinates) for step in steps)
        following = next((candidate for candidate in longer if candidate.can_finish()), None)
        if following is None:
            break
        draft = following
    return draft.finish()


def random_start(variant, rng):
    setup = variant.setup()
    while setup.question:
        setup = setup.answer(setup.random_answer(rng))
    return setup.position


def random_game(start, seed, plies):
    """Each position of a seeded game, with the move played in it."""
    rng, here = random.Random(seed), start
    for _ in range(plies):
        if not here.can_move():
            return
        move = random_move(here, rng)
        yield here, move
        here = move.after


def reach(here, square):
    """The names of the squares that a piece reaches, by kind."""
    found = {}
    for target, kind in here.diagram.reach(here.variant.square(square)):
        found.setdefault(kind, set()).add(target.name)
    return found
