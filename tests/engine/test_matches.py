"""The match runner's openings, verdicts and error bars, and a match through the chat."""

import random
from itertools import islice

import pytest

from benchmarks.matches.games import Opening, opening, play_game, play_match, random_move
from benchmarks.matches.players import Computer, RandomMover
from benchmarks.matches.tally import summary
from rules import VARIANTS, Color, Ending, Outcome, Result, find_variant
from tests.support.engine import GAMES
from tests.support.rules import placed, position

MOST_MOVES = 60


@pytest.mark.parametrize("variant", VARIANTS, ids=GAMES)
def test_an_opening_follows_from_its_seed(variant):
    assert opening(variant, 1) == opening(variant, 1) != opening(variant, 2)


@pytest.mark.full
def test_each_opening_is_played_with_both_colours():
    games = islice(play_match(find_variant("chess"), Computer(1), RandomMover(), seed=1), 2)
    assert [(color, game.points(color)) for color, game in games] == [(Color.WHITE, 1), (Color.BLACK, 1)]


@pytest.mark.full
def test_a_game_is_adjudicated_only_if_both_players_judge_it_won():
    start = Opening(placed("chess", "Ka1 Qb1 Rc1 Pa2 ke6 pe7 pd7 pf7"))
    judged = play_game(start, dict.fromkeys(Color, Computer(1)), seed=1)
    assert judged.outcome == Outcome(Result.WHITE_WINS, Ending.ADJUDICATION)
    played = play_game(start, {Color.WHITE: Computer(1), Color.BLACK: RandomMover()}, seed=1)
    assert played.outcome == Outcome(Result.WHITE_WINS, Ending.CHECKMATE)


@pytest.mark.parametrize(
    ("points", "cells"),
    [
        ([1] * 20, "+20 =0 -0 | 100% (84% to 100%) | +∞ (+287 to +∞)"),
        ([1] * 14 + [0.5] * 2 + [0] * 4, "+14 =2 -4 | 75% (53% to 89%) | +191 (+22 to +360)"),
        ([0.5] * 10, "+0 =10 -0 | 50% (24% to 76%) | +0 (-204 to +204)"),
    ],
)
def test_a_score_has_wilsons_interval(points, cells):
    assert summary(points) == cells


@pytest.mark.full
@pytest.mark.parametrize("variant", GAMES)
@pytest.mark.parametrize(("color", "result"), [("white", "0-1"), ("black", "1-0")])
async def test_level_4_mates_random_moves_in_the_chat(chat, variant, color, result):
    rng = random.Random(1)
    game = (await chat.ok(f"alice: /play {variant} computer level=4 color={color} setup=random")).game
    while game["status"] == "playing":
        here = position(variant, game["fen"])
        assert here.move_number <= MOST_MOVES
        game = (await chat.ok(f"alice: /move {random_move(here, rng)}")).game
        if game["fen"] == here.fen:
            game = (await chat.ok(f"alice: /{'step done' if here.variant.stepped else 'confirm'}")).game
    assert (game["ending"], game["result"]) == ("checkmate", result)
