"""What self-play shows of the pieces' values and of the armies, with 95% intervals."""

from collections import Counter
from itertools import combinations

import numpy as np

from benchmarks.matches.tally import score_interval
from benchmarks.tuning.fit import MOST_POSITIONS, Floats, regress, spread_out
from benchmarks.tuning.replay import count_terms
from benchmarks.tuning.samples import Samples
from engine.boards import GameBoard
from engine.compiled.terms import ONE
from engine.weights import term_names
from rules import Variant

RESAMPLES = 200
TOKEN_TERMS = ("first_token", "second_token", "further_token")
SLACK = 1e-3
"""The stiffness of a regression that is held to nothing, but must still have a solution."""


def measure(variant: Variant, board: GameBoard, samples: Samples) -> dict[str, object]:
    values = _values(variant, board, samples)
    return {"games": len(samples.results), "values": values, "armies": _armies(samples)}


def _values(variant: Variant, board: GameBoard, samples: Samples) -> dict[str, list[float]]:
    """By letter, or the name of a token: its value, and the bounds of that.

    The result of each game is regressed on the difference in material in its quiet positions. The bounds come
    from doing so again on games drawn at random from those played. The scale is that on which the
    pieces at the start add up to what the rules' values do. A Pawn is too uncertain to be the unit.
    """
    names = term_names(board.game)
    plies, terms, _ = count_terms(board, samples, spread_out(samples, MOST_POSITIONS))
    columns = {letter: terms[:, names.index(f"{letter} value")] for letter in variant.kinds if letter != "K"}
    if variant.position().diagram.tokens:
        columns[variant.token_name] = terms[:, [names.index(term) for term in TOKEN_TERMS]].sum(1)
    games = samples.ply_games[plies]
    distinct, repeats = np.unique(np.column_stack([games, *columns.values()]), axis=0, return_counts=True)
    games, rows = distinct[:, 0], distinct[:, 1:] / ONE
    rng, total, stiffness = np.random.default_rng(0), len(samples.results), np.full(len(columns), SLACK)
    best: Floats = np.zeros(len(columns))
    for _ in range(3):
        best = regress(rows, samples.results[games], best, stiffness, repeats)
    drawn = (np.bincount(rng.integers(total, size=total), minlength=total) for _ in range(RESAMPLES))
    fits = np.array(
        [best, *(regress(rows, samples.results[games], best, stiffness, repeats * n[games]) for n in drawn)]
    )
    start = Counter(piece.letter for piece in variant.position().diagram.pieces.values())
    given = sum(variant.kinds[letter].value * count for letter, count in start.items())
    scaled = fits * given / (fits @ [start[letter] for letter in columns])[:, None]
    figures = np.vstack([scaled[0], np.percentile(scaled[1:], [2.5, 97.5], axis=0)])
    return dict(zip(columns, figures.T.round(2).tolist(), strict=True))


def _armies(samples: Samples) -> dict[str, list[float]]:
    """By pair, of the games with even material: their number, and the first army's score with bounds."""
    armies = sorted({army for label in samples.labels.tolist() if ":" in label for army in label.split(":")})
    scores = {}
    for one, other in combinations(armies, 2):
        as_white, as_black = (
            samples.results[samples.labels == pair] for pair in (f"{one}:{other}", f"{other}:{one}")
        )
        if points := [*as_white.tolist(), *(1 - as_black).tolist()]:
            scores[f"{one}:{other}"] = [
                len(points),
                *np.round([np.mean(points), *score_interval(points)], 3).tolist(),
            ]
    return scores
