"""Openings with uneven material. From even starts alone, few games would show what a piece is worth."""

import random
from contextlib import suppress
from dataclasses import replace

from benchmarks.matches.games import Opening, random_opening, random_start
from rules import Color, Diagram, Piece, Position, RulesError, Variant
from rules.validation import missing_castling_piece

MOST_CHANGES = 4
MOST_IMBALANCE = 0.05
"""By the rules' own values, as a share of one side's material."""
SWAP_CHANCE = 0.3
TOKEN_CHANCE = 0.4


def training_opening(variant: Variant, seed: int, uneven: bool) -> Opening:
    rng = random.Random(f"training {variant.id} {seed}")
    while True:
        start: Position | None = random_start(variant, rng)
        if start and uneven:
            start = _with_odds(start.diagram, rng)
        if start and (found := random_opening(start, rng)):
            return found


def _with_odds(diagram: Diagram, rng: random.Random) -> Position | None:
    """The start with a few pieces and tokens removed or swapped, if the sides are still about even."""
    variant, pieces = diagram.variant, dict(diagram.pieces)
    promotions = variant.patterns(variant.terms(diagram.extra)).promotions
    for _ in range(rng.randint(1, MOST_CHANGES)):
        square = rng.choice(sorted(at for at, piece in pieces.items() if piece.letter != "K"))
        old, letter = pieces.pop(square), rng.choice(promotions)
        if old.letter not in variant.pawn_letters and rng.random() < SWAP_CHANCE:
            pieces[square] = Piece(
                letter, old.color, rng.choice("NS") if letter in variant.facing_letters else None
            )
    white, black = (
        sum(variant.kinds[p.letter].value for p in pieces.values() if p.color is color) for color in Color
    )
    uneven = replace(diagram, pieces=pieces)
    if diagram.tokens:
        uneven = replace(
            uneven, extra="".join(held for held in diagram.extra if rng.random() > TOKEN_CHANCE) or "-"
        )
    rights = "".join(right for right in diagram.castling if not missing_castling_piece(uneven, right))
    with suppress(RulesError):
        if abs(white - black) <= MOST_IMBALANCE * white:
            return variant.position(replace(uneven, castling=rights).fen)
    return None
