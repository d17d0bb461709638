"""Shorthand for the tests of the rules."""

import random

import pytest
from hypothesis import given, settings

from rules import Color, Diagram, Illegal, Piece, find_variant

ORTHODOX_PERFT = {
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1": [20, 400, 8902, 197281, 4865609],
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1": [48, 2039, 97862, 4085603],
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1": [14, 191, 2812, 43238, 674624],
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1": [6, 264, 9467, 422333],
    "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8": [44, 1486, 62379, 2103487],
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10": [46, 2079, 89890, 3894594],
}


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
