"""Swiss pairing and its look-ahead."""

import random
from itertools import combinations

import pytest

from club.tournament import entries, lookahead, progress, results, swiss
from club.tournament.standings import standings
from club.tournament.values import MAX_ROUNDS, EventStage
from tests.support.events import (
    BLACK_ABSENT,
    BLACK_WINS,
    DRAW,
    WHITE_WINS,
    end,
    entered,
    play_out,
    play_round,
    running,
    step,
)

TIGHT_SIZES = ((5, 4), (5, 5), (6, 4), (6, 5), (7, 7), (8, 6), (8, 7), (10, 9))
"""Players and rounds, where nearly everyone must meet everyone."""


@pytest.mark.parametrize("pair", [swiss.dutch, swiss.by_score])
def test_in_round_one_the_top_half_meets_the_bottom_half(pair):
    boards = pair(progress.start(entered("swiss", 9), {}, 0))
    assert boards == [(1, 5), (6, 2), (3, 7), (8, 4), (9, swiss.NOBODY)]


def test_winners_meet_winners_without_py4swiss():
    event = play_round(progress.hold(running("swiss", 16), 0))
    assert all((white <= 8) == (black <= 8) for white, black in swiss.by_score(event))


def test_a_swiss_bye_scores_a_point():
    assert {row.person: row.points for row in standings(running("swiss", 3))} == {1: 0, 2: 0, 3: 1}


def test_a_forfeited_pairing_is_not_made_again():
    event = running("swiss", 4, rounds=3)
    absent = event.in_play[0]
    event = play_out(end(event, absent, BLACK_ABSENT))
    assert [set(pairing.players) for pairing in event.pairings].count(set(absent.players)) == 1


def play_at_random(event, rng):
    while event.in_play:
        event = step(
            results.record(event, {p.game: rng.choice((WHITE_WINS, BLACK_WINS, DRAW)) for p in event.in_play})
        )
    return event


@pytest.mark.parametrize(
    ("players", "rounds", "events"),
    [
        *((*size, 3) for size in TIGHT_SIZES),
        *(pytest.param(*size, 16, marks=pytest.mark.full) for size in TIGHT_SIZES),
        pytest.param(16, 15, 2, marks=pytest.mark.full),
        *(
            pytest.param(players, swiss.most_rounds(players), 3, marks=pytest.mark.full)
            for players in range(11, 41)
        ),
    ],
)
def test_a_swiss_plays_every_round_that_it_promised(players, rounds, events):
    for seed in range(events):
        event = play_at_random(running("swiss", players, rounds=rounds), random.Random(seed))
        assert (event.last_round, event.cut_short) == (rounds, False)
        assert len({frozenset(pairing.players) for pairing in event.pairings}) == rounds * (players // 2)
        assert len({bye.person for bye in event.byes}) == rounds * (players % 2)


@pytest.mark.parametrize(
    "players", [6, 20, *(pytest.param(n, marks=pytest.mark.full) for n in range(2, 129, 2))]
)
def test_the_search_finds_all_the_rounds_that_a_fresh_field_allows(players):
    unmet = {player: frozenset(range(players)) - {player} for player in range(players)}
    rounds = lookahead.find_rounds(unmet, min(players - 1, MAX_ROUNDS))
    assert (
        len({board for boards in rounds for board in boards}) == min(players - 1, MAX_ROUNDS) * players // 2
    )


def can_play(players, unmet, rounds, paired=frozenset()):
    """By trying everything."""
    if paired == players:
        return can_play(players, unmet, rounds - 1)
    first = min(players - paired)
    return not rounds or any(
        can_play(players, unmet - {(first, other)}, rounds, paired | {first, other})
        for other in players - paired
        if (first, other) in unmet
    )


@pytest.mark.parametrize(
    ("players", "rounds"),
    [(6, 5), pytest.param(6, 4, marks=pytest.mark.full), pytest.param(8, 7, marks=pytest.mark.full)],
)
def test_the_dutch_round_is_changed_only_where_it_leaves_no_way_and_then_by_two_boards(players, rounds):
    changed = 0
    for seed in range(12):
        event = play_at_random(running("swiss", players, rounds=rounds), random.Random(seed))
        for number in range(1, rounds + 1):
            before = event.after_round(number - 1)
            preferred = {tuple(sorted(board)) for board in swiss.dutch(before) or swiss.by_score(before)}
            made = {tuple(sorted(p.players)) for p in event.pairings if p.round == number}
            unmet = set(combinations(event.people, 2)) - {tuple(sorted(p.players)) for p in before.pairings}
            assert (made == preferred) == can_play(
                frozenset(event.people), unmet - preferred, rounds - number
            )
            assert len(made - preferred) <= 2
            changed += made != preferred
    assert changed


def test_a_swiss_ends_early_only_when_withdrawals_leave_nobody_new_to_meet():
    event = play_round(running("swiss", 4, rounds=3))
    event = play_out(step(entries.withdraw(entries.withdraw(event, 3), 4)))
    assert (event.stage, event.cut_short, event.last_round) == (EventStage.FINISHED, True, 2)
