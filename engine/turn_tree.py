"""The search of Combination Chess. A beam search builds the turns to choose from, one play at a time."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import isqrt
from typing import NamedTuple

import numpy as np

from engine.boards import GameBoard
from engine.compiled.board import key_of, origin_of, pack, target_of
from engine.compiled.combination.plays import gain_of_play, list_plays, make_play, via_of
from engine.compiled.combination.search import END, TURN_DEPTH, search_plays
from engine.compiled.combination.steps import end_turn, is_in_check, may_end
from engine.compiled.combination.turns import mates_again, walk_turns
from engine.compiled.encoding import BECOMES_MASK, STEP
from engine.compiled.evaluation.total import glance
from engine.scores import INFINITE
from engine.tree import Choice, Tree
from rules import Position

FEWEST_PLAYS, MOST_PLAYS = 6, 120
"""Tried after each unfinished turn. Twice as many are tried to begin one."""
MOST_UNFINISHED = 24
BEAM_SHARE = 60
"""The beam scores about one turn for this many of the search's nodes."""
SPARE_HALF = 40
"""What it costs to leave a half unspent."""
MOST_KNOWN_MATES = 8


class _FinishedTurn(NamedTuple):
    score: int
    choice: Choice
    spare: int
    """The halves that it leaves unspent."""


class TurnTree(Tree):
    def __init__(self, board: GameBoard, position: Position, seen: Sequence[Position]) -> None:
        super().__init__(board, position, seen)
        self._mates: list[Choice] = []
        """The opponent's mates that have been found. They often work against the next turn too."""

    def first_choice(self, line: tuple[int, ...]) -> Choice:
        return line[: line.index(END)] if END in line else ()

    def choices(self, nodes: int, careless: bool) -> list[Choice]:
        b, budget = self.b, nodes // BEAM_SHARE
        tried = min(max(isqrt(3 * budget), FEWEST_PLAYS), MOST_PLAYS)
        kept = min(max(budget // (2 * tried), 1), MOST_UNFINISHED)
        unfinished: list[list[tuple[int, Choice]]] = [[] for _ in range(b.turn_halves)] + [[(0, ())]]
        finished: dict[int, _FinishedTurn] = {}
        met: set[int] = set()
        for halves in range(b.turn_halves, 0, -1):
            width = 1 + kept // 2 if halves % 2 else kept
            for _, begun in sorted(unfinished[halves], reverse=True)[:width]:
                for choice in self._continuations(begun, tried if begun else 2 * tried, careless):
                    if (key := key_of(b)) in met or (finished and self.spent):
                        continue
                    met.add(key)
                    if b.halves:
                        score = glance(b) if careless else search_plays(self.s, b, 0, -INFINITE, INFINITE)
                        unfinished[b.halves].append((score, choice))
                    if may_end(b):
                        turn = self._end(choice, careless)
                        finished.setdefault(key_of(b), turn)
        # A turn that stops early looks odd, so it is a choice only if it is better than any that does not.
        bar = max((turn.score for turn in finished.values() if not turn.spare), default=-2 * INFINITE)
        worthy = (turn for turn in finished.values() if not turn.spare or turn.score > bar)
        return [turn.choice for turn in sorted(worthy, reverse=True)] or self.every_turn()[: 4 * tried]

    def _continuations(self, begun: Choice, most: int, careless: bool) -> Iterator[Choice]:
        """The unfinished turn with each promising play added. Each is on the board when yielded."""
        b = self.b
        for play in begun:
            make_play(b, play)
        height = b.height
        self.evaluate()
        if careless:
            b.cover[b.side ^ 1] = 0
        list_plays(self.s, b, True, is_in_check(b, b.side))
        merits = np.asarray(b.merits)[b.floor : b.top].tolist()
        for _, play in sorted(zip(merits, self.listed(), strict=True), reverse=True)[:most]:
            make_play(b, play)
            yield (*begun, play)
            self.unmake(height)
        self.unmake()

    def _end(self, choice: Choice, careless: bool) -> _FinishedTurn:
        """End the turn that is on the board, and score it."""
        spare = self.b.halves
        end_turn(self.b)
        score = self.search(1, -INFINITE, INFINITE)
        score = self.at_face_value(score) if careless else score
        return _FinishedTurn(score - SPARE_HALF * spare, choice, spare)

    def every_turn(self) -> list[Choice]:
        return self._walk(False)

    def make(self, choice: Choice) -> None:
        for play in choice:
            make_play(self.b, play)
        end_turn(self.b)

    def is_quiet(self, choice: Choice) -> bool:
        return not any(gain_of_play(self.b, play) for play in choice)

    def family(self, choice: Choice) -> Choice:
        return choice

    def search(self, effort: int, alpha: int, beta: int) -> int:
        return -search_plays(self.s, self.b, effort - 1, -beta, -alpha)

    def depth(self, effort: int) -> int:
        return 1 + effort // TURN_DEPTH

    def reduction(self, effort: int, number: int, quiet: bool) -> int:
        return min(max(number.bit_length() - 2, 0) * 2 // 3, effort - 1)

    def mate_within(self, moves: int) -> Choice | None:
        for mate in self._mates:
            if mates_again(self.s, self.b, *(*mate, 0, 0, 0)[:4]):
                return mate
        found = self._walk(True)
        self._mates = [*found, *self._mates][:MOST_KNOWN_MATES]
        return found[0] if found else None

    def foresight(self, plies: int) -> int:
        return 2 if plies else 0

    def spell(self, choice: Choice, line: tuple[int, ...]) -> tuple[str, ...]:
        whole = line[: len(line) - line[::-1].index(END)] if END in line else ()
        turns = [choice, *(tuple(plays) for ends, plays in groupby(whole, END.__eq__) if not ends)]
        return tuple(self.board.spell_steps(step for play in turn for step in _steps(play)) for turn in turns)

    def _walk(self, only_mate: bool) -> list[Choice]:
        """Turns as their steps, which `make` can play like plays."""
        s = self.s
        s.salt, s.turn_count = hash((s.salt, 1)), 0
        walk_turns(s, self.b, only_mate, 0)
        return [tuple(filter(None, steps)) for steps in np.asarray(s.turns)[: s.turn_count].tolist()]


def _steps(play: int) -> tuple[int, ...]:
    if via := via_of(play):
        return pack(origin_of(play), via, STEP, 0), pack(via, target_of(play), STEP, 0) | play & BECOMES_MASK
    return (play,)
