"""Our own players of a match: the computer at a level or with a peer's time, and random moves."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.matches.games import MatchPlayer, Situation, random_move
from engine.levels import best_play
from engine.player import choose, think
from engine.tree import NO_LIMIT

FIRST_GUESS = 0.02
"""The seconds that a peer is taken to use for a move before it has made any."""


@dataclass(frozen=True)
class Computer:
    level: int

    @property
    def name(self) -> str:
        return f"level {self.level}"

    def play(self, now: Situation) -> tuple[str, int]:
        """Only nodes count, so that a busy machine changes no result."""
        thought = choose(now.position, self.level, now.seed, now.seen, hurried=False)
        return thought.move, thought.score


@dataclass
class Timed:
    """A player with a stopwatch."""

    player: MatchPlayer
    seconds: float = 0
    moves: int = 0

    @property
    def name(self) -> str:
        return self.player.name

    @property
    def mean(self) -> float:
        return self.seconds / self.moves if self.moves else FIRST_GUESS

    def play(self, now: Situation) -> tuple[str, int]:
        began = time.perf_counter()
        played = self.player.play(now)
        self.seconds += time.perf_counter() - began
        self.moves += 1
        return played


@dataclass
class EqualTime:
    """The computer at its best, with a share of the time that a peer has taken for a move on average.

    As over UCI, it keeps its tables through a game.
    """

    peer: Timed
    share: float = 1
    name = "ours"
    _game: Sequence[str] | None = None

    def play(self, now: Situation) -> tuple[str, int]:
        strength, seconds = best_play(NO_LIMIT), self.share * self.peer.mean
        continuing, self._game = now.moves is self._game, now.moves
        thought = think(now.position, strength, now.seed, now.seen, seconds=seconds, continuing=continuing)
        return thought.move, thought.score


class RandomMover:
    name = "random moves"

    def play(self, now: Situation) -> tuple[str, int]:
        return random_move(now.position, random.Random(f"{now.seed} {now.position.fen}")), 0
