"""Playing a match: seeded openings, each with both colours."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple, Protocol

from engine.scores import PAWN
from rules import Color, Ending, Outcome, Position, Result, Variant
from rules.variant import NO_OPTIONS

OPENING_PLIES = 4
STOP_CHANCE = 0.1
DECISIVE = 8 * PAWN
DECISIVE_PLIES = 6
"""A game is adjudicated when both players have judged it that lopsided for this many plies running."""
LEVEL = PAWN // 5
LEVEL_PLIES = 30
"""And drawn when both have judged it that level for this many plies, with no capture or Pawn move."""


class Opening(NamedTuple):
    start: Position
    moves: tuple[str, ...] = ()


class Situation(NamedTuple):
    """What a player is told when it is to move."""

    position: Position
    seed: int = 0
    seen: Sequence[Position] = ()
    """The earlier positions since the last capture or Pawn move."""
    moves: Sequence[str] = ()
    """From `start`, which only another program needs."""
    start: Position | None = None


class MatchPlayer(Protocol):
    @property
    def name(self) -> str: ...

    def play(self, now: Situation) -> tuple[str, int]:
        """A move and its score. A player that does not evaluate positions gives a score of zero."""


class Misunderstood(Exception):
    """Another program has a different position from ours. The game counts as a draw."""


class PlayedGame(NamedTuple):
    outcome: Outcome
    moves: tuple[str, ...]

    def points(self, color: Color) -> float:
        return {color: 1.0, color.other: 0.0, None: 0.5}[self.outcome.result.winner]


def random_move(position: Position, rng: random.Random) -> str:
    """Any legal move; where a turn is built from steps, random steps that seldom stop early."""
    if not position.variant.stepped:
        return rng.choice(sorted(move.coordinates for move in position.legal_moves()))
    draft = position.draft()
    while (steps := draft.steps()) and (draft.problem or rng.random() > STOP_CHANCE):
        draft = draft.add(rng.choice(steps).coordinates)
    return draft.finish().coordinates


def random_start(variant: Variant, rng: random.Random, options: Mapping[str, str] = NO_OPTIONS) -> Position:
    setup = variant.setup(options)
    while setup.position is None:
        setup = setup.answer(setup.random_answer(rng))
    return setup.position


def random_opening(start: Position, rng: random.Random) -> Opening | None:
    """A few random plies, unless one of them removes a piece or gives check."""
    position, moves = start, []
    for _ in range(OPENING_PLIES):
        move = position.move(random_move(position, rng))
        position = move.after
        moves.append(move.coordinates)
        if move.removed or position.in_check:
            return None
    return Opening(start, tuple(moves))


def opening(variant: Variant, seed: int, options: Mapping[str, str] = NO_OPTIONS) -> Opening:
    """A random set-up and a `random_opening`."""
    rng = random.Random(f"{variant.id} {seed}")
    while not (found := random_opening(random_start(variant, rng, options), rng)):
        pass
    return found


def play_game(
    begun: Opening, players: Mapping[Color, MatchPlayer], seed: int, adjudicated: bool = True
) -> PlayedGame:
    """Play one game to its end. The rules check every move, and a draw that could be claimed is claimed."""
    position, moves = begun.start, list[str]()
    seen: list[Position] = []
    verdicts: list[int] = []
    stood = Counter([position.key])
    while not (outcome := _ending(position, stood[position.key], verdicts if adjudicated else [])):
        if len(moves) < len(begun.moves):
            move = begun.moves[len(moves)]
        else:
            try:
                move, score = players[position.turn].play(Situation(position, seed, seen, moves, begun.start))
            except Misunderstood:
                return PlayedGame(Outcome(Result.DRAW, Ending.ABORTED), tuple(moves))
            verdicts.append(score if position.turn is Color.WHITE else -score)
        moves.append(move)
        seen.append(position)
        position = position.move(move).after
        stood[position.key] += 1
        if not position.halfmove_clock:
            seen.clear()
    return PlayedGame(outcome, tuple(moves))


def _ending(position: Position, repetitions: int, verdicts: list[int]) -> Outcome | None:
    if outcome := position.outcome(repetitions) or position.claim(repetitions):
        return outcome
    result = adjudicate(verdicts, position.halfmove_clock)
    return Outcome(result, Ending.ADJUDICATION) if result else None


def adjudicate(verdicts: Sequence[int], clock: int) -> Result | None:
    """`verdicts` are the players' scores for White, ply by ply."""
    latest = verdicts[-DECISIVE_PLIES:]
    if len(latest) == DECISIVE_PLIES and (min(latest) >= DECISIVE or max(latest) <= -DECISIVE):
        return Result.WHITE_WINS if latest[0] > 0 else Result.BLACK_WINS
    if min(clock, len(verdicts)) >= LEVEL_PLIES and max(map(abs, verdicts[-LEVEL_PLIES:])) <= LEVEL:
        return Result.DRAW
    return None


def play_match(
    variant: Variant,
    player: MatchPlayer,
    opponent: MatchPlayer,
    seed: int,
    options: Sequence[Mapping[str, str]] = (NO_OPTIONS,),
) -> Iterator[tuple[Color, PlayedGame]]:
    """Games without end, each with the colour that `player` had. The openings take `options` in turn."""
    for number in count(seed):
        begun = opening(variant, number, options[number % len(options)])
        for color in Color:
            yield color, play_game(begun, {color: player, color.other: opponent}, number)
