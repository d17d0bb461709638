"""Fitting the weights, so that the evaluation of a quiet position foretells how its game went on."""

import numpy as np
from numpy.typing import NDArray

from benchmarks.tuning.self_play import Samples
from engine.compiled.terms import ONE
from engine.weights import WeightTable

MEMORY = 0.95
"""A position's target is a mean of the later scores and the result, each this share of the one before."""
SCALES = range(80, 1000, 20)
"""In hundredths of a Pawn: the leads that may stand for odds of e to 1."""
SPREAD = 7
SPREAD_SHARE = 0.15
"""How far a weight is expected to be from the first guess: this much, and this share of the guess."""
CAUTION = 0.6
"""How strongly weights are held to the first guess. Positions of one game are far from independent."""
ITERATIONS = 4

Floats = NDArray[np.floating]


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


def fit(samples: Samples, guess: WeightTable) -> WeightTable:
    """`guess` is the first guess, whose names are in the order of the samples' terms."""
    start = np.array(list(guess.values()), float).T.ravel()
    terms, stages = samples.terms.astype(np.float32) / ONE, samples.stages[:, None].astype(np.float32)
    rows = np.hstack([terms * stages, terms * (1 - stages)])
    guessed, results = rows @ start, samples.results[samples.ply_games[samples.quiet]]
    scale = min(SCALES, key=lambda scale: float(np.mean((chances(guessed / scale) - results) ** 2)))
    stiffness = CAUTION / (SPREAD + SPREAD_SHARE * np.abs(start)) ** 2
    fitted = regress(rows / scale, _targets(samples, scale)[samples.quiet], start, stiffness)
    middle, ending = np.rint(fitted).astype(int).reshape(2, -1).tolist()
    return dict(zip(guess, zip(middle, ending, strict=True), strict=True))


def _targets(samples: Samples, scale: int) -> Floats:
    targets, games = chances(samples.scores / scale).tolist(), samples.ply_games.tolist()
    for ply in reversed(range(len(games))):
        later = targets[ply + 1] if games[ply + 1 : ply + 2] == [games[ply]] else samples.results[games[ply]]
        targets[ply] = (1 - MEMORY) * targets[ply] + MEMORY * later
    return np.array(targets)
