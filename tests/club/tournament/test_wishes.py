"""Byes and players kept apart never cost a Swiss a round that it has announced."""

import random
from contextlib import suppress
from itertools import combinations

import pytest

from club.tournament import progress, swiss, wishes
from club.tournament.values import EventStage
from rules import Refusal
from tests.support.events import entered, play_round, running, step


@pytest.mark.parametrize("seed", range(60))
def test_a_swiss_plays_all_the_rounds_that_it_started_with(seed):
    rng = random.Random(seed)
    players = rng.randint(3, 10)
    pairs = list(combinations(range(1, players + 1), 2))
    apart = tuple(rng.sample(pairs, rng.randint(0, players - 2)))
    event = step(entered("swiss", players, apart=apart, rounds=rng.randint(1, players), starts=1), now=2)
    if event.stage is EventStage.CANCELLED:
        with pytest.raises(Refusal, match="no round"):
            progress.start(entered("swiss", players, apart=apart), {}, 0)
        return
    announced = event.rounds
    while not event.over:
        with suppress(Refusal):
            event = wishes.keep_apart(event, *rng.choice(pairs))
        event = play_round(event)
    assert (event.last_round, event.cut_short) == (announced, False)
    assert not {frozenset(each.players) for each in event.pairings} & set(map(frozenset, event.apart))


@pytest.mark.parametrize("players", range(5, 9))
def test_byes_cost_no_round_even_where_everyone_must_meet_everyone(players):
    rng, rounds, granted = random.Random(players), swiss.most_rounds(players), 0
    for _ in range(25):
        event = entered("swiss", players, rounds=rounds)
        for person in rng.sample(event.people, 3):
            event = wishes.ask_for_bye(event, person, rng.randint(1, rounds))
        event = step(progress.start(event, {}, 0))
        while not event.over:
            event = play_round(event)
        assert event.last_round == rounds
        granted += sum(bye.points == wishes.HALF for bye in event.byes)
    assert granted > 3 * 25 / 2


@pytest.mark.parametrize("resting", range(1, 10))
def test_first_colours_alternate_down_the_boards_whoever_has_a_bye(resting):
    event = step(progress.start(wishes.ask_for_bye(entered("swiss", 9), resting, 1), {}, 0))
    boards = sorted((each.players for each in event.pairings), key=min)
    assert [white < black for white, black in boards] == [True, False, True, False]


def test_once_it_runs_players_are_kept_apart_only_while_that_costs_no_round():
    event = wishes.keep_apart(running("swiss", 4, rounds=2), 1, 2)
    with pytest.raises(Refusal, match="too few opponents"):
        wishes.keep_apart(event, 2, 3)
