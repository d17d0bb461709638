"""The compiled board agrees with the rules: on the shared move counts, and move by move in random games."""

import json
import random

import numpy as np
import pytest

from benchmarks.matches.games import random_start
from engine.compiled.board import key_of
from engine.compiled.combination.escape import can_end
from engine.compiled.combination.steps import is_in_check, list_steps, make_step, may_end
from engine.compiled.one_move.make import in_check, perft
from engine.player import open_tree
from rules import find_variant
from rules.games.combination.escape import can_end as rules_can_end
from rules.games.combination.turn import spell
from tests.support.combination import attacks_on_crowded_kings, crowded_positions
from tests.support.engine import ONE_MOVE_GAMES, is_mate
from tests.support.paths import DATA
from tests.support.rules import ORTHODOX_PERFT, position, random_game, sizes

COMBINATION = find_variant("combination")


def shared_cases(game):
    lines = (DATA / "perft" / f"{game}.jsonl").read_text(encoding="utf-8").splitlines()
    return [(position(game, case["fen"]), case["perft"]) for case in map(json.loads, lines)]


def state(tree):
    """What a board holds, to compare a move that was made with the position after it."""
    b = tree.b
    return np.asarray(b.cells).tobytes(), b.side, b.rights, min(b.clock, 150), b.standing, key_of(b)


def distinct_turns(tree):
    """By the key of the position in which it ends: one turn, from the position that is on the board."""
    turns, height = {}, tree.b.height
    for turn in tree.every_turn():
        tree.make(turn)
        turns[key_of(tree.b)] = turn
        tree.unmake(height)
    return turns


@pytest.mark.parametrize("game", ["super", "scacchocast", "europan", "armies"])
def test_shared_move_counts(game):
    for here, counts in shared_cases(game):
        assert [perft(open_tree(here).b, depth) for depth in range(1, len(counts) + 1)] == counts, here.fen


def test_orthodox_move_counts():
    for fen, counts in ORTHODOX_PERFT.items():
        assert perft(open_tree(position("chess", fen)).b, len(counts)) == counts[-1], fen


@pytest.mark.full
def test_shared_turn_counts():
    for here, counts in shared_cases("combination"):
        tree = open_tree(here)
        firsts, seconds = distinct_turns(tree), 0
        for turn in firsts.values() if counts[1:] else ():
            tree.make(turn)
            seconds += len(distinct_turns(tree))
            tree.unmake()
        assert [len(firsts), seconds][: len(counts)] == counts, here.fen


@pytest.mark.parametrize("game", ONE_MOVE_GAMES)
@pytest.mark.parametrize("seeds", sizes(2, 20))
def test_moves_and_their_results_are_those_of_the_rules(game, seeds):
    for seed in range(seeds):
        for here, played in random_game(random_start(find_variant(game), random.Random(seed)), seed, 120):
            tree = open_tree(here)
            choices = tree.choices(0, careless=False)
            packed = [tree.board.packed_move(move) for (move,) in choices]
            assert sorted(packed) == sorted(here.board().legal_moves()), here.fen
            assert in_check(tree.b) == here.in_check
            before = state(tree)
            tree.make(
                next(each for each, move in zip(choices, packed, strict=True) if here.wrap(move) == played)
            )
            made = state(tree)
            tree.unmake()
            assert state(tree) == before
            assert state(open_tree(played.after)) == made, (here.fen, played)


@pytest.mark.parametrize("moves", ["1", "2"])
@pytest.mark.parametrize("seeds", sizes(1, 8))
def test_steps_and_their_results_are_those_of_the_rules(moves, seeds):
    start = COMBINATION.setup({"moves": moves}, ["default", "default"]).position
    for seed in range(seeds):
        for here, played in random_game(start, seed, 80):
            tree, turn = open_tree(here), here.begin()
            for text in played.coordinates.split(","):
                steps, legs = next_steps(tree), {spell([leg]): leg for leg in turn.legs()}
                assert steps.keys() == legs.keys(), (here.fen, spell(turn.played))
                make_step(tree.b, steps[text])
                turn.make(legs[text])
                assert may_end(tree.b) == turn.may_end()
            tree.make(())
            made = state(tree)
            assert state(open_tree(played.after)) == made, (here.fen, played)


def next_steps(tree):
    list_steps(tree.b)
    return {tree.board.spell_steps([step]): step for step in tree.listed()}


@pytest.mark.parametrize("seeds", sizes(12, 200))
def test_the_test_for_a_way_out_is_that_of_the_rules_on_the_border_of_mate(seeds):
    answers = []
    for here, begun in crowded_positions(seeds, 70):
        tree, turn = open_tree(here), here.begin()
        if len(here.diagram.en_passant) < len(turn.en_passant):
            continue
        for leg in begun:
            steps = next_steps(tree)
            assert steps.keys() == {spell([each]) for each in turn.legs()}, (here.fen, begun)
            make_step(tree.b, steps[spell([leg])])
            turn.make(leg)
        assert is_in_check(tree.b, tree.b.side) == turn.in_check(), (here.fen, begun)
        answers.append(can_end(tree.s, tree.b))
        assert answers[-1] == rules_can_end(turn), (here.fen, begun)
    assert min(answers.count(True), answers.count(False)) > 5 * seeds


@pytest.mark.slow
@pytest.mark.parametrize("seeds", sizes(4, 40))
def test_a_mate_in_one_turn_is_found_exactly_when_some_turn_mates(seeds):
    found = []
    for here in attacks_on_crowded_kings(seeds):
        tree = open_tree(here)
        mate = tree.mate_within(1)
        if mate:
            assert is_mate(here.move(tree.spell(mate, ())[0]).after), here.fen
        for turn in () if mate else tree.every_turn():
            tree.make(turn)
            assert not is_in_check(tree.b, tree.b.side) or can_end(tree.s, tree.b), here.fen
            tree.unmake()
        found.append(bool(mate))
    assert min(found.count(True), found.count(False)) >= seeds
