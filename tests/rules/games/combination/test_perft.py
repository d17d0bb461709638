"""The published counts of distinct positions."""

import json

import pytest

from rules import Illegal, find_variant
from rules.games.combination.all_turns import distinct_turns
from tests.support.combination import place
from tests.support.paths import DATA

GAME = find_variant("combination")
PERFT = DATA / "perft" / "combination.jsonl"
CASES = [json.loads(line) for line in PERFT.read_text().splitlines()]
QUICK = 5_000


def marks(case, count):
    """A large count is left to the full run, as is a full board, where most turns tried are illegal."""
    return [pytest.mark.full] if count > QUICK or "full board" in case["about"] else []


def named(case):
    return case["about"]


@pytest.mark.parametrize(
    ("fen", "depth", "count"),
    [
        pytest.param(case["fen"], depth, count, id=f"{named(case)}-{depth}", marks=marks(case, count))
        for case in CASES
        for depth, count in enumerate(case["perft"], 1)
    ],
)
def test_perft(fen, depth, count):
    assert GAME.position(fen).perft(depth) == count


@pytest.mark.parametrize("case", CASES, ids=named)
def test_check_mate_and_fen(case):
    position = GAME.position(case["fen"])
    assert position.in_check == case["check"]
    assert position.can_move() == (case["perft"][0] > 0)
    assert position.fen == position.diagram.fen == case["fen"]


@pytest.mark.parametrize(
    "case",
    [pytest.param(case, marks=marks(case, case["perft"][0])) for case in CASES if case.get("moves")],
    ids=named,
)
def test_the_listed_turns_reach_the_same_positions_in_no_fewer_steps(case):
    position = GAME.position(case["fen"])
    ours = {move.after.key: move.coordinates.count(",") for move in position.legal_moves()}
    theirs = {position.move(turn).after.key: turn.count(",") for turn in case["moves"]}
    assert ours.keys() == theirs.keys()
    assert all(ours[key] <= theirs[key] for key in ours)


def test_divide_adds_up():
    position = GAME.position("7e6/14/14/1k2B9/14/14/8S5/2n1K9/14/14/14/14/14/14 w - - 0 1 1")
    counts = position.divide(2)
    assert (len(counts), sum(counts.values())) == (11, 1238)


def test_the_listing_stops_exactly_past_its_limit():
    position = place("Ka1 kn14")
    assert len(distinct_turns(position.begin(), limit=9)) == len(position.legal_moves()) == 9
    with pytest.raises(Illegal, match="more than 8 positions"):
        distinct_turns(position.begin(), limit=8)


@pytest.mark.full
def test_more_than_200000_positions_are_refused():
    knights = " ".join(f"N{file}{rank}" for file in "dgj" for rank in (4, 7, 10))
    with pytest.raises(Illegal, match="more than 200,000 positions"):
        place(f"Ka1 kn14 Ce5 Df6 Dh8 Ei5 Ek8 {knights}").legal_moves()
