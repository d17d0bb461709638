"""The ten levels: how far each looks, and how badly it judges what it sees."""

from typing import NamedTuple

from rules import Illegal, Variant

MOST_SECONDS = 2.8
"""No level thinks for longer unless it is asked to. On an ordinary machine the nodes run out first."""
LONGEST_THOUGHT = 86_400
MATING_NODES = 30_000


class Strength(NamedTuple):
    nodes: int
    error: int
    """The standard deviation, in centipawns, of the noise that is added to each move's score."""
    lapses: float
    """The share of its turns on which it is careless: it takes what hangs, but overlooks threats."""
    foresight: int
    """In plies: it sees every mate this near, for either side, even if the nodes run out."""
    tuned: bool = False
    """Whether it judges by the tuned weights, or by the first guess. Tuning gains far more in some games than
    in others, so only the first guess gives a level about the same strength in all."""


STRENGTHS = {
    1: Strength(nodes=50, error=65, lapses=0.78, foresight=1),
    2: Strength(nodes=100, error=42, lapses=0.35, foresight=1),
    3: Strength(nodes=450, error=18, lapses=0.03, foresight=3),
    4: Strength(nodes=900, error=15, lapses=0, foresight=3),
    5: Strength(nodes=1_900, error=10, lapses=0, foresight=4),
    6: Strength(nodes=3_700, error=7, lapses=0, foresight=4),
    7: Strength(nodes=6_500, error=3, lapses=0, foresight=4),
    8: Strength(nodes=13_000, error=0, lapses=0, foresight=4),
    9: Strength(nodes=80_000, error=0, lapses=0, foresight=4, tuned=True),
    10: Strength(nodes=900_000, error=0, lapses=0, foresight=4, tuned=True),
}
STEPPED_STRENGTHS = {
    1: Strength(nodes=50, error=200, lapses=0.85, foresight=1),
    2: Strength(nodes=50, error=110, lapses=0.4, foresight=1),
    3: Strength(nodes=50, error=70, lapses=0.12, foresight=1),
    4: Strength(nodes=50, error=60, lapses=0, foresight=1),
    5: Strength(nodes=500, error=35, lapses=0, foresight=1),
    6: Strength(nodes=1_500, error=20, lapses=0, foresight=1),
    7: Strength(nodes=3_000, error=10, lapses=0, foresight=1),
    8: Strength(nodes=7_000, error=0, lapses=0, foresight=1),
    9: Strength(nodes=50_000, error=0, lapses=0, foresight=1, tuned=True),
    10: Strength(nodes=450_000, error=0, lapses=0, foresight=1, tuned=True),
}
"""For Combination Chess, where a node takes twice as long and scores swing further. There any foresight
covers either side's mate in one turn."""
LEVELS = range(1, len(STRENGTHS) + 1)


def strength_of(level: int, variant: Variant) -> Strength:
    if level not in LEVELS:
        raise Illegal(f"There is no level {level}. Choose one from {LEVELS[0]} to {LEVELS[-1]}.")
    return (STEPPED_STRENGTHS if variant.stepped else STRENGTHS)[level]


def require_time(seconds: float) -> float:
    if not 0 < seconds <= LONGEST_THOUGHT:
        raise Illegal(f"The time to think must be above zero and at most {LONGEST_THOUGHT:,} seconds.")
    return seconds


def best_play(nodes: int) -> Strength:
    """The strength that makes no errors on purpose. Short mates are left to the search."""
    return Strength(nodes=nodes, error=0, lapses=0, foresight=1, tuned=True)


def finishing(strength: Strength) -> Strength:
    """The strength for a side that has only to mate. With its usual nodes and errors it might never."""
    return strength._replace(nodes=max(strength.nodes, MATING_NODES), error=0, lapses=0)
