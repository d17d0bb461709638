"""The search for a legal turn agrees with trying every turn."""

from collections import Counter

import pytest

from rules import find_variant
from rules.games.combination.escape import find_ending
from rules.games.combination.turn import spell
from tests.support.combination import brute_force_can_end, hard_turns


def ending_lengths(seeds, changes):
    """Checks every answer, and counts them by the number of steps found."""
    lengths = Counter()
    for seed in seeds:
        for turn in hard_turns(seed, changes):
            begun = turn.played.copy()
            ending = find_ending(turn)
            assert turn.played == begun
            if ending is None:
                assert not brute_force_can_end(turn), (seed, turn.result(), spell(begun))
            else:
                for leg in ending:
                    assert leg in turn.legs()
                    turn.make(leg)
                assert turn.may_end()
            lengths[None if ending is None else len(ending)] += 1
    return lengths


def test_it_agrees_with_brute_force_on_the_border_of_mate():
    lengths = ending_lengths(range(6), 60)
    assert all(lengths[length] >= 10 for length in (None, 1, 2, 3, 4)), lengths


@pytest.mark.full
@pytest.mark.parametrize("first_seed", range(100, 170, 10))
def test_it_agrees_with_brute_force_at_length(first_seed):
    assert ending_lengths(range(first_seed, first_seed + 10), 90)[None] > 50


@pytest.mark.parametrize(
    ("fen", "only_way"),
    [
        (
            f"6S4D2/5PPpk1pP2/6PP1Ppp2/5pSAP1Dp2/5pppKPA3/{'14/' * 8}14 b - g11,j11 0 1 2",
            "Kxh12,Ki13,kxj11,lxk11",
        ),
        (
            f"14/14/9PPPP1/9PNEB1/9B1PAC/9DppkA/11p1E/9DPaPP/9PnKPP/{'14/' * 4}14 b - j11,n5 0 1 2",
            "Kxn10,Kn11,Nl8,Nxm10",
        ),
        (
            "14/14/10P1p1/7nP3e1/12P1/7s4PN/10n1n1/9ePn2/7P1P3K/8p1P3/7P6/9cn1p1/11p1k/14 w - l3,m4 0 1 2",
            "Km7,Kl8,Nl8,Nxj7",
        ),
    ],
    ids=["en passant", "a hop", "a hop on the King"],
)
def test_it_finds_the_only_way_out(fen, only_way):
    position = find_variant("combination").position(fen)
    (move,) = position.legal_moves()
    assert position.move(spell(find_ending(position.begin()))).after == move.after
    assert position.read(only_way).move.after == move.after
