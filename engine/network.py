"""A game's network as it is stored, and its tables on a board. `compiled.evaluation.network` uses them."""

from collections.abc import Mapping
from itertools import accumulate, product

import numpy as np
from numpy.typing import NDArray

from engine.compiled.encoding import NEURONS, square_at
from engine.compiled.state import NETWORK_STAGES, FastBoard
from rules import FACINGS, Color, Piece
from rules.board.pattern import GamePatterns

NetworkTable = Mapping[str, NDArray[np.int16]]
"""Rows of weights by a name from `input_sizes`, and the `OUTPUTS`."""

OUTPUTS = "outputs"
"""For the middlegame and the endgame, each for the mover's view and the other's."""
OWNERS = ("own", "enemy")
CASTLINGS = 2
MOST_TOKENS = 6


def input_sizes(game: GamePatterns) -> dict[str, int]:
    """How many inputs go by each name, in the order of their rows. A Pawn has more for when it is passed."""
    sizes = {"bias": 1}
    for owner in OWNERS:
        sizes |= {f"{owner} castling": CASTLINGS, f"{owner} tokens": MOST_TOKENS}
    for pattern, color in product(game.patterns.values(), Color):
        sizes[_name(pattern.piece, color, False)] = len(game.grid.squares) * (1 + bool(pattern.longest_step))
    return sizes


def number_inputs(b: FastBoard, game: GamePatterns) -> None:
    sizes, grid = input_sizes(game), game.grid
    first = dict(zip(sizes, accumulate(sizes.values(), initial=0), strict=False))
    for view, (color, mirrored) in enumerate(product(Color, (False, True))):
        for code, pattern in game.patterns.items():
            b.piece_input[view, code] = first[_name(pattern.piece, color, mirrored)]
        for file, rank in grid.squares:
            out = rank if color is Color.WHITE else grid.ranks - 1 - rank
            across = grid.files - 1 - file if mirrored else file
            b.square_input[view, square_at(file, rank)] = out * grid.files + across
    for side, holder in product(range(2), repeat=2):
        owner = OWNERS[side ^ holder]
        for number in range(CASTLINGS):
            b.right_input[side, CASTLINGS * holder + number] = first[f"{owner} castling"] + number
        for number in range(b.tokens):
            bit = int(b.token_bits[holder]).bit_length() - 1 + number
            b.right_input[side, bit] = first[f"{owner} tokens"] + number


def input_rows(game: GamePatterns, network: NetworkTable) -> NDArray[np.int16]:
    """A piece that the network does not know gets zeros, and so counts by its value and square alone."""
    blank = {name: np.zeros((size, NEURONS), np.int16) for name, size in input_sizes(game).items()}
    return np.concatenate([network.get(name, zeros) for name, zeros in blank.items()])


def set_network(b: FastBoard, game: GamePatterns, network: NetworkTable) -> None:
    rows, (middle, ending) = input_rows(game, network), network[OUTPUTS].astype(int)
    b.input_weights[: len(rows)], b.has_network = rows, True
    for stage in range(NETWORK_STAGES + 1):
        b.output_weights[stage] = (middle * stage + ending * (NETWORK_STAGES - stage)) // NETWORK_STAGES


def _name(piece: Piece, viewer: Color, mirrored: bool) -> str:
    name = f"{OWNERS[piece.color is not viewer]} {piece.letter}"
    if not piece.facing:
        return name
    eighths = FACINGS.index(piece.facing)
    eighths = eighths if viewer is Color.WHITE else len(FACINGS) // 2 - eighths
    return f"{name} {FACINGS[(-eighths if mirrored else eighths) % len(FACINGS)]}"
