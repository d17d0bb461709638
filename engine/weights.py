"""The evaluation's weights: a first guess for any piece, the tuned ones that replace it, and their tables."""

import json
from collections.abc import Mapping
from math import sqrt
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.compiled import encoding as enc
from engine.compiled.encoding import square_at
from engine.compiled.state import PADDED, FastBoard
from engine.compiled.terms import ONE, TERMS, KindTerm, Term, pair
from engine.network import NetworkTable
from engine.scores import MATE, PAWN
from rules import Color, Variant
from rules.board.encoding import ROYAL
from rules.board.pattern import GamePatterns, Pattern
from rules.grid import COMPASS

TUNED = Path(__file__).with_name("tuned")
"""For each game that has been tuned, its weights as JSON and any network. `benchmarks.tuning` writes them."""

WeightTable = Mapping[str, tuple[int, int]]
"""Middlegame and endgame weights, by a name such as `passed` or, for a kind of piece, `N mobility`."""


class Evaluation(NamedTuple):
    weights: WeightTable
    network: NetworkTable | None = None
    """It was trained to go with those weights."""


# fmt: off
GUESSES = {
    Term.TEMPO: (15, 8), Term.IN_CHECK: (-60, -30), Term.CASTLING_RIGHT: (20, 0),
    Term.FIRST_TOKEN: (25, 25), Term.SECOND_TOKEN: (25, 25), Term.FURTHER_TOKEN: (25, 25),
    Term.ISOLATED: (-8, -10), Term.DOUBLED: (-8, -18), Term.SUPPORTED: (9, 6), Term.SIDE_BY_SIDE: (5, 2),
    Term.CONNECTED_ADVANCE: (25, 30), Term.BACKWARD: (-5, -6), Term.LOOSE_PAWN: (-5, -15),
    Term.PASSED: (0, 12), Term.PASSED_ADVANCE: (40, 60), Term.PASSED_FAR: (25, 25),
    Term.PASSED_FREE: (15, 55),
    Term.PASSED_BLOCKED: (-5, -20), Term.PASSED_OWN_KING: (0, -14), Term.PASSED_ENEMY_KING: (0, 22),
    Term.UNSTOPPABLE: (0, 250), Term.KING_FROM_PAWNS: (0, -6),
    Term.SHELTER_NEAR: (16, 0), Term.SHELTER_FAR: (9, 0), Term.OPEN_KING_FILE: (-12, 0), Term.STORM: (-8, 0),
    Term.PRESSURE: (7, 0), Term.WEAK_SQUARES: (14, 0), Term.SAFE_CHECKS: (35, 8), Term.OTHER_CHECKS: (6, 0),
    Term.FLIGHTS: (4, 0),
    Term.MOVER_THREAT: (-4, -4), Term.MOVER_SECOND_THREAT: (-20, -20), Term.MOVER_THIRD_THREAT: (-25, -25),
    Term.WAITER_THREAT: (-20, -20), Term.WAITER_SECOND_THREAT: (-10, -10),
}
KING_GUESSES = {
    KindTerm.MIDDLE_FILE: (-45, 30), KindTerm.MIDDLE_RANK: (-60, 35), KindTerm.ADVANCE: (-60, 25),
    KindTerm.EDGE_FILE: (-20, -5), KindTerm.AIM: (0, 12),
}
PAWN_GUESSES = {KindTerm.CENTRE: (30, -5), KindTerm.ADVANCE: (0, 25), KindTerm.HOME: (-10, 0)}
OFFICER_GUESSES = {
    KindTerm.MIDDLE_FILE: (10, 10), KindTerm.MIDDLE_RANK: (10, 10), KindTerm.MOBILITY: (20, 25),
    KindTerm.TRAPPED: (-8, -15), KindTerm.AIM: (3, 5), KindTerm.KING_ZONE: (3, 0), KindTerm.NEAR_KING: (3, 2),
    KindTerm.OUTPOST: (10, 10), KindTerm.FACING_FORWARD: (15, 5), KindTerm.PAWNS_ON_SHADE: (-3, -6),
}
# fmt: on
LIGHT_PIECE = 5
"""Pieces worth fewer Pawns than this should come out early."""


def term_names(game: GamePatterns) -> list[str]:
    """The names of a game's terms, in the order of `FastBoard.weights`."""
    by_kind = (f"{letter} {term.name.lower()}" for letter in _letters(game) for term in KindTerm)
    return [*(term.name.lower() for term in Term), *by_kind]


def first_guess(game: GamePatterns) -> WeightTable:
    """Weights that follow from each piece's value and moves."""
    weights = {term.name.lower(): guess for term, guess in GUESSES.items()}
    for code, pattern in game.patterns.items():
        for term, guess in _guess_kind(code, pattern).items():
            weights[f"{pattern.piece.letter} {term.name.lower()}"] = guess
    return dict.fromkeys(term_names(game), (0, 0)) | weights


def tuned_evaluation(variant: Variant, game: GamePatterns) -> Evaluation:
    """The first guess stands for any game or piece that has not been tuned."""
    terms, network = TUNED / f"{variant.id}.json", TUNED / f"{variant.id}.npz"
    tuned = json.loads(terms.read_bytes()) if terms.exists() else {}
    weights = {**first_guess(game), **{name: (middle, ending) for name, (middle, ending) in tuned.items()}}
    return Evaluation(weights, dict(np.load(network)) if network.exists() else None)


