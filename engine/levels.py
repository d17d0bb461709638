"""The eight levels: how far each looks, and how badly it judges what it sees."""

from typing import NamedTuple

from rules import Illegal

MOST_SECONDS = 2.3
"""No level thinks for longer unless it is asked to, so that even a new process answers within three.
On an ordinary machine the nodes run out first."""


class Strength(NamedTuple):
    nodes: int
    error: int
    """The standard deviation, in centipawns, of the noise that is added to each move's score."""
    lapses: float
    """The share of its turns on which it is careless: it takes what hangs, but overlooks threats."""
    foresight: int
    """In plies: it sees every mate this near, for either side, even if the nodes run out."""


STRENGTHS = {
    1: Strength(nodes=100, error=50, lapses=0.45, foresight=1),
    2: Strength(nodes=300, error=22, lapses=0.18, foresight=1),
    3: Strength(nodes=700, error=18, lapses=0.03, foresight=3),
    4: Strength(nodes=1_500, error=15, lapses=0, foresight=3),
    5: Strength(nodes=3_000, error=10, lapses=0, foresight=4),
    6: Strength(nodes=6_000, error=7, lapses=0, foresight=4),
    7: Strength(nodes=12_000, error=3, lapses=0, foresight=4),
    8: Strength(nodes=26_000, error=0, lapses=0, foresight=4),
}
LEVELS = range(1, len(STRENGTHS) + 1)


def strength_of(level: int) -> Strength:
    if level not in LEVELS:
        raise Illegal(f"There is no level {level}. Choose one from {LEVELS[0]} to {LEVELS[-1]}.")
    return STRENGTHS[level]


def finishing(strength: Strength) -> Strength:
    """The strength for a side that has only to mate. With its usual nodes and errors it might never."""
    return strength._replace(nodes=max(strength.nodes, STRENGTHS[5].nodes), error=0, lapses=0)
