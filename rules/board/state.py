"""Where the pieces stand, and making and unmaking moves. What is legal is the concern of `Board`.

Only `put`, `make` and `unmake` change a board, so several threads may read one.
"""

from collections.abc import Mapping
from typing import Self

from rules.board.encoding import (
    BECOMES_SHIFT,
    BLACK,
    BOTH,
    BYTE,
    CASTLE,
    EN_PASSANT,
    EXTRA_SHIFT,
    KIND_MASK,
    LONG_STEP,
    RETREAT,
    ROYAL,
    SHOT,
    TARGET_SHIFT,
    TRICKY,
    TURN,
    WHITE,
    becomes_of,
    extra_of,
    origin_of,
    target_of,
)
from rules.board.rulebook import Rulebook

NONE_PASSED: Mapping[int, int] = {}

Edits = tuple[tuple[int, int], ...]
"""Pairs of a square and the piece code on it."""
Undo = tuple[int, int, int, Edits, int, Mapping[int, int], int]
"""A move, and from before it: the codes on its origin and target (or `Edits`), rights, passed and clock."""


class BoardState:
    __slots__ = ("_undo", "cells", "clock", "kings", "men", "movers", "passed", "rights", "rulebook", "turn")

    def __init__(self, rulebook: Rulebook, turn: int, rights: int, passed: Mapping[int, int], clock: int):
        """An empty board, to be filled with `put`."""
        self.rulebook = rulebook
        self.movers = rulebook.pieces.movers
        self.cells = [0] * rulebook.grid.size
        self.men: dict[int, set[int]] = {WHITE: set(), BLACK: set()}
        self.kings: dict[int, int] = {}
        self.turn = turn
        self.rights = rights
        self.passed = passed
        """The en passant squares, each with the square of its Pawn."""
        self.clock = clock
        self._undo: list[Undo] = []

    def copy(self) -> Self:
        """The same position, without the moves that led to it."""
        board = object.__new__(type(self))
        board.rulebook, board.movers, board._undo = self.rulebook, self.movers, []
        board.turn, board.rights, board.passed, board.clock = self.turn, self.rights, self.passed, self.clock
        board.cells = self.cells.copy()
        board.men = {WHITE: self.men[WHITE].copy(), BLACK: self.men[BLACK].copy()}
        board.kings = self.kings.copy()
        return board

    def put(self, square: int, code: int) -> None:
        """Replace whatever is on a square; 0 empties it."""
        if self.cells[square]:
            self.men[self.cells[square] & BOTH].remove(square)
        self.cells[square] = code
        if code:
            self.men[code & BOTH].add(square)
            if code & ROYAL:
                self.kings[code & BOTH] = square

    def victims(self, move: int) -> tuple[int, ...]:
        origin, target, kind = move & BYTE, move >> TARGET_SHIFT & BYTE, move & KIND_MASK
        if not move & TRICKY:
            return (target,) if self.cells[target] else ()
        if kind in (EN_PASSANT, SHOT):
            return (extra_of(move),)
        if kind in (CASTLE, TURN):
            return ()
        step = (target - origin) // extra_of(move)
        prey = BOTH if kind == RETREAT else self.turn ^ BOTH
        return tuple(at for at in range(origin + step, target + step, step) if self.cells[at] & prey)

    def make(self, move: int) -> None:
        if move & TRICKY:
            self._make_tricky(move)
            return
        cells, side, kept = self.cells, self.turn, self.rulebook.rights_kept
        origin, target = move & BYTE, move >> TARGET_SHIFT & BYTE
        code, taken = cells[origin], cells[target]
        self._undo.append((move, code, taken, (), self.rights, self.passed, self.clock))
        cells[origin] = 0
        cells[target] = move >> BECOMES_SHIFT & BYTE or code
        men = self.men[side]
        men.remove(origin)
        men.add(target)
        if code & ROYAL:
            self.kings[side] = target
        if taken:
            self.men[side ^ BOTH].remove(target)
        self.rights &= kept[origin] & kept[target] & ~(move >> EXTRA_SHIFT)
        self.passed = self.rulebook.passed[move] if move & KIND_MASK == LONG_STEP else NONE_PASSED
        self.clock = 0 if taken or self.movers[code].pawn else self.clock + 1
        self.turn = side ^ BOTH

    def _edits(self, move: int) -> dict[int, int]:
        """The squares that a move changes, each with its new code."""
        origin = origin_of(move)
        edits = dict.fromkeys((origin, *self.victims(move)), 0)
        edits[target_of(move)] = becomes_of(move) or self.cells[origin]
        if move & KIND_MASK == CASTLE:
            castle = self.rulebook.castles[extra_of(move)]
            edits[castle.corner], edits[castle.corner_to] = 0, self.cells[castle.corner]
        return edits

    def _make_tricky(self, move: int) -> None:
        victims, edits = self.victims(move), self._edits(move)
        before = tuple([(square, self.cells[square]) for square in edits])
        self._undo.append((move, 0, 0, before, self.rights, self.passed, self.clock))
        for square, code in edits.items():
            self.put(square, code)
            self.rights &= self.rulebook.rights_kept[square]
        self.passed = NONE_PASSED
        self.clock = 0 if victims else self.clock + 1
        self.turn ^= BOTH

    def unmake(self) -> None:
        move, code, taken, edits, self.rights, self.passed, self.clock = self._undo.pop()
        side = self.turn = self.turn ^ BOTH
        if edits:
            for square, code in edits:
                self.put(square, code)
            return
        origin, target = move & BYTE, move >> TARGET_SHIFT & BYTE
        self.cells[origin] = code
        self.cells[target] = taken
        men = self.men[side]
        men.remove(target)
        men.add(origin)
        if code & ROYAL:
            self.kings[side] = origin
        if taken:
            self.men[side ^ BOTH].add(target)
