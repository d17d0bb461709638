"""Quick games between two sets of weights, which leave the terms of their quiet positions behind."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.matches.games import Situation, play_game
from benchmarks.tuning.odds import training_opening
from engine.boards import GameBoard
from engine.compiled.encoding import CODES, NO_MOVE, WALL
from engine.compiled.evaluation.tally import STAGES, blend, stage_of
from engine.compiled.state import PADDED
from engine.compiled.terms import KindTerm
from engine.levels import best_play
from engine.player import open_tree, think
from engine.scores import INFINITE
from engine.tree import Tree
from engine.weights import WeightTable, placement_terms, term_names
from rules import Color, Variant
from rules.lazy import LazyTable


@dataclass
class Samples:
    """Games of self-play. All is for White."""

    results: NDArray[np.float64]
    """By game."""
    labels: NDArray[np.str_]
    """By game: the terms on which it was played, such as the armies, or `odds` if its material was uneven."""
    scores: NDArray[np.int64]
    """By ply: the search's score."""
    ply_games: NDArray[np.int64]
    """By ply: its game."""
    quiet: NDArray[np.bool_]
    """By ply: whether it has a row in the arrays below."""
    stages: NDArray[np.float64]
    """From 1 at the start of a game to 0 with only Kings and Pawns."""
    terms: NDArray[np.int16]

    def save(self, file: Path) -> None:
        np.savez_compressed(file, **vars(self))

    @staticmethod
    def load(files: Iterable[Path]) -> "Samples":
        parts, games = [dict(np.load(file)) for file in files], 0
        for part in parts:
            part["ply_games"] += games
            games += len(part["results"])
        return Samples(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


@dataclass
class _PlyNotes:
    scores: list[int] = field(default_factory=list)
    quiet: list[bool] = field(default_factory=list)
    stages: list[float] = field(default_factory=list)
    terms: list[NDArray[np.int16]] = field(default_factory=list)


class _Learner:
    """A player with its own weights, which takes notes."""

    name = "self-play"

    def __init__(self, variant: Variant, weights: WeightTable, nodes: int, notes: _PlyNotes) -> None:
        self._boards = LazyTable[str, GameBoard](partial(GameBoard, variant, weights=weights))
        self._nodes = nodes
        self._notes = notes
        game = variant.patterns(variant.terms(variant.position().diagram.extra))
        self._size = len(term_names(game))
        self._placements = np.zeros((CODES, PADDED, KindTerm.MOBILITY), np.int8)
        for code in game.patterns:
            self._placements[code] = placement_terms(game, code)

    def play(self, now: Situation) -> tuple[str, int]:
        position = now.position
        board = self._boards[position.variant.terms(position.diagram.extra)]
        tree = open_tree(position, now.seen, board)
        stage, terms = stage_of(tree.b) / STAGES, self._terms(tree)
        if position.variant.stepped:
            thought = think(
                position, best_play(self._nodes)._replace(foresight=0), now.seed, now.seen, board=board
            )
            move, score = thought.move, thought.score
        else:
            move, score = self._quick_move(tree)
        self._notes.scores.append(score if position.turn is Color.WHITE else -score)
        self._notes.quiet.append(
            terms is not None and not position.in_check and not position.move(move).removed
        )
        if terms is not None and self._notes.quiet[-1]:
            self._notes.stages.append(stage)
            self._notes.terms.append(terms)
        return move, score

    def _quick_move(self, tree: Tree) -> tuple[str, int]:
        """Search from the position itself. With so few nodes, `Root` would double the time."""
        tree.forget(self._nodes)
        move, score = NO_MOVE, 0
        for effort in count(2):
            found = -tree.search(effort, -INFINITE, INFINITE)
            if tree.spent:
                break
            move, score = tree.best_line()[0], found
            if 2 * tree.s.nodes > self._nodes or effort > self._nodes.bit_length():
                break
            tree.s.most_nodes = 3 * self._nodes
        return tree.spell((move,), ())[0], score

    def _terms(self, tree: Tree) -> NDArray[np.int16] | None:
        """How often each term applies, unless the evaluation is not their sum, as in some endings."""
        b, trace, cells = tree.b, np.asarray(tree.b.trace), np.asarray(tree.b.cells)
        trace[:], b.tracing = 0, True
        score = tree.evaluate()
        b.tracing = False
        if score != blend(b, b.standing + int(trace @ np.asarray(b.weights))):
            return None
        squares = np.flatnonzero(cells % WALL)
        places = np.asarray(b.first_term)[cells[squares], None] + np.arange(KindTerm.MOBILITY)
        np.add.at(trace, places, self._placements[cells[squares], squares])
        return trace[: self._size].astype(np.int16)


def self_play(
    variant: Variant, player: WeightTable, opponent: WeightTable, nodes: int, seeds: range
) -> tuple[list[float], Samples]:
    """A game for each seed, half of them with uneven material: the player's points, and the samples."""
    notes, points, results, labels, ply_games = _PlyNotes(), [], [], [], list[int]()
    players = [_Learner(variant, weights, nodes, notes) for weights in (player, opponent)]
    for number, seed in enumerate(seeds):
        color, uneven = (Color.WHITE, Color.BLACK)[seed % 2], bool(seed // 2 % 2)
        begun = training_opening(variant, seed, uneven)
        game = play_game(begun, dict(zip((color, color.other), players, strict=True)), seed)
        points.append(game.points(color))
        results.append(game.points(Color.WHITE))
        labels.append("odds" if uneven else variant.terms(begun.start.diagram.extra))
        ply_games += [number] * (len(notes.scores) - len(ply_games))
    columns = results, labels, notes.scores, ply_games, notes.quiet, notes.stages, notes.terms
    return points, Samples(*map(np.array, columns))
