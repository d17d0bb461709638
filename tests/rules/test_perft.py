"""Move counts: the shared figures for the four variants, and the well-known ones for orthodox chess."""

import json

import pytest

from rules import find_variant
from tests.support.paths import DATA
from tests.support.rules import ORTHODOX_PERFT, coordinates, position

PERFT = DATA / "perft"
CASES = [
    pytest.param(game, json.loads(line), id=f"{game}-{number}")
    for game in ("super", "scacchocast", "europan", "armies")
    for number, line in enumerate((PERFT / f"{game}.jsonl").read_text(encoding="utf-8").splitlines(), 1)
]


@pytest.mark.parametrize(("game", "case"), CASES)
def test_shared_figures(game, case):
    here = find_variant(game).position(case["fen"])
    assert here.fen == case["fen"]
    assert here.in_check == bool(here.diagram.checks) == case["check"]
    assert [here.perft(depth) for depth in range(1, len(case["perft"]) + 1)] == case["perft"]
    if "moves" in case:
        assert coordinates(here) == set(case["moves"])


@pytest.mark.parametrize(("game", "case"), CASES)
def test_every_move_of_a_shared_position_is_read_as_it_is_written(game, case):
    here = find_variant(game).position(case["fen"])
    for move in here.legal_moves():
        assert here.read(move.san) == here.read(move.coordinates) == (move, None)


@pytest.mark.parametrize("fen", ORTHODOX_PERFT)
def test_orthodox_figures(fen):
    counts = ORTHODOX_PERFT[fen][:-1]
    assert [position("chess", fen).perft(depth) for depth in range(1, len(counts) + 1)] == counts


@pytest.mark.full
@pytest.mark.parametrize("fen", ORTHODOX_PERFT)
def test_deep_orthodox_figures(fen):
    assert position("chess", fen).perft(len(ORTHODOX_PERFT[fen])) == ORTHODOX_PERFT[fen][-1]


def test_divide_splits_the_count_by_first_move():
    split = position("chess").divide(3)
    assert (len(split), sum(split.values()), split["e2e4"]) == (20, 8902, 600)
    assert position("chess").perft(0) == 1
