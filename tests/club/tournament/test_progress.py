"""Schedules, holds, late entries, withdrawals, absences and corrections. None may stall an event."""

import pytest

from club.durations import DAY
from club.tournament import dates, entries, progress, results
from club.tournament.standings import standings, winners
from club.tournament.values import DOUBLE_FORFEIT, Entrant, EventStage, Format, Verdict
from rules import Refusal
from rules.values import Result
from tests.support.events import (
    BLACK_WINS,
    DRAW,
    WHITE_WINS,
    end,
    entered,
    game_of,
    play_out,
    play_round,
    running,
    step,
    win,
)


def points(event):
    return {row.person: row.points for row in standings(event)}


def miss(event, person):
    game = game_of(event, person)
    return end(event, game, Verdict(Result.win_for(game.color(person).other), played=False))


def test_entries_close_at_a_size_and_at_a_time_but_the_organiser_may_add_after_the_time():
    with pytest.raises(Refusal, match="full"):
        entries.join(entered("swiss", 3, max_players=3), 9, 0)
    event = entered("swiss", 3, closes=100)
    assert 9 in entries.join(event, 9, 99).people
    with pytest.raises(Refusal, match="closed"):
        entries.join(event, 9, 100)
    assert 9 in entries.add(event, Entrant(9)).people


def test_a_scheduled_event_starts_itself_or_is_cancelled_for_want_of_players():
    event = entered("swiss", 2, closes=50, starts=100)
    assert progress.next_wake(event) == 50
    event = step(event, 50)
    assert (event.stage, progress.next_wake(event)) == (EventStage.ENTRIES, 100)
    assert step(event, 100).in_play
    assert step(entered("swiss", 1, starts=100), 100).stage is EventStage.CANCELLED


def test_an_event_whose_organiser_never_starts_it_starts_itself():
    event = entered("knockout", 3)
    assert progress.next_wake(event) == dates.UNSTARTED_DAYS * DAY
    assert step(event, progress.next_wake(event)).in_play


@pytest.mark.parametrize("form", Format)
def test_a_hold_stops_new_games_until_it_is_lifted_or_lapses(form):
    event = play_round(progress.hold(running(form, 8), 0))
    assert (event.stage, event.in_play) == (EventStage.RUNNING, ())
    assert step(progress.resume(event)).in_play
    assert not step(event, progress.HOLD_DAYS * DAY - 1).in_play
    assert step(event, progress.next_wake(event)).in_play


def test_a_hold_puts_off_a_scheduled_start():
    event = step(progress.hold(entered("swiss", 4, starts=100), 0), 100)
    assert (event.stage, progress.next_wake(event)) == (EventStage.ENTRIES, progress.HOLD_DAYS * DAY)


def test_a_late_entry_to_a_swiss_has_no_points_for_the_rounds_missed():
    event = play_round(entries.add(running("swiss", 7), Entrant(8)))
    assert (points(event)[8], game_of(event, 8).round) == (0, 2)


def test_nobody_enters_a_swiss_in_its_last_round_or_joins_any_event_late_by_themselves():
    with pytest.raises(Refusal, match="too late"):
        entries.add(running("swiss", 4, rounds=1), Entrant(9))
    with pytest.raises(Refusal, match="late entry"):
        entries.join(running("swiss", 4), 9, 0)


@pytest.mark.parametrize(("form", "games"), [("roundrobin", 4), ("double", 8), ("championship", 4)])
def test_a_late_entry_to_a_round_robin_plays_everyone(form, games):
    event = play_out(step(entries.add(win(running(form, 4), 1), Entrant(5))))
    assert {len(event.pairings_of(person)) for person in event.people} == {games}


def test_a_late_entry_to_a_knockout_takes_an_unused_bye():
    event = step(entries.add(running("knockout", 5), Entrant(6)))
    assert set(game_of(event, 6).players) == {1, 6}
    with pytest.raises(Refusal, match="no unused bye"):
        entries.add(event, Entrant(7))


def test_a_full_section_takes_no_late_entry():
    assert entries.add(running("championship", 23), Entrant(24)).entrant(24).section == 2
    with pytest.raises(Refusal, match="full or finished"):
        entries.add(running("championship", 16), Entrant(17))


