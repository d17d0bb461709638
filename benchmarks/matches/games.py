"""Playing a match: seeded openings, each with both colours."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from benchmarks.matches.players import MatchPlayer, random_move
from engine.scores import PAWN
from rules import Color, Ending, Outcome, Position, Result, Variant

OPENING_PLIES = 4
DECISIVE = 8 * PAWN
DECISIVE_PLIES = 6
"""A game is adjudicated when both players have judged it that lopsided for this many plies running."""


class PlayedGame(NamedTuple):
    outcome: Outcome
    moves: tuple[str, ...]

    def points(self, color: Color) -> float:
        return {color: 1.0, color.other: 0.0, None: 0.5}[self.outcome.result.winner]


def opening(variant: Variant, seed: int) -> Position:
    """A random set-up and a few random plies, none of which removes a piece or gives check."""
    rng = random.Random(f"{variant.id} {seed}")
    while True:
        setup = variant.setup()
        while setup.position is None:
            setup = setup.answer(setup.random_answer(rng))
        position = setup.position
        for _ in range(OPENING_PLIES):
            move = position.move(random_move(position, rng))
            position = move.after
            if move.removed or position.in_check:
                break
        else:
            return position


def play_game(
    position: Position, players: Mapping[Color, MatchPlayer], seed: int, adjudicated: bool = True
) -> PlayedGame:
    """Play one game to its end. A draw that could be claimed is claimed."""
    moves: list[str] = []
    seen: list[str] = []
    verdicts: list[int] = []
    stood = Counter([position.key])
    while not (outcome := _ending(position, stood[position.key], verdicts if adjudicated else [])):
        move, score = players[position.turn].play(position, seed, seen)
        moves.append(move)
        verdicts.append(score if position.turn is Color.WHITE else -score)
        seen.append(position.fen)
        position = position.move(move).after
        stood[position.key] += 1
        if not position.halfmove_clock:
            seen.clear()
    return PlayedGame(outcome, tuple(moves))


def _ending(position: Position, repetitions: int, verdicts: list[int]) -> Outcome | None:
    if outcome := position.outcome(repetitions) or position.claim(repetitions):
        return outcome
    latest = verdicts[-DECISIVE_PLIES:]
    if len(latest) == DECISIVE_PLIES and (min(latest) >= DECISIVE or max(latest) <= -DECISIVE):
        return Outcome(Result.WHITE_WINS if latest[0] > 0 else Result.BLACK_WINS, Ending.ADJUDICATION)
    return None


def play_match(
    variant: Variant, player: MatchPlayer, opponent: MatchPlayer, seed: int
) -> Iterator[tuple[Color, PlayedGame]]:
    """An endless series of games, each with the colour that `player` had."""
    for number in count(seed):
        start = opening(variant, number)
        for color in Color:
            yield color, play_game(start, {color: player, color.other: opponent}, number)
