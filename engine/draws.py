"""Answering an offer of a draw."""

from collections.abc import Sequence

from engine.levels import MOST_SECONDS, strength_of
from engine.player import think
from rules import Color, Position

MOST_NODES = 20_000
WORSE = -150
BETTER = 50
LONG_GAME = 40
"""In moves."""
LONG_STANDSTILL = 40
"""In plies without a capture or Pawn move."""
ENDING_OFFICERS = 6
"""An ending has at most this many pieces besides Kings and Pawns."""
KINGS = 2


def accepts_draw(
    position: Position, color: Color, level: int, seed: int, seen: Sequence[Position] = ()
) -> bool:
    """Yes when `color` is clearly worse, or is no better and the game repeats or has run its course."""
    strength = strength_of(level, position.variant)
    sober = strength._replace(nodes=min(strength.nodes, MOST_NODES), error=0, lapses=0, foresight=2)
    # Given `seen`, the search would score a lost position as a draw whenever it can repeat one move.
    score = think(position, sober, seed, seconds=MOST_SECONDS).score
    score = score if color is position.turn else -score
    repeats = (earlier.key == position.key for earlier in seen)
    return score <= WORSE or (score < BETTER and (any(repeats) or _has_run_its_course(position)))


def _has_run_its_course(position: Position) -> bool:
    pieces = position.diagram.pieces.values()
    pawns = sum(piece.letter in position.variant.pawn_letters for piece in pieces)
    ending = len(pieces) - pawns - KINGS <= ENDING_OFFICERS
    played_out = ending and (not pawns or position.move_number >= LONG_GAME)
    return played_out or position.halfmove_clock >= LONG_STANDSTILL
