"""The best lines of a position, each with an idea of its own."""

from collections.abc import Sequence
from functools import partial

from engine.levels import best_play
from engine.player import think
from engine.scores import Thought, Variation
from rules import Position


def analyse(position: Position, nodes: int, seconds: float | None = None, lines: int = 1) -> Thought:
    """Each line gets that many nodes and seconds. The first is the best, and no two begin alike."""
    first = think(position, best_play(nodes), seconds=seconds)
    found, searched = list(first.lines), first.nodes
    while len(found) < lines:
        other = think(position, best_play(nodes), seconds=seconds, allowed=partial(_is_new, found))
        if not other.lines:
            break
        found += other.lines
        searched += other.nodes
    return Thought(tuple(sorted(found, key=lambda line: -line.score)), first.depth, searched)


def _is_new(found: Sequence[Variation], move: str) -> bool:
    return all(_parts(move).isdisjoint(_parts(line.moves[0])) for line in found)


def _parts(move: str) -> set[str]:
    """The steps of a move's coordinates, without the facing or the token that is kept."""
    return {step.partition("(")[0] for step in move.split(",")}
