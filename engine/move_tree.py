"""The search of a game whose turn is one move."""

from engine.compiled.encoding import BECOMES_MASK
from engine.compiled.one_move.exchanges import gain_of
from engine.compiled.one_move.make import in_check, list_legal_moves, make
from engine.compiled.one_move.mates import prove
from engine.compiled.one_move.search import search
from engine.tree import Choice, Tree
from rules.one_move.position import BoardPosition

FULL_MOVES = 3
"""Quiet moves after these are first searched less deeply."""


class MoveTree(Tree):
    def first_choice(self, line: tuple[int, ...]) -> Choice:
        return line[:1]

    def choices(self, nodes: int, careless: bool) -> list[Choice]:
        list_legal_moves(self.b)
        return [(move,) for move in sorted(self.listed(), key=lambda move: (-gain_of(self.b, move), move))]

    def make(self, choice: Choice) -> None:
        make(self.b, choice[0])

    def is_quiet(self, choice: Choice) -> bool:
        return not gain_of(self.b, choice[0])

    def family(self, choice: Choice) -> Choice:
        return (choice[0] & ~BECOMES_MASK,)

    def search(self, effort: int, alpha: int, beta: int) -> int:
        return -search(self.s, self.b, effort - 1, -beta, -alpha, beta - alpha == 1, in_check(self.b))

    def depth(self, effort: int) -> int:
        return effort

    def reduction(self, effort: int, number: int, quiet: bool) -> int:
        return (
            0
            if number < FULL_MOVES or not quiet
            else max(min((effort * number).bit_length() // 2 - 1, effort - 2), 0)
        )

    def mate_within(self, moves: int) -> Choice | None:
        move = prove(self.s, self.b, 2 * moves - 1)
        return (move,) if move and not self.s.halted else None

    def foresight(self, plies: int) -> int:
        return plies

    def spell(self, choice: Choice, line: tuple[int, ...]) -> tuple[str, ...]:
        position, spelt = self.position, []
        for move in (*choice, *line):
            assert isinstance(position, BoardPosition)
            wrapped = position.wrap(self.board.packed_move(move))
            spelt.append(wrapped.coordinates)
            position = wrapped.after
        return tuple(spelt)
