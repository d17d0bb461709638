"""A game's pieces and rules as plain data, from which the computer builds a board of its own."""

from collections.abc import Mapping
from typing import NamedTuple

from rules.betza import Path
from rules.grid import Grid, Offset
from rules.values import Castling, Piece


class TokenMove(NamedTuple):
    """A move to an empty square that tokens pay for."""

    path: Path
    """It ends on the last square, and all of them must be empty."""
    price: int
    """The bits of `Board.rights` that it spends."""


class Pattern(NamedTuple):
    """How one piece moves, as offsets from its square."""

    piece: Piece
    value: float
    paths: tuple[Path, ...]
    """It moves and captures along these. A Pawn only captures along them."""
    longest_step: int = 0
    """For a Pawn, how far it may go from its second rank. Zero for every other piece."""
    leaps_ahead: bool = False
    """A Pawn's double step may leap a piece."""
    shots: tuple[Offset, ...] = ()
    """Where it removes an enemy without moving."""
    shoots_after_leap: bool = False
    """It lands only on empty squares, and may then remove an enemy a further leap away."""
    sweep: Path = ()
    """The squares ahead of a piece with a facing. It sweeps along them, or as far the opposite way."""
    token_moves: tuple[TokenMove, ...] = ()
    steps_twice: bool = False
    """In a turn of halves, it takes one or two steps that cost a half each."""
    hops: bool = False
    """The first of its two steps may land on a friend."""
    unique: bool = False
    """A Pawn may become one only if its side has none."""


class GamePatterns(NamedTuple):
    grid: Grid
    patterns: Mapping[int, Pattern]
    """By the code of `encoding`. The facings of a piece have consecutive codes."""
    promotions: str
    """The most valuable first."""
    minors: str
    castlings: tuple[Castling, ...]
    """In the order of their bits in `Board.rights`."""
    halves: int = 0
    """In each turn, or zero where a turn is one move."""
