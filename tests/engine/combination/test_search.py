"""The computer's turns in Combination Chess."""

import pytest

from engine import LEVELS
from engine.player import choose, open_tree
from engine.scores import DRAW, MATE, PAWN
from rules import Color, Ending, Piece, find_variant
from rules.games.combination.position import CombinationPosition
from tests.support.combination import STALEMATE, attacks_on_crowded_kings, place
from tests.support.engine import RANDOM, is_mate, play_out, think
from tests.support.rules import placed, random_game, sizes

GAME = find_variant("combination")
START = GAME.position()
NO_TIME = 1e-9


@pytest.mark.parametrize(
    "position",
    [
        place("Ke5 ka1 sb2"),
        place("Ka1 Sb12 Sd1 Se2 kn14"),
        place("Ka1 Sb12 Sc13 Sd1 kn14", moves=1),
        place("Ka1 Sb12 Sc13 Pd12 kn14"),
        GAME.position(
            "13e/12pp/7D2ps2/4B6p2/5pC1p5/3A4P1A3/14/2B1k9/3a10/1D1P10/12P1/4P9/PPP2PPP1P3P/E3S2K1S3E w"
        ),
    ],
    ids=["a bare King", "two moves", "the one-move game", "a promotion", "a crowded board"],
)
def test_it_mates_in_one(position):
    move, score = think(position, 4)
    assert (move.after.outcome().ending, score) == (Ending.CHECKMATE, MATE - 1)


@pytest.mark.parametrize("level", [2, 4, 6])
def test_it_takes_what_hangs(level):
    move, score = think(place("Ka1 Sc3 Nh4 Pa2 kn14 dc11 ek9 ei6 pn13"), level)
    assert {"D", "E"} <= {piece.letter for piece in move.removed}
    assert score > 0


@pytest.mark.parametrize("seed", range(3))
def test_it_keeps_its_pieces_from_hanging(seed):
    position = place("Ka1 Dc7 Ek6 Pa2 Pb2 kn14 pd8 pe9 pl7 pm8 sn13 an12", moves=2)
    after = think(position, 4, seed)[0].after
    assert all(piece.letter == "P" for piece in think(after, 4)[0].removed)


def test_only_the_lowest_levels_overlook_what_hangs():
    position = place("Ka1 Dg7 Pa2 Pb2 Pc2 Pd2 kh14 sg12 sh12")

    def blunders(level):
        turns = (think(position, level, seed)[0] for seed in range(6))
        return sum(Piece("D", Color.WHITE) in think(turn.after, 3)[0].removed for turn in turns)

    assert blunders(1) > blunders(4) == 0


def test_it_parries_a_mate():
    assert think(place("Ka1 Sb12 Sc13 Sd1 kn14 af2", moves=1), 4)[1] == MATE - 1
    position = place("Ka1 Sb12 Sc13 Sd1 kn14 af2", "b", moves=1)
    assert think(think(position, level=5)[0].after, level=6)[1] < MATE - 1


@pytest.mark.parametrize("level", [1, 3, pytest.param(5, marks=pytest.mark.full)])
def test_it_uses_its_whole_turn(level):
    for seed in range(3):
        assert START.draft(think(START, level, seed)[0].coordinates).halves_left == 0


def test_when_ahead_it_avoids_an_earlier_position():
    position = placed("combination", "Ka1 Dc3 kh9", "w - - 4 9")
    first, score = think(position, 4)
    assert score > 5 * PAWN
    assert think(position, 4, seen=[first.after])[0].after.key != first.after.key


def test_when_ahead_it_avoids_stalemate_even_with_no_time_to_look_for_mate():
    position = place(STALEMATE, "b", moves=1)
    for seed in range(5):
        thought = choose(position, 1, seed, seconds=NO_TIME)
        outcome = position.move(thought.move).after.outcome()
        assert outcome is None or outcome.ending is Ending.CHECKMATE
        assert thought.score > DRAW


def test_it_finds_the_only_way_out_of_check_with_no_time():
    position = GAME.position(
        "14/14/10P1p1/7nP3e1/12P1/7s4PN/10n1n1/9ePn2/7P1P3K/8p1P3/7P6/9cn1p1/11p1k/14 w - l3,m4 0 1 2"
    )
    coordinates = choose(position, 1, 0, seconds=NO_TIME).move
    assert [position.move(coordinates).after] == [move.after for move in position.legal_moves()]


@pytest.mark.parametrize("plies", [4, pytest.param(20, marks=pytest.mark.full)])
def test_its_turns_are_legal_throughout_a_random_game(plies):
    for position, _ in random_game(START, 1, plies):
        assert think(position, level=1)[0].after.turn is position.turn.other


@pytest.mark.full
def test_level_4_mates_random_turns_in_the_one_move_game():
    start = GAME.setup({"moves": "1"}, ["default", "default"]).position
    for seed in range(4):
        outcome = play_out(start, 4, RANDOM, seed).outcome
        assert (outcome.ending, outcome.result.winner) == (Ending.CHECKMATE, Color.WHITE)


@pytest.mark.slow
def test_level_10_searches_two_turns_for_each_side():
    thought = choose(START, 10, 0, hurried=False)
    assert thought.depth >= 4 and len(thought.lines[0].moves) >= 4


@pytest.mark.parametrize("seeds", sizes(2, 25))
def test_no_level_misses_a_mate_in_one_turn_or_allows_one_that_it_could_stop(seeds):
    """The compiled test for mate is the judge here; `test_board` holds that to the rules."""
    mates = parries = 0
    for number, attack in enumerate(attacks_on_crowded_kings(seeds)):
        level = LEVELS[number % 8]
        if attack.in_check or not open_tree(attack).mate_within(1):
            continue
        mates += 1
        assert is_mate(think(attack, level, number)[0].after), attack.fen
        defence = CombinationPosition(GAME, attack.begin().reply(), 0, 1)
        if open_tree(defence).mate_within(1) or not defence.can_move():
            continue
        after = think(defence, level, number)[0].after
        if after.can_move() and open_tree(after).mate_within(1):
            tree = open_tree(defence)
            for turn in tree.every_turn():
                tree.make(turn)
                assert tree.mate_within(1), defence.fen
                tree.unmake()
        else:
            parries += 1
    assert mates >= parries >= seeds
