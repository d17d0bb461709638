"""Short mates, proved move by move. The main search prunes, and so can miss a quiet move or a sacrifice."""

from collections.abc import Callable

from engine.checks import may_check, screens_of
from engine.ordering import NO_MOVE
from rules.board import Board


class MateFinder:
    def __init__(self, board: Board, count_node: Callable[[], None]) -> None:
        self._board = board
        self._count_node = count_node
        self._latest: dict[tuple[int, int], int] = {}
        """By side and moves left: the mate or defence that worked last, which is tried first."""

    def mate_within(self, moves: int) -> int:
        """A move with which the mover forces mate in at most that many moves, or `NO_MOVE`."""
        if not moves:
            return NO_MOVE
        self._count_node()
        board = self._board
        if moves > 1:
            tries = board.legal_moves()
        else:
            screens = screens_of(board)
            checks = [move for move in board.moves() if may_check(board, move, screens)]
            tries = list(filter(board.is_safe, checks))
        return self._first(tries, moves, lambda: self._is_lost(moves - 1))

    def _is_lost(self, moves: int) -> bool:
        """Whether the mover is mated, or will be by that many more of the enemy's moves."""
        board = self._board
        if not moves:
            return board.in_check() and not board.can_move()
        if replies := board.legal_moves():
            return not self._first(replies, moves, lambda: not self.mate_within(moves))
        return board.in_check()

    def _first(self, tries: list[int], moves: int, works: Callable[[], bool]) -> int:
        board, stage = self._board, (self._board.turn, moves)
        tries.sort()
        if (latest := self._latest.get(stage, NO_MOVE)) in tries:
            tries.insert(0, tries.pop(tries.index(latest)))
        for move in tries:
            board.make(move)
            worked = works()
            board.unmake()
            if worked:
                self._latest[stage] = move
                return move
        return NO_MOVE
