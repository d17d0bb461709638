"""Berger tables and the championship's sections."""

from collections import Counter

import pytest

from club.tournament import entries, progress, roundrobin
from club.tournament.standings import winners
from tests.support.events import (
    entered,
    play_out,
    running,
    win,
)


def test_berger_tables_are_fides():
    assert roundrobin.berger(4) == [[(1, 4), (2, 3)], [(4, 3), (1, 2)], [(2, 4), (3, 1)]]
    assert roundrobin.berger(6) == [
        [(1, 6), (2, 5), (3, 4)],
        [(6, 4), (5, 3), (1, 2)],
        [(2, 6), (3, 1), (4, 5)],
        [(6, 5), (1, 4), (2, 3)],
        [(3, 6), (4, 2), (5, 1)],
    ]
    assert roundrobin.berger(3) == [[(2, 3)], [(1, 2)], [(3, 1)]]


@pytest.mark.parametrize(
    ("players", "sizes"), [(2, [2]), (8, [8]), (9, [5, 4]), (17, [6, 6, 5]), (23, [8, 8, 7]), (64, [8] * 8)]
)
def test_sections_are_few_and_even(players, sizes):
    assert roundrobin.section_sizes(players) == sizes


def test_sections_go_by_rating_unless_the_organiser_seeds():
    event = entries.seed(entered("championship", 10), {1: 1, 10: 10})
    event = progress.start(event, {person: 1500 + person for person in event.people}, 0)
    assert event.people == (1, 9, 8, 7, 6, 5, 4, 3, 2, 10)
    assert [entrant.section for entrant in event.entrants] == [0] * 5 + [1] * 5


def test_championship_players_have_three_games_and_the_next_starts_as_one_ends():
    event = running("championship", 8)
    assert set(Counter(person for game in event.in_play for person in game.players).values()) == {3}
    event = win(event, 1)
    assert len(event.in_play) == 11
    event = win(event, 4)
    assert (len(event.in_play), event.in_play[-1].players) == (11, (1, 4))
    assert len(winners(play_out(running("championship", 23)))) == 3
