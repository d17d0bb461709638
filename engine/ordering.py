"""Which moves the search tries, and in what order. Ties go by a move's number, so the order repeats."""

from collections import defaultdict
from collections.abc import Iterator

from engine.pieces import pieces_of
from rules.board import Board, becomes_of, origin_of, target_of
from rules.board.encoding import BECOMES_SHIFT, BYTE, TARGET_SHIFT

NO_MOVE = 0
WITHOUT_BECOMING = ~(BYTE << BECOMES_SHIFT)
"""Masks off a move's promotion or new facing."""
FACINGS_TRIED = 2
"""Of the eight facings with which a move can end. One that aims at the King is always the first."""
KILLERS = 2
KILLER_MERIT = 1 << 30
VICTIM_FIRST = 16
"""Captures go by what they win, and then by the cheapest attacker."""


class Ordering:
    """Move ordering for one search, with killer moves and the history heuristic."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.pieces = pieces_of(board.rulebook.pieces)
        self._killers: defaultdict[int, list[int]] = defaultdict(list)
        self._history: dict[int, int] = {}

    def moves(self, first: int, ply: int) -> Iterator[tuple[int, bool]]:
        """Pseudo-legal moves, best first, each with whether it is quiet. They are made only as needed."""
        if first:
            yield first, not self.gain(first)
        captures = self.board.captures()
        for _, move in self._by_gain(captures, FACINGS_TRIED):
            if move != first:
                yield move, False
        tried = {first, *captures}
        quiet = self._best_facings([move for move in self.board.moves() if move not in tried], FACINGS_TRIED)
        for move in self._by_merit(quiet, ply):
            yield move, True

    def captures(self) -> list[tuple[int, int]]:
        """Pseudo-legal captures and promotions, best first, each after its gain."""
        return self._by_gain(self.board.captures(), 1)

    def reward(self, move: int, ply: int, depth: int) -> None:
        """Remember a quiet move that was a refutation."""
        self._history[move] = self._history.get(move, 0) + VICTIM_FIRST * depth * depth
        killers = self._killers[ply]
        if move not in killers:
            killers[:] = [move, *killers[: KILLERS - 1]]

    def gain(self, move: int) -> int:
        """The material that a move wins at once, less any of the mover's own that it tramples."""
        board, value = self.board, self.pieces.value
        gain = value[becomes_of(move)] - value[board.cells[origin_of(move)]] if becomes_of(move) else 0
        for square in board.victims(move):
            victim = board.cells[square]
            gain += -value[victim] if victim & board.turn else value[victim]
        return gain

    def _by_gain(self, moves: list[int], facings: int) -> list[tuple[int, int]]:
        if not moves:
            return []
        cells, value = self.board.cells, self.pieces.value
        gains = [(self.gain(move), move) for move in self._best_facings(moves, facings)]
        gains.sort(key=lambda pair: (value[cells[pair[1] & BYTE]] - VICTIM_FIRST * pair[0], pair[1]))
        return gains

    def _by_merit(self, moves: list[int], ply: int) -> list[int]:
        cells, placement = self.board.cells, self.pieces.placement
        killers, history = self._killers[ply], self._history
        ranked = []
        for move in moves:
            places = placement[cells[move & BYTE]]
            merit = history.get(move, 0) + places[move >> TARGET_SHIFT & BYTE] - places[move & BYTE]
            ranked.append((merit + KILLER_MERIT if move in killers else merit, move))
        ranked.sort(reverse=True)
        return [move for _, move in ranked]

    def _best_facings(self, moves: list[int], most: int) -> list[int]:
        """The moves, keeping of those that differ only in facing the few that aim at the most.

        Facings that cover the same squares, as opposite ones do, count as one.
        """
        facing = self.pieces.facing
        if not facing:
            return moves
        kept, alike = [], defaultdict(list)
        for move in moves:
            if move >> BECOMES_SHIFT & BYTE in facing:
                alike[move & WITHOUT_BECOMING].append(move)
            else:
                kept.append(move)
        cells, aim, reach = self.board.cells, self.pieces.aim, self.pieces.reach
        for base, group in alike.items():
            target, covering = target_of(base), dict[int, int]()
            for _, move in sorted([(-aim(cells, becomes_of(move), target), move) for move in group]):
                covering.setdefault(reach[becomes_of(move), target], move)
                if len(covering) == most:
                    break
            kept += covering.values()
        return kept