def test_leaving_loses_the_game_in_play_by_forfeit_only_before_a_move():
    event = running("swiss", 4)
    game = game_of(event, 1)
    assert entries.withdraw(event, 1).pairings[0].verdict == Verdict(Result.BLACK_WINS, played=False)
    assert entries.withdraw(event, 1, entries.OpenGames({game.game})).pairings[0].verdict == BLACK_WINS


@pytest.mark.parametrize("form", ["swiss", "roundrobin"])
def test_leaving_and_rejoining_earns_nothing(form):
    event = play_round(step(entries.withdraw(running(form, 6, rounds=4), 1)))
    event = play_round(step(entries.join(event, 1, 0)))
    assert (points(event)[1], game_of(event, 1).round) == (0, 3)


def test_there_is_no_way_back_after_forfeiting_everything_or_being_removed():
    for form in ("knockout", "championship"):
        with pytest.raises(Refusal, match="back"):
            entries.join(step(entries.withdraw(running(form, 4), 1)), 1, 0)
    event = entries.remove(running("swiss", 6), 1)
    with pytest.raises(Refusal, match="removed"):
        entries.join(event, 1, 0)
    assert 1 in entries.add(event, Entrant(1)).active


@pytest.mark.parametrize("form", Format)
def test_when_everyone_leaves_it_ends_without_a_winner_even_on_hold(form):
    event = progress.hold(running(form, 5), 0)
    for person in event.people:
        event = entries.withdraw(event, person)
    event = step(event)
    assert (event.stage, winners(event)) == (EventStage.FINISHED, [[]])


def test_missing_two_games_in_a_row_withdraws_a_player_but_playing_in_between_does_not():
    once = play_round(miss(running("roundrobin", 8), 8))
    assert 8 not in miss(progress.hold(once, 0), 8).active
    assert 8 in miss(play_round(once), 8).active


def test_an_absentee_gets_no_new_game_and_is_withdrawn_once_none_is_going():
    event = miss(miss(running("championship", 8), 8), 8)
    assert 8 in event.active
    while 8 in event.active:
        started = sum(game.game is not None for game in event.pairings_of(8))
        event = miss(event, 8)
        assert sum(game.game is not None for game in event.pairings_of(8)) == started
    assert all(game.verdict for game in event.pairings_of(8))


def test_when_both_are_absent_neither_scores_and_in_a_knockout_both_are_out():
    event = running("knockout", 4)
    event = win(step(results.enter(event, game_of(event, 1), DOUBLE_FORFEIT)), 3)
    assert (event.stage, winners(event), points(event)) == (
        EventStage.FINISHED,
        [[3]],
        {3: 1, 1: 0, 2: 0, 4: 0},
    )


def test_a_game_played_in_person_ahead_of_its_round_is_never_started():
    event = running("roundrobin", 4)
    event = play_out(step(results.enter(event, event.pairings[-1], DRAW)))
    assert (event.stage, event.pairings[-1].game, event.pairings[-1].verdict) == (
        EventStage.FINISHED,
        None,
        DRAW,
    )


def test_the_organisers_result_outranks_a_later_one_from_the_board():
    event = running("swiss", 4)
    game = event.in_play[0]
    assert (
        results.record(results.enter(event, game, DRAW), {game.game: WHITE_WINS}).pairings[0].verdict == DRAW
    )


def test_a_correction_after_the_end_crowns_the_right_winner():
    event = play_out(running("roundrobin", 2))
    event = step(results.enter(event, event.pairings[0], BLACK_WINS))
    assert (event.stage, winners(event)) == (EventStage.FINISHED, [[2]])


def test_a_correction_in_a_knockout_redraws_the_next_tie_until_that_is_played():
    event = play_round(running("knockout", 4))
    corrected = step(results.enter(event, event.pairings[0], BLACK_WINS))
    assert [set(game.players) for game in corrected.in_play] == [{2, 4}]
    event = play_out(event)
    with pytest.raises(Refusal, match="stands"):
        results.enter(event, event.pairings[0], BLACK_WINS)


def test_a_final_corrected_to_a_draw_is_replayed():
    event = play_out(running("knockout", 2))
    assert step(results.enter(event, event.pairings[0], DRAW)).in_play[0].replay
