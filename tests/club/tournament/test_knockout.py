"""A knockout's draw and ties."""

from club.tournament import knockout
from club.tournament.standings import standings, winners
from club.tournament.values import EventStage
from tests.support.events import (
    DRAW,
    end,
    game_of,
    play_out,
    running,
    win,
)


def test_the_best_seeds_have_the_byes_and_meet_last():
    assert running("knockout", 6).draw == (1, None, 4, 5, 2, None, 3, 6)
    event = play_out(running("knockout", 64))
    assert set(event.pairings[-1].players) == {1, 2}
    assert [row.rank for row in standings(event)][:9] == [1, 2, 3, 3, 5, 5, 5, 5, 9]
    assert len(event.pairings) == 63


def test_a_tie_starts_as_soon_as_its_players_are_known():
    event = win(win(running("knockout", 8), 1), 4)
    assert sorted((game.round, *sorted(game.players)) for game in event.in_play) == [
        (1, 2, 7),
        (1, 3, 6),
        (2, 1, 4),
    ]


def test_a_draw_is_replayed_with_colours_swapped_and_after_two_the_higher_seed_goes_on():
    event = running("knockout", 2)
    first = game_of(event, 1)
    event = end(event, first, DRAW)
    assert game_of(event, 1).players == first.players[::-1]
    event = end(event, game_of(event, 1), DRAW)
    assert (event.stage, winners(event)) == (EventStage.FINISHED, [[1]])
    assert knockout.bracket(event)[0][0].games == event.pairings
