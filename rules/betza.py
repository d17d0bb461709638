"""Betza's notation for pieces, compiled to the paths along which they travel.

The supported subset:

- leaps: `W` (1,0), `F` (1,1), `D` (2,0), `N` (2,1), `A` (2,2), `H` (3,0), `L` or `C` (3,1); `K` is `WF`
- slides: `R`, `B`, `Q`, with an optional range (`R4`)
- bent slides: `t[FR]` and `zB`
- directions, before a leap or a slide, several adding up: `f` forward, `b` backward, `s` level with the
  start, `v` more along the file than along the rank (`fsR`, `bK`, `fN`, `vN`)
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from rules.grid import Grid, Offset
from rules.values import FILE_NAMES

Path = tuple[Offset, ...]
"""Offsets from the piece's square. It may stop on any of them, and passes only over empty squares."""

LONGEST_SLIDE = len(FILE_NAMES) - 1

_LEAPS = {"W": (1, 0), "F": (1, 1), "D": (2, 0), "N": (2, 1), "A": (2, 2), "H": (3, 0), "L": (3, 1)}
_STEPS = {"K": "WF", "C": "L", "R": "W", "B": "F", "Q": "WF"}
"""The letters that are not in `_LEAPS`, each with the leaps of which it is made."""
_DIRECTIONS: dict[str, Callable[[int, int], bool]] = {
    "f": lambda east, north: north > 0,
    "b": lambda east, north: north < 0,
    "s": lambda east, north: north == 0,
    "v": lambda east, north: abs(north) > abs(east),
}
_TERM = re.compile(r"t\[FR]|zB|([fbsv]*)(?:([KWFDNAHLC])|([RBQ])([1-9][0-9]?)?)")


@cache
def compile_betza(betza: str, forward: int = 1) -> tuple[Path, ...]:
    """Every path of a piece. `forward` is 1 for White and -1 for Black."""
    # In Betza's notation a doubled letter is a rider. That is unsupported, and must not be read as a leap.
    if not re.fullmatch(f"(?:{_TERM.pattern})*", betza) or re.search(r"([A-Z])\1", betza):
        raise ValueError(f"{betza!r} is not in the supported subset of Betza's notation")
    paths = (path for term in _TERM.finditer(betza) for path in _paths(term))
    return tuple(dict.fromkeys(tuple((east, north * forward) for east, north in path) for path in paths))


def rays(betza: str, grid: Grid, origin: int, forward: int = 1) -> tuple[tuple[int, ...], ...]:
    """A piece's paths from one square, as square numbers, cut at the edge. A leap is a one-square ray."""
    walked = (grid.walk(origin, path) for path in compile_betza(betza, forward))
    return tuple(dict.fromkeys(ray for ray in walked if ray))


def _paths(term: re.Match[str]) -> Iterator[Path]:
    if term[0] in ("t[FR]", "zB"):
        return _bent_paths(zigzag=term[0] == "zB")
    directions, leap, slide, limit = term.groups()
    length = int(limit or LONGEST_SLIDE) if slide else 1
    return (
        tuple((east * distance, north * distance) for distance in range(1, length + 1))
        for atom in _STEPS.get(leap or slide, leap)
        for east, north in _offsets(atom)
        if not directions or any(_DIRECTIONS[direction](east, north) for direction in directions)
    )


def _offsets(atom: str) -> list[Offset]:
    long, short = _LEAPS[atom]
    shapes = ((long, short), (short, long))
    return sorted({(east * x, north * y) for east, north in shapes for x in (1, -1) for y in (1, -1)})


def _bent_paths(*, zigzag: bool) -> Iterator[Path]:
    """A diagonal step, and then outward along a file or a rank: straight on, or in a zigzag."""
    steps = [(ahead, ahead % 2 if zigzag else 1) for ahead in range(1, LONGEST_SLIDE + 1)]
    for east, north in _offsets("F"):
        yield tuple((east * aside, north * ahead) for ahead, aside in steps)
        yield tuple((east * ahead, north * aside) for ahead, aside in steps)
