"""Move counts: the shared figures for the four variants, and the well-known ones for orthodox chess."""

import json

import pytest

from rules import find_variant
from tests.support.paths import DATA
from tests.support.rules import coordinates, position

PERFT = DATA / "perft"
CASES = [
    pytest.param(game, json.loads(line), id=f"{game}-{number}")
    for game in ("super", "scacchocast", "europan", "armies")
    for number, line in enumerate((PERFT / f"{game}.jsonl").read_text(encoding="utf-8").splitlines(), 1)
]
ORTHODOX = {
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1": [20, 400, 8902, 197281, 4865609],
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1": [48, 2039, 97862, 4085603],
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1": [14, 191, 2812, 43238, 674624],
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1": [6, 264, 9467, 422333],
    "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8": [44, 1486, 62379, 2103487],
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10": [46, 2079, 89890, 3894594],
}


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


@pytest.mark.parametrize("fen", ORTHODOX)
def test_orthodox_figures(fen):
    counts = ORTHODOX[fen][:-1]
    assert [position("chess", fen).perft(depth) for depth in range(1, len(counts) + 1)] == counts


@pytest.mark.full
@pytest.mark.parametrize("fen", ORTHODOX)
def test_deep_orthodox_figures(fen):
    assert position("chess", fen).perft(len(ORTHODOX[fen])) == ORTHODOX[fen][-1]


def test_divide_splits_the_count_by_first_move():
    split = position("chess").divide(3)
    assert (len(split), sum(split.values()), split["e2e4"]) == (20, 8902, 600)
    assert position("chess").perft(0) == 1
