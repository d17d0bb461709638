"""Shorthand for the engine's tests. The engine gets all the time it needs, so that only nodes count."""

from benchmarks.matches.games import Opening, Situation, play_game
from benchmarks.matches.players import Computer, RandomMover
from rules import VARIANTS, Color, Ending

GAMES = [variant.id for variant in VARIANTS]
ONE_MOVE_GAMES = [variant.id for variant in VARIANTS if not variant.stepped]
RANDOM = 0
"""The level that plays at random."""


def think(position, level, seed=0, seen=()):
    """The computer's move, and its score."""
    coordinates, score = Computer(level).play(Situation(position, seed, seen))
    return position.move(coordinates), score


def reply(position, level, seed=0, seen=()):
    return think(position, level, seed, seen)[0]


def play_out(position, white, black, seed=0):
    """A game between two levels, to its end on the board."""
    levels = {Color.WHITE: white, Color.BLACK: black}
    players = {
        color: RandomMover() if level == RANDOM else Computer(level) for color, level in levels.items()
    }
    return play_game(Opening(position), players, seed, adjudicated=False)


def is_mate(position):
    return (outcome := position.outcome()) is not None and outcome.ending is Ending.CHECKMATE


def mates_in_one(position):
    """Every mating move, found by trying all the legal moves."""
    return [move for move in position.legal_moves() if move.after.in_check and is_mate(move.after)]
