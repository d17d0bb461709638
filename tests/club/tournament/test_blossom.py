"""The blossom algorithm, against trying every pairing."""

import random
from collections import Counter
from itertools import combinations

from club.tournament import blossom


def can_all_be_paired(players, links):
    return not players or any(
        can_all_be_paired(players - {min(players), other}, links)
        for other in players
        if (min(players), other) in links
    )


def test_the_fall_back_finds_a_pairing_whenever_trying_everything_does():
    rng = random.Random(6)
    outcomes = Counter()
    for _ in range(1500):
        players = range(rng.choice((4, 8, 12)))
        links = {pair for pair in combinations(players, 2) if rng.random() < 0.27}
        options = {p: [q for q in players if (p, q) in links or (q, p) in links] for p in players}
        found = blossom.complete(options, {})
        assert (found is not None) == can_all_be_paired(set(players), links)
        assert not found or all(found[found[p]] == p and found[p] in options[p] for p in players)
        outcomes[found is None] += 1
    assert min(outcomes.values()) > 300
