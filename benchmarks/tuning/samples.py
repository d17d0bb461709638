"""Games of self-play, as they are saved. They hold positions, so they outlast a change to the evaluation."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass
class Samples:
    """Results and scores are for White."""

    results: NDArray[np.float64]
    """By game."""
    labels: NDArray[np.str_]
    """By game: the terms on which it was played, such as the armies, or `odds` if its material was uneven."""
    ply_games: NDArray[np.int32]
    """By ply: its game."""
    scores: NDArray[np.int16]
    """By ply: the search's score."""
    quiet: NDArray[np.bool_]
    """By ply: whether the mover was not in check, and chose a move that wins no material."""
    sides: NDArray[np.uint8]
    rights: NDArray[np.uint16]
    cells: NDArray[np.uint8]
    """By ply and square, in the order of the game's grid: the piece's code."""

    def save(self, file: Path) -> None:
        np.savez_compressed(file, **vars(self))

    @staticmethod
    def load(files: Iterable[Path]) -> "Samples":
        parts, games = [dict(np.load(file)) for file in files], 0
        for part in parts:
            part["ply_games"] += games
            games += len(part["results"])
        return Samples(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
