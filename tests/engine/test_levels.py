"""What a level is: a repeatable choice, with its own errors and limits."""

import os
import subprocess
import sys
from math import inf, nan

import pytest

from benchmarks.matches.games import opening
from engine import LEVELS
from engine.levels import STRENGTHS
from engine.player import choose, think
from rules import Color, Illegal, Piece, find_variant
from tests.support.engine import GAMES, RANDOM, play_out, reply
from tests.support.rules import placed, play, position

OPENINGS = """
import sys

from engine.player import choose
from rules import VARIANTS

for variant in VARIANTS:
    position = variant.position()
    for _ in range(int(sys.argv[1])):
        position = position.move(choose(position, 2, seed=7, seconds=3600).move).after
    print(position.fen)
"""


def test_a_seed_repeats_a_game():
    start = position("scacchocast")
    first, again, other = (play_out(start, 2, RANDOM, seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("plies", [1, pytest.param(4, marks=pytest.mark.full)])
def test_a_seed_repeats_in_another_process(pytestconfig, plies):
    def reached(hash_seed):
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        command = [sys.executable, "-c", OPENINGS, str(plies)]
        return subprocess.check_output(command, env=environment, cwd=pytestconfig.rootpath).splitlines()

    fens = reached("1")
    assert len(fens) == len(GAMES) and fens == reached("2")


@pytest.mark.parametrize("game", GAMES)
def test_a_move_depends_on_the_position_and_not_on_the_way_there(game):
    played, moves = opening(find_variant(game), seed=3)
    for move in moves:
        played = played.move(move).after
    assert reply(played, 3) == reply(position(game, played.fen), 3)


@pytest.mark.parametrize(
    "game", [game if game == "chess" else pytest.param(game, marks=pytest.mark.full) for game in GAMES]
)
@pytest.mark.parametrize("level", [2, pytest.param(8, marks=pytest.mark.full)])
def test_games_vary(game, level):
    def first_moves(seed):
        here = position(game)
        for _ in range(3):
            here = here.move(choose(here, level, seed).move).after
        return here.fen

    assert len({first_moves(seed) for seed in range(4)}) > 1


def test_the_low_levels_overlook_threats_the_less_the_higher_they_are():
    here = play(position("chess"), "e4 e6 Qh5 Nf6")

    def blunders(level, seeds):
        answers = (move for seed in range(seeds) for move in reply(here, level, seed).after.legal_moves())
        return sum(Piece("Q", Color.WHITE) in answer.removed for answer in answers)

    assert blunders(1, seeds=30) > blunders(2, seeds=30) > blunders(4, seeds=5) == 0


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seconds", [1e-9, 0.1])
def test_the_deadline_ends_a_search_whose_nodes_would_not(game, seconds):
    here = position(game)
    endless = STRENGTHS[8]._replace(nodes=10**12)
    assert here.move(think(here, endless, seconds=seconds).move).after.turn is Color.BLACK


@pytest.mark.parametrize("level", [LEVELS.start - 1, LEVELS.stop])
def test_a_level_that_does_not_exist_is_refused(level):
    with pytest.raises(Illegal, match="from 1 to 10"):
        choose(position("chess"), level, 0)


@pytest.mark.parametrize("seconds", [0, -1, 1e308, inf, nan])
def test_an_impossible_time_is_refused(seconds):
    with pytest.raises(Illegal, match="above zero"):
        choose(position("chess"), 2, 0, seconds=seconds)


@pytest.mark.parametrize(
    ("here", "ending"),
    [
        (placed("chess", "Ka1 qb2 kc3"), "checkmate"),
        (placed("chess", "Ka1 qb3 kc3"), "stalemate"),
        (placed("combination", "Ka1 Sb2 kc3"), "checkmate"),
    ],
)
def test_a_finished_game_is_refused(here, ending):
    with pytest.raises(Illegal, match=f"White has no move: the position is {ending}"):
        choose(here, 2, 0)
