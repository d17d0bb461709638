"""What the root needs of a game's search, whether a move is one move or a Combination turn."""

import mmap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from math import log

import numpy as np

from engine.boards import GameBoard
from engine.compiled.board import key_of, rewind
from engine.compiled.evaluation.endings import has_only_to_mate
from engine.compiled.evaluation.total import evaluate, glance
from engine.compiled.memory import is_spent
from engine.compiled.state import MOST_ENTRIES, Search
from engine.scores import DRAW
from rules import Position

Choice = tuple[int, ...]
"""A move of the compiled board, or the plays of a turn."""

NO_LIMIT = 1 << 62
REDUCTION = 0.42
"""Times the logarithms of the depth and of the number of moves tried."""
FEWEST_ENTRIES = 1 << 12


@cache
def search_state() -> Search:
    """The `Search` that all of this process's searches use, unless they are given another."""
    return new_search()


def new_search() -> Search:
    s = Search()
    with suppress(AttributeError, OSError):  # Large pages make scattered reads quicker, where they exist.
        s.data.madvise(mmap.MADV_HUGEPAGE)
    s.reductions[1:, 1:] = [
        [int(0.7 + REDUCTION * log(depth) * log(tried)) for tried in range(1, 64)] for depth in range(1, 64)
    ]
    return s


class Tree(ABC):
    """One search of one position. After `forget` nothing is left of the one before, so it repeats exactly."""

    def __init__(self, board: GameBoard, position: Position, seen: Sequence[Position]) -> None:
        self.position = position
        self.board = board
        self.b = board.load(position, seen)
        self.s = search_state()
        self.s.nodes, self.s.most_nodes = 0, NO_LIMIT

    def forget(self, nodes: int) -> None:
        """Empty the tables, with room for a search of about that many nodes."""
        s, entries = self.s, min(max(1 << nodes.bit_length(), FEWEST_ENTRIES), MOST_ENTRIES)
        s.entry_mask = entries - 1
        s.entries[:entries] = s.evaluations[:entries] = s.history[:] = 0
        s.killers[:] = s.proofs[:] = s.arrivals[:] = s.statics[:] = s.extras[:] = 0

    def widen_tables(self) -> None:
        """Keep what the last search found, unless its tables had no room for the searches of a whole game."""
        if self.s.entry_mask < MOST_ENTRIES - 1:
            self.forget(MOST_ENTRIES)

    @property
    def spent(self) -> bool:
        return is_spent(self.s)

    def evaluate(self) -> int:
        return evaluate(self.b)

    def at_face_value(self, score: int) -> int:
        """The score of a choice that has been made, to a player who overlooks threats, but not draws."""
        return score if score == DRAW else max(score, -glance(self.b))

    def has_only_to_mate(self) -> bool:
        return has_only_to_mate(self.b, self.b.side)

    def unmake(self, height: int = 0) -> None:
        """Go back to the root, or to that height."""
        rewind(self.b, height)

    def result(self, choice: Choice) -> int:
        """The key of the position that a choice leads to."""
        self.make(choice)
        key = key_of(self.b)
        self.unmake()
        return key

    def listed(self) -> list[int]:
        """The moves that were listed last."""
        moves: list[int] = np.asarray(self.b.moves)[self.b.floor : self.b.top].tolist()
        return moves

    def best_line(self) -> tuple[int, ...]:
        """What the last search expects to follow the choice that has been made."""
        height = self.b.height
        return tuple(np.asarray(self.s.line)[height, : self.s.line_length[height]].tolist())

    @abstractmethod
    def first_choice(self, line: tuple[int, ...]) -> Choice:
        """The choice with which a `best_line` begins. It is empty if the line holds no whole one."""

    @abstractmethod
    def choices(self, nodes: int, careless: bool) -> list[Choice]:
        """The legal choices worth searching with that many nodes, the likeliest first. At least one."""

    def every_turn(self) -> list[Choice]:
        """Where `choices` leaves some out: a turn for each position that one can end in."""
        return []

    @abstractmethod
    def make(self, choice: Choice) -> None: ...

    @abstractmethod
    def is_quiet(self, choice: Choice) -> bool:
        """At the root: whether it wins no material."""

    @abstractmethod
    def family(self, choice: Choice) -> Choice:
        """Choices of one family share their random error, or their number would favour them."""

    @abstractmethod
    def search(self, effort: int, alpha: int, beta: int) -> int:
        """The score, for its maker, of the choice that has been made. An effort of 1 tries only captures."""

    @abstractmethod
    def depth(self, effort: int) -> int:
        """How many plies that effort reaches."""

    @abstractmethod
    def reduction(self, effort: int, number: int, quiet: bool) -> int:
        """With how much less effort the choice that is that far down the list is first tried."""

    @abstractmethod
    def mate_within(self, moves: int) -> Choice | None:
        """How the side to move forces mate in that many moves, if it can and the search was not halted."""

    @abstractmethod
    def foresight(self, plies: int) -> int:
        """How many plies of mates are proved for a level that asks for that many."""

    @abstractmethod
    def spell(self, choice: Choice, line: tuple[int, ...]) -> tuple[str, ...]:
        """A choice and its `best_line` in coordinates."""
