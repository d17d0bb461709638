"""The puzzles that ship."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.puzzles.labels import PHASES, particulars, phase_of
from benchmarks.puzzles.solving import LEAST_WINNINGS, holds_up, is_proved_mate
from club.durations import DAY
from club.training.daily import EVERY_GAME, Daily, next_day
from club.training.deeds import is_mate
from club.training.puzzles import Goal, Puzzle, next_puzzle, shipped
from club.training.reasons import winnings
from rules import VARIANTS, find_variant
from tests.support.rules import arranged

FEWEST = {"super": 200, "scacchocast": 200, "europan": 200, "armies": 200, "combination": 60}
PARTS = 8
EVERY = [puzzle for variant in VARIANTS for puzzle in shipped(variant)]


def invented(game, pieces, solution, goal=Goal.MATE, **more):
    return Puzzle("x", game, arranged(game, pieces), tuple(solution.split()), goal, **more)


@pytest.mark.slow
@pytest.mark.parametrize("game", FEWEST)
def test_there_are_enough_of_every_phase_and_half_turn_on_what_is_particular(game):
    lines = [puzzle.line() for puzzle in shipped(find_variant(game))]
    phases = Counter(phase_of(start) for start, _ in lines)
    assert len(lines) >= FEWEST[game] and min(phases[each] for each in PHASES) >= len(lines) / 25
    assert sum(bool(particulars(*line)) for line in lines) >= len(lines) / 2
    for puzzle, (start, moves) in zip(shipped(find_variant(game)), lines, strict=True):
        assert len(moves) % 2 and is_mate(moves[-1]) == (puzzle.goal is Goal.MATE), puzzle.id
        assert puzzle.last.replay(puzzle.variant)[1].after == start, puzzle.id


@pytest.mark.slow
def test_each_win_of_material_is_shown_to_its_end():
    for puzzle in EVERY:
        if puzzle.goal is Goal.WIN and not puzzle.variant.stepped:
            start, moves = puzzle.line(with_sequel=True)
            assert winnings(start, moves, start.turn).net >= LEAST_WINNINGS, puzzle.id


def test_no_id_or_position_comes_twice():
    assert (
        len({each.id for each in EVERY}) == len({(each.variant_id, each.fen) for each in EVERY}) == len(EVERY)
    )


@pytest.mark.slow
def test_every_mate_is_proved():
    assert [each.id for each in EVERY if each.goal is Goal.MATE and not is_proved_mate(each)] == []


@pytest.mark.full
@pytest.mark.parametrize("part", range(PARTS))
def test_every_puzzle_holds_at_ten_times_the_nodes(part):
    assert [each.id for each in EVERY[part::PARTS] if not holds_up(each)] == []


def test_the_checks_refuse_a_second_solution_a_poor_defence_and_a_move_that_does_not_win():
    assert is_proved_mate(invented("chess", "Kh1 Rd1 Rd2 Pg2 Ph2 kg8 ra8 pf7 pg7 ph7", "d2d8 a8d8 d1d8"))
    assert not is_proved_mate(invented("chess", "Kh1 Ra6 Rb5 kg8", "a6a7 g8h8 b5b8"))
    assert not is_proved_mate(
        invented("chess", "Kh1 Rd1 Rd2 Pg2 Ph2 kg8 ra8 nb8 bc5 pf7 pg7 ph7", "d2d8 c5f8 d8f8")
    )
    fork = invented("chess", "Kg1 Nd5 Pa2 Pg2 Ph2 ke8 qe6 pa6 pg6", "d5c7 e8d7 c7e6", Goal.WIN)
    assert not holds_up(replace(fork, solution=("h2h3",)))
    assert holds_up(invented("chess", "Kg1 Rd1 Pg2 Ph2 kg8 qd5 pg7 ph7", "d1d5", Goal.WIN))
    assert not holds_up(invented("chess", "Kg1 Rd1 Ra5 Pg2 Ph2 kg8 qd5 pg7 ph7", "d1d5", Goal.WIN))


def test_any_mate_counts_and_another_facing_only_where_it_is_free():
    mate = invented("chess", "Kh1 Ra1 Rb1 kg8 pf7 pg7 ph7", "a1a8")
    assert [mate.accepts(0, mate.line()[0].read(move).move) for move in ("Rb8", "Rb7")] == [True, False]
    sweep = invented("super", "Ka1 C(N)e6 kj10 qe8", "e6e8(N)", Goal.WIN)
    turned, further = (sweep.line()[0].move(move) for move in ("e6e8(S)", "e6e9(N)"))
    free = replace(sweep, any_facing=True)
    assert (sweep.accepts(0, turned), free.accepts(0, turned), free.accepts(0, further)) == (
        False,
        True,
        False,
    )


def test_the_next_puzzle_is_near_the_rating_and_none_comes_twice():
    puzzles, seen, rng = shipped(find_variant("super")), [], random.Random(1)
    assert (
        next_puzzle(puzzles, (), 700, rng).rating < 1000 < 1400 < next_puzzle(puzzles, (), 1900, rng).rating
    )
    while puzzle := next_puzzle(puzzles, seen, 1000, rng):
        seen.append(puzzle.id)
    assert sorted(seen) == sorted(each.id for each in puzzles)


def test_the_daily_puzzle_takes_the_games_in_turn_and_outlasts_its_stock():
    daily, rng, games = Daily(1, EVERY_GAME, 0), random.Random(1), []
    for day in range(5):
        daily = next_day(daily, day * DAY + 60, rng)
        games.append(daily.puzzle.variant_id)
    assert set(games) == set(FEWEST) and daily.due == 5 * DAY
    daily, ids = Daily(1, "combination", 0), []
    for day in range(2 * len(shipped(find_variant("combination")))):
        daily = next_day(daily, day * DAY, rng)
        ids.append(daily.puzzle.id)
    assert set(Counter(ids).values()) == {2}
