"""Berger tables, sections, the draw of a knockout, and Swiss pairing."""

import random
from collections import Counter
from itertools import combinations

import pytest

from club.tournament import blossom, entries, knockout, lookahead, progress, results, roundrobin, swiss
from club.tournament.standings import standings, winners
from club.tournament.values import MAX_ROUNDS, EventStage
from club.tournament.workload import Workload, workload
from rules import Refusal
from tests.support.events import (
    BLACK_ABSENT,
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


def test_a_seed_that_is_given_again_changes_hands_and_no_seeds_clear_all():
    event = entries.seed(entries.seed(entered("swiss", 4), {3: 1, 4: 2}), {2: 1})
    assert entries.seeded(event, {}).people == (2, 4, 1, 3)
    assert entries.seeded(entries.seed(event, {}), {}).people == (1, 2, 3, 4)


@pytest.mark.parametrize("places", [{1: 0}, {1: 5}, {1: 2, 3: 2}])
def test_impossible_seeds_are_refused(places):
    with pytest.raises(Refusal, match="seed"):
        entries.seed(entered("swiss", 4), places)


def test_championship_players_have_three_games_and_the_next_starts_as_one_ends():
    event = running("championship", 8)
    assert set(Counter(person for game in event.in_play for person in game.players).values()) == {3}
    event = win(event, 1)
    assert len(event.in_play) == 11
    event = win(event, 4)
    assert (len(event.in_play), event.in_play[-1].players) == (11, (1, 4))
    assert len(winners(play_out(running("championship", 23)))) == 3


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
        *((*size, 16) for size in ((5, 4), (5, 5), (6, 4), (6, 5), (7, 7), (8, 6), (8, 7), (10, 9))),
        (16, 15, 2),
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


@pytest.mark.parametrize(("players", "rounds"), [(6, 5), (6, 4), (8, 7)])
def test_the_dutch_round_is_changed_only_where_it_leaves_no_way_and_then_by_two_boards(players, rounds):
    changed = 0
    for seed in range(12):
        event = play_at_random(running("swiss", players, rounds=rounds), random.Random(seed))
        for number in range(1, rounds + 1):
            before = event.after_round(number - 1)
            wished = {tuple(sorted(board)) for board in swiss.dutch(before) or swiss.by_score(before)}
            made = {tuple(sorted(p.players)) for p in event.pairings if p.round == number}
            unmet = set(combinations(event.people, 2)) - {tuple(sorted(p.players)) for p in before.pairings}
            assert (made == wished) == can_play(frozenset(event.people), unmet - wished, rounds - number)
            assert len(made - wished) <= 2
            changed += made != wished
    assert changed


def test_a_swiss_ends_early_only_when_withdrawals_leave_nobody_new_to_meet():
    event = play_round(running("swiss", 4, rounds=3))
    event = play_out(step(entries.withdraw(entries.withdraw(event, 3), 4)))
    assert (event.stage, event.cut_short, event.last_round) == (EventStage.FINISHED, True, 2)


def can_all_be_paired(players, links):
    return not players or any(
        can_all_be_paired(players - {min(players), other}, links)
        for other in players
        if (min(players), other) in links
    )


def test_the_fall_back_finds_a_pairing_whenever_trying_everything_does():
    rng = random.Random(6)
    outcomes = Counter()
    for _ in range(1500):
        players = range(rng.choice((4, 8, 12)))
        links = {pair for pair in combinations(players, 2) if rng.random() < 0.27}
        options = {p: [q for q in players if (p, q) in links or (q, p) in links] for p in players}
        found = blossom.complete(options, {})
        assert (found is not None) == can_all_be_paired(set(players), links)
        assert not found or all(found[found[p]] == p and found[p] in options[p] for p in players)
        outcomes[found is None] += 1
    assert min(outcomes.values()) > 300


@pytest.mark.parametrize(
    ("form", "players", "expected"),
    [
        ("roundrobin", 5, Workload(5, 4, 4, 5)),
        ("double", 4, Workload(6, 6, 6, 6)),
        ("swiss", 64, Workload(6, 6, 6, 6)),
        ("swiss", 7, Workload(3, 2, 3, 3)),
        ("knockout", 64, Workload(6, 1, 12, 12)),
        ("championship", 23, Workload(7, 6, 7, 3)),
    ],
)
def test_outlook(form, players, expected):
    assert workload(progress.start(entered(form, players), {}, 0)) == expected
