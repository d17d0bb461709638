"""What a `go` command asks for."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.levels import LONGEST_THOUGHT
from rules import Color, Unreadable, excerpt

NUMBERED = ("movetime", "nodes", "depth", "mate", "wtime", "btime", "winc", "binc", "movestogo")
MOVES_TO_GO = 25
"""How many more moves a clock must last, unless it says."""
LAG = 30
"""In milliseconds: what a move may take beyond its search."""
MOST_DIGITS = 18


class GoLimits(NamedTuple):
    nodes: int | None
    depth: int | None
    seconds: float | None
    infinite: bool
    """Whether the move is given only after `stop`."""


def read_limits(words: Sequence[str], turn: Color) -> GoLimits:
    """Words that it does not know are ignored, as the protocol asks."""
    given = {}
    for name, value in zip(words, [*words[1:], ""], strict=False):
        if name in NUMBERED:
            digits = value.removeprefix("-")
            if not (digits.isascii() and digits.isdigit() and len(digits) <= MOST_DIGITS):
                raise Unreadable(f"{name} needs a whole number, not “{excerpt(value)}”.")
            given[name] = max(int(value), 0)
    times: list[float] = [given["movetime"]] if "movetime" in given else []
    if (left := given.get(f"{turn[0]}time")) is not None:
        share = left / (given.get("movestogo") or MOVES_TO_GO) + given.get(f"{turn[0]}inc", 0) * 3 / 4
        times.append(max(min(share, left * 3 / 4) - LAG, 0))
    seconds = min(min(times) / 1000, LONGEST_THOUGHT) if times else None
    depth = given.get("depth", 4 * given["mate"] if "mate" in given else None)
    limits = given.get("nodes"), depth, seconds
    return (
        GoLimits(None, None, None, True)
        if "infinite" in words or limits == (None,) * 3
        else GoLimits(*limits, False)
    )
