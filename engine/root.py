"""The root of the search: iterative deepening, with random errors added to the scores of the moves.

The result depends only on the arguments, unless the deadline comes before the nodes are spent.
"""

import random
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress

from engine.levels import Strength, finishing
from engine.mates import MateFinder
from engine.ordering import WITHOUT_BECOMING
from engine.scores import DRAW, INFINITE, MATE, MATING, Thought
from engine.search import MOST_PLIES, SHALLOW, OutOfBudget, Search, late_reduction
from rules.one_move.position import BoardPosition

USUAL_MEN = 32
CROWDING = 1.5
"""Among more men a node costs more, by this power of their number, so there are fewer nodes."""
RANKED = 150
"""The first ply scores exactly the moves that are this near the best, to put them in order."""


def search_move(
    position: BoardPosition, strength: Strength, rng: random.Random, seen: Sequence[str], deadline: float
) -> Thought:
    """`seen` holds the FENs of earlier positions. `deadline` is a value of `time.monotonic`."""
    search = Search(position, _keys(position, seen), deadline)
    if search.evaluator.has_only_to_mate():
        strength = finishing(strength)
    crowd = max(len(position.diagram.pieces) / USUAL_MEN, 1)
    root = _Root(search, strength._replace(nodes=round(strength.nodes / crowd**CROWDING)), rng)
    with suppress(OutOfBudget):
        root.run()
    return Thought(position.wrap(root.move).coordinates, root.score)


class _Root:
    """`move` and `score` are always the best so far, so that the search can be cut off at any node."""

    def __init__(self, search: Search, strength: Strength, rng: random.Random) -> None:
        self._search = search
        self._strength = strength
        self._careless = rng.random() < strength.lapses
        self._errors = errors = _misjudge(search.board.legal_moves(), strength.error, rng)
        self._moves = sorted(errors, key=lambda move: (-search.ordering.gain(move) - errors[move], move))
        self._mates = MateFinder(search.board, search.count_node)
        self._mated_in: dict[int, int] = {}
        """By move: in how many moves the enemy then mates, or 0 if not within the foresight."""
        self.move, self.score = self._moves[0], search.evaluator.score()

    def run(self) -> None:
        foresight = self._strength.foresight
        for moves in range(1, (foresight + 1) // 2 + 1):
            if mate := self._mates.mate_within(moves):
                self.move, self.score = mate, MATE - (2 * moves - 1)
                return
        for depth in range(1, MOST_PLIES):
            self._deepen(depth)
            if self._careless or len(self._moves) == 1 or MATE - abs(self.score) <= depth:
                return
            if depth >= min(foresight, 2):
                self._search.most_nodes = self._strength.nodes

    def _deepen(self, depth: int) -> None:
        """Search each move, and bring the better ones to the front."""
        moves, best, merits = self._moves, -INFINITE, {}
        for number, move in enumerate(tuple(moves)):
            alpha = best if abs(best) >= MATING else best - self._errors[move]
            score = self._judge(move, number, depth, alpha)
            merits[move] = score if abs(score) >= MATING else score + self._errors[move]
            if score > alpha:
                best, self.move, self.score = merits[move], move, score
                moves.insert(0, moves.pop(number))
        if depth == 1:
            moves.sort(key=lambda move: -merits[move])

    def _judge(self, move: int, number: int, depth: int, alpha: int) -> int:
        """A move's score. If it is no better than alpha it may be only a bound."""
        search = self._search
        quiet = not search.ordering.gain(move)
        reduction = late_reduction(depth - 1, number) if quiet and depth > SHALLOW else 0
        search.board.make(move)
        floor = alpha if depth > 1 else max(alpha - RANKED, -INFINITE)
        score = search.score_move(depth, floor, INFINITE, 0, depth > 1 and number > 0, reduction)
        if self._careless and quiet and score != DRAW:
            score = max(score, -search.evaluator.score())
        if score > alpha and (moves := self._enemy_mates_in(move)):
            score = 2 * moves - MATE
        search.board.unmake()
        return score

    def _enemy_mates_in(self, move: int) -> int:
        """In how many moves the enemy mates after `move`, which has just been made; 0 if it does not."""
        if move not in self._mated_in:
            lengths = range(1, self._strength.foresight // 2 + 1)
            self._mated_in[move] = next(filter(self._mates.mate_within, lengths), 0)
        return self._mated_in[move]


def _misjudge(moves: list[int], error: int, rng: random.Random) -> dict[int, int]:
    """An error for each move. The facings of one move share it, or their number would favour them."""
    errors = {base: round(rng.gauss(0, error)) for base in sorted({m & WITHOUT_BECOMING for m in moves})}
    return {move: errors[move & WITHOUT_BECOMING] for move in moves}


def _keys(position: BoardPosition, fens: Sequence[str]) -> Iterable[Hashable]:
    for fen in fens:
        earlier = position.variant.position(fen)
        assert isinstance(earlier, BoardPosition)
        yield earlier.board().key()