def placement_terms(game: GamePatterns, code: int) -> NDArray[np.int64]:
    """By square and `KindTerm`: how often each applies to that piece there, in parts of `ONE`.

    All but the value average to zero over the board, so that the value is that of a piece on an average
    square.
    """
    pattern, grid = game.patterns[code], game.grid
    sign = 1 if pattern.piece.color is Color.WHITE else -1
    files, ranks = np.array(grid.squares).T
    out = ranks if sign > 0 else grid.ranks - 1 - ranks
    across, ahead = files / (grid.files - 1), out / (grid.ranks - 1)
    middle_file, middle_rank = 4 * across * (1 - across), 4 * ahead * (1 - ahead)
    columns = np.stack(
        [
            middle_file,
            middle_rank,
            (middle_file * middle_rank) ** 2,
            middle_file == 0,
            ahead,
            (out == grid.ranks - 2) if pattern.longest_step else (out >= grid.ranks - 2),
            (out == 1) * middle_file**4 if pattern.longest_step else out == 0,
        ],
        axis=1,
    )
    usual = (out >= 1) & (out <= grid.ranks // 2) if pattern.longest_step else out >= 0
    terms = np.zeros((PADDED, KindTerm.MOBILITY), np.int64)
    squares = [square_at(*square) for square in grid.squares]
    terms[squares, KindTerm.VALUE] = ONE
    terms[squares, KindTerm.MIDDLE_FILE : KindTerm.FACING_FORWARD] = np.rint(
        ONE * (columns - columns[usual].mean(0))
    )
    if pattern.piece.facing:
        terms[squares, KindTerm.FACING_FORWARD] = ONE * sign * COMPASS[pattern.piece.facing][1]
    return sign * terms


def set_weights(b: FastBoard, variant: Variant, game: GamePatterns, weights: WeightTable) -> None:
    """Fill an empty board's tables for the evaluation."""
    pairs = np.zeros(TERMS, np.int64)
    for place, name in enumerate(term_names(game)):
        pairs[place] = pair(*weights[name])
    b.weights[:] = pairs
    letters, by_grade = _letters(game), {enc.BY_SHOT: 0, enc.BY_KING: MATE}
    for code, pattern in game.patterns.items():
        first = b.first_term[code] = len(Term) + letters.index(pattern.piece.letter) * len(KindTerm)
        b.placement[code] = placement_terms(game, code) @ pairs[first : first + KindTerm.MOBILITY]
        b.value[code] = value = 0 if code & ROYAL else sum(weights[f"{pattern.piece.letter} value"]) // 2
        b.force[code] = 0 if pattern.longest_step else round(PAWN * pattern.value)
        b.usual_mobility[code] = round(ONE * sqrt(_usual_mobility(b, code)))
        if not code & ROYAL:
            sights = range(b.sight_first[code], b.sight_end[code])
            grade = enc.BY_PAWN if pattern.longest_step else max(b.step_grade[step] for step in sights)
            by_grade[grade] = min(by_grade.get(grade, MATE), value)
    b.cheapest[:] = [by_grade.get(cover & -cover, 0) for cover in range(2 * enc.BY_TWO)]
    officers = [
        piece
        for piece in variant.position().diagram.pieces.values()
        if piece.letter not in variant.pawn_letters
    ]
    b.full_force = max(round(PAWN * sum(variant.kinds[piece.letter].value for piece in officers)), 1)
    b.progress[1 : b.ranks - 1] = [round(ONE * out / (b.ranks - 3)) for out in range(b.ranks - 2)]


def _letters(game: GamePatterns) -> list[str]:
    return list(dict.fromkeys(pattern.piece.letter for pattern in game.patterns.values()))


def _guess_kind(code: int, pattern: Pattern) -> dict[KindTerm, tuple[int, int]]:
    if code & ROYAL:
        return KING_GUESSES
    value = PAWN * pattern.value
    if pattern.longest_step:
        return PAWN_GUESSES | {KindTerm.VALUE: (round(0.85 * value), round(1.1 * value))}
    guesses = OFFICER_GUESSES | {KindTerm.VALUE: (round(1.1 * value), round(1.1 * value))}
    offsets = [offset for path in pattern.paths for offset in path]
    if pattern.value < LIGHT_PIECE:
        guesses[KindTerm.HOME] = (-15, 0)
    if offsets and all((east + north) % 2 == 0 for east, north in offsets):
        guesses[KindTerm.PAIR] = (30, 50)
    if any(len(path) > 1 and path[0][0] == path[-1][0] for path in pattern.paths):
        guesses[KindTerm.OPEN_FILE] = (25, 5)
    return guesses


def _usual_mobility(b: FastBoard, code: int) -> float:
    """About how many squares a piece reaches in a game: each further one along a path counts for less."""
    total, ends = 0.0, list[int]()
    for step in range(b.sight_first[code], b.sight_end[code]):
        ends = [end for end in ends if end > step]
        total += 0.55 * 0.6 ** len(ends)
        ends.append(b.step_skip[step])
    return total
