"""The squares of a board, numbered rank by rank from a1 = 0."""

from collections.abc import Iterable

from rules.values import FACINGS, Square

Offset = tuple[int, int]
"""Files to the east, ranks to the north."""

COMPASS: dict[str, Offset] = dict(
    zip(FACINGS, [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)], strict=True)
)


class Grid:
    def __init__(self, files: int, ranks: int) -> None:
        self.files = files
        self.ranks = ranks
        self.size = files * ranks
        self.squares = tuple(Square(file, rank) for rank in range(ranks) for file in range(files))
        self.names = tuple(square.name for square in self.squares)
        self.numbers = {name: number for number, name in enumerate(self.names)}

    def number(self, square: Square) -> int:
        return square.rank * self.files + square.file

    def walk(self, origin: int, offsets: Iterable[Offset]) -> tuple[int, ...]:
        """The squares at those offsets from `origin`, up to the first that is off the board."""
        rank, file = divmod(origin, self.files)
        squares = []
        for east, north in offsets:
            if not (0 <= file + east < self.files and 0 <= rank + north < self.ranks):
                break
            squares.append(origin + north * self.files + east)
        return tuple(squares)
