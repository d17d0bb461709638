"""Fitting the weights, so that the evaluation of a quiet position foretells how its game went on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.tuning.jit import helper
from benchmarks.tuning.replay import count_terms
from benchmarks.tuning.samples import Samples
from engine.boards import GameBoard
from engine.compiled.terms import ONE
from engine.weights import WeightTable, first_guess

MEMORY = 0.85
"""A position's target is a mean of the later scores and the result, each this share of the one before."""
SCALES = range(80, 1000, 10)
"""In hundredths of a Pawn: the leads that may stand for odds of e to 1."""
MOST_POSITIONS = 300_000
SPREAD = 7
SPREAD_SHARE = 0.15
"""How far a weight is expected to be from the first guess: this much, and this share of the guess."""
CAUTION = 0.3
"""How strongly weights are held to the first guess. Positions of one game are far from independent."""
ITERATIONS = 4

Floats = NDArray[np.floating]


class Targets(NamedTuple):
    scale: int
    """The one of `SCALES` that suits the games best."""
    chances: Floats
    """By ply: the share of the points that White can expect."""


def chances(scores: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))


def regress(
    rows: Floats, targets: Floats, start: Floats, stiffness: Floats, counts: NDArray[np.integer] | int = 1
) -> Floats:
    """Logistic regression by Newton's method. `stiffness` holds the weights near `start`."""
    weights = start.copy()
    for _ in range(ITERATIONS):
        expected = chances(rows @ weights.astype(rows.dtype))
        steep = rows * np.sqrt(counts * expected * (1 - expected))[:, None].astype(rows.dtype)
        slope = rows.T @ (counts * (targets - expected)).astype(rows.dtype) - stiffness * (weights - start)
        weights += np.linalg.solve(steep.T @ steep + np.diag(stiffness), slope)
    return weights


def spread_out(samples: Samples, most: int) -> NDArray[np.intp]:
    """At most that many of the quiet plies, evenly from all games."""
    quiet = np.flatnonzero(samples.quiet)
    return quiet.take(np.linspace(0, len(quiet) - 1, min(len(quiet), most), dtype=np.intp))


def find_targets(samples: Samples) -> Targets:
    some = spread_out(samples, MOST_POSITIONS)
    scores, results = samples.scores[some], samples.results[samples.ply_games[some]]
    scale = min(SCALES, key=lambda scale: float(np.mean((chances(scores / scale) - results) ** 2)))
    targets = chances(samples.scores / scale)
    _look_ahead(targets, samples.ply_games, samples.results, MEMORY)
    return Targets(scale, targets)


def fit(board: GameBoard, samples: Samples, targets: Targets) -> WeightTable:
    guess = first_guess(board.game)
    start = np.array(list(guess.values()), float).T.ravel()
    plies, terms, stages = count_terms(board, samples, spread_out(samples, MOST_POSITIONS))
    rows = np.hstack([terms * stages[:, None], terms * (1 - stages[:, None])]) / (ONE * targets.scale)
    stiffness = CAUTION / (SPREAD + SPREAD_SHARE * np.abs(start)) ** 2
    fitted = regress(rows, targets.chances[plies], start, stiffness)
    middle, ending = np.rint(fitted).astype(int).reshape(2, -1).tolist()
    return dict(zip(guess, zip(middle, ending, strict=True), strict=True))


@helper
def _look_ahead(targets: Floats, games: NDArray[np.int32], results: Floats, memory: float) -> None:
    for ply in range(len(games) - 1, -1, -1):
        last = ply + 1 == len(games) or games[ply + 1] != games[ply]
        targets[ply] += memory * ((results[games[ply]] if last else targets[ply + 1]) - targets[ply])
