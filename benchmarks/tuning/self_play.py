"""Quick games between two evaluations. They stay on the compiled boards: the rules would double the time."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from benchmarks.matches.games import adjudicate
from benchmarks.tuning.odds import training_opening
from benchmarks.tuning.samples import Samples
from engine.boards import GameBoard
from engine.compiled.board import is_repeated
from engine.compiled.one_move.make import in_check
from engine.player import open_tree
from engine.scores import INFINITE, MATING
from engine.tree import NO_LIMIT, Choice, Tree, new_search
from rules import Color, Position, Result, Variant
from rules.lazy import LazyTable

UNEVEN_GAMES = 4
"""One game in this many starts with uneven material."""
FIRST_EFFORT = 2
OVERRUN = 4
"""A round of the search that has begun may take the nodes to this many times what was planned."""

BoardMaker = Callable[[str], GameBoard]
"""A board with a player's weights, for the game on some terms."""


class QuickPly(NamedTuple):
    score: int
    quiet: bool
    side: int
    rights: int
    cells: bytes
    choice: Choice


class QuickPlayer:
    """It searches from the position itself, and remembers from move to move. `Root` would cost too much."""

    def __init__(self, boards: BoardMaker, nodes: int) -> None:
        self._boards = LazyTable[str, GameBoard](boards)
        self._search = new_search()
        self._nodes = nodes

    def begin(self, position: Position) -> Tree:
        tree = open_tree(position, board=self._boards[position.variant.terms(position.diagram.extra)])
        tree.s = self._search
        tree.forget(8 * self._nodes)
        return tree

    def choose(self, tree: Tree) -> tuple[Choice, int]:
        """The choice, which is empty if the game is over, and its score."""
        s, line, score = tree.s, tuple[int, ...](), 0
        s.nodes, s.most_nodes = 0, NO_LIMIT
        for effort in count(FIRST_EFFORT):
            found = -tree.search(effort, -INFINITE, INFINITE)
            if tree.spent:
                break
            line, score = tree.best_line(), found
            if 2 * s.nodes > self._nodes or effort > 2 * self._nodes.bit_length():
                break
            s.most_nodes = OVERRUN * self._nodes
        return tree.first_choice(line), score


def quick_game(
    start: Position,
    players: Sequence[QuickPlayer],
    judge: Callable[[Sequence[int], int], Result | None] = adjudicate,
) -> tuple[float, list[QuickPly]]:
    """White's points, and the plies. White is the first player. The first repetition is a draw."""
    trees = [player.begin(start) for player in players]
    b, plies, verdicts = trees[0].b, list[QuickPly](), list[int]()
    cells, squares = np.asarray(b.cells), trees[0].board.squares
    while not is_repeated(b) and b.clock < b.drawn_clock:
        side = b.side
        choice, score = players[side].choose(trees[side])
        verdicts.append(-score if side else score)
        quiet = bool(choice) and trees[side].is_quiet(choice) and not in_check(b)
        plies.append(QuickPly(verdicts[-1], quiet, side, b.rights, cells[squares].tobytes(), choice))
        if not choice or abs(score) >= MATING:
            return (1 + np.sign(verdicts[-1])) / 2, plies
        if result := judge(verdicts, b.clock):
            return {Color.WHITE: 1, None: 0.5, Color.BLACK: 0}[result.winner], plies
        for tree in trees:
            tree.make(choice)
            tree.board.play_on()
    return 0.5, plies


def self_play(
    variant: Variant, player: QuickPlayer, opponent: QuickPlayer, seeds: range
) -> tuple[list[float], Samples]:
    """A game for each seed: the player's points, and the samples."""
    players = [player, opponent]
    points, results, labels, plies, lengths = [], [], [], list[QuickPly](), []
    for seed in seeds:
        black, uneven = seed % 2, seed // 2 % UNEVEN_GAMES == 0
        start, moves = training_opening(variant, seed, uneven)
        for move in moves:
            start = start.move(move).after
        result, played = quick_game(start, players[::-1] if black else players)
        points.append(1 - result if black else result)
        results.append(result)
        labels.append("odds" if uneven else variant.terms(start.diagram.extra))
        plies += played
        lengths.append(len(played))
    scores, quiet, sides, rights, cells, _ = zip(*plies, strict=True)
    return points, Samples(
        np.array(results, float),
        np.array(labels),
        np.repeat(np.arange(len(seeds), dtype=np.int32), lengths),
        np.array(scores, np.int16),
        np.array(quiet),
        np.array(sides, np.uint8),
        np.array(rights, np.uint16),
        np.frombuffer(b"".join(cells), np.uint8).reshape(len(plies), -1),
    )
