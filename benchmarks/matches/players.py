"""The players of a match: the computer at a level, random moves, and Stockfish."""

import os
import random
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

import chess
import chess.engine

from engine import Thought
from engine.levels import STRENGTHS
from engine.player import think
from engine.scores import MATE
from rules import Position

NO_HURRY = 3600.0
"""Seconds for a move: so many that only nodes count, and a busy machine changes no result."""
STOCKFISH_DEPTH = 7
"""A Stockfish limited to 1900 or less has picked its move by this depth, so more would change nothing."""
STOP_CHANCE = 0.1


class MatchPlayer(Protocol):
    @property
    def name(self) -> str: ...

    def play(self, position: Position, seed: int, seen: Sequence[str]) -> Thought:
        """Choose a move. A player that does not evaluate positions gives a score of zero."""


@dataclass(frozen=True)
class Computer:
    level: int
    divisor: int = 1
    """The level's node budget is divided by this."""

    @property
    def name(self) -> str:
        return f"level {self.level}" + (f" (1/{self.divisor} of its nodes)" if self.divisor > 1 else "")

    def play(self, position: Position, seed: int, seen: Sequence[str]) -> Thought:
        strength = STRENGTHS[self.level]
        return think(position, strength._replace(nodes=strength.nodes // self.divisor), seed, seen, NO_HURRY)


class RandomMover:
    name = "random moves"

    def play(self, position: Position, seed: int, seen: Sequence[str]) -> Thought:
        return Thought(random_move(position, random.Random(f"{seed} {position.fen}")), 0)


def random_move(position: Position, rng: random.Random) -> str:
    """Any legal move; where a turn is built from steps, random steps that seldom stop early."""
    if not position.variant.stepped:
        return rng.choice(sorted(move.coordinates for move in position.legal_moves()))
    draft = position.draft()
    while (steps := draft.steps()) and (draft.problem or rng.random() > STOP_CHANCE):
        draft = draft.add(rng.choice(steps).coordinates)
    return draft.finish().coordinates


@dataclass(frozen=True)
class Stockfish:
    process: chess.engine.SimpleEngine
    elo: int

    @property
    def name(self) -> str:
        return f"{self.process.id['name']} at UCI_Elo {self.elo}"

    def play(self, position: Position, seed: int, seen: Sequence[str]) -> Thought:
        limit = chess.engine.Limit(depth=STOCKFISH_DEPTH)
        options = {"UCI_LimitStrength": True, "UCI_Elo": self.elo}
        board = _with_history(position, seen)
        played = self.process.play(board, limit, game=seed, info=chess.engine.INFO_SCORE, options=options)
        assert played.move
        return Thought(played.move.uci(), played.info["score"].relative.score(mate_score=MATE))


def _with_history(position: Position, seen: Sequence[str]) -> chess.Board:
    """The position with the moves that led to it, so that Stockfish too knows a repetition."""
    first, *later = (*seen, position.fen)
    board = chess.Board(first)
    for fen in later:
        placement = fen.split()[0]
        for move in list(board.legal_moves):
            board.push(move)
            if board.board_fen() == placement:
                break
            board.pop()
    return board


@contextmanager
def stockfish(elo: int) -> Iterator[Stockfish]:
    path = shutil.which("stockfish", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
    if path is None:
        raise SystemExit("Stockfish is not on the PATH. On Debian: apt-get install stockfish")
    with chess.engine.SimpleEngine.popen_uci(path) as process:
        yield Stockfish(process, elo)
