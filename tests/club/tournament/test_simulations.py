"""Seeded events of every format, with and without mishaps, checked at every step and at the end."""

import contextlib
import random
import sys
from collections import Counter
from itertools import groupby

import pytest
import trf
from msgspec.structs import replace

from club.durations import DAY
from club.tournament import entries, knockout, progress, reports, results, roundrobin, swiss
from club.tournament.standings import standings, winners
from club.tournament.values import DOUBLE_FORFEIT, Entrant, EventStage, Format
from rules import Refusal
from rules.values import Color
from tests.support.events import (
    BLACK_ABSENT,
    BLACK_WINS,
    DRAW,
    WHITE_ABSENT,
    WHITE_WINS,
    restarted,
    running,
    step,
)

PLAYED = (WHITE_WINS, BLACK_WINS, DRAW)
ANY = (*PLAYED * 4, WHITE_ABSENT, BLACK_ABSENT, DOUBLE_FORFEIT)
SMALL_SIZES = (*range(2, 12), 16, 23)


def mishap(event, rng, now):
    someone = rng.choice(event.people)
    with contextlib.suppress(Refusal):
        match rng.randrange(7):
            case 0:
                moved_in = {p.game for p in event.in_play if rng.random() < 0.5}
                return entries.leave(event, someone, entries.OpenGames(moved_in))
            case 1:
                return entries.remove(event, someone)
            case 2:
                return entries.join(event, someone, now)
            case 3:
                return entries.add(event, Entrant(max(event.people) + 1))
            case 4:
                return progress.hold(event, now)
            case _:
                return results.enter(event, rng.choice(event.pairings), rng.choice(ANY))
    return event


def simulate(form, players, seed, troubled):
    rng = random.Random(f"{form} {players} {seed}")
    terms = (
        {"rounds": rng.choice((None, rng.randint(1, min(9, swiss.most_rounds(players)))))}
        if form is Format.SWISS
        else {}
    )
    event, now = running(form, players, **terms), 0
    for _ in range(5000):
        if event.over:
            return event
        check_load(event)
        going = event.in_play
        if not going:
            assert event.held_until is not None, "nothing is being played, and nothing will wake the event"
            now = progress.next_wake(event)
        ended = rng.sample(going, rng.randint(min(1, len(going)), len(going)))
        event = results.record(event, {each.game: rng.choice(ANY if troubled else PLAYED) for each in ended})
        if troubled and rng.random() < 0.4:
            event = mishap(event, rng, now)
        now += DAY
        event = step(event, now)
        if rng.random() < 0.2:
            again = restarted(event)
            assert progress.advance(again, now, {}) == (event, ())
            event = again
    raise AssertionError("it did not finish")


def check_load(event):
    load = Counter(person for pairing in event.in_play for person in pairing.players)
    assert set(load) <= set(event.active)
    floating = any(pairing.floating for pairing in event.pairings)
    beside_rounds = floating and event.format is not Format.CHAMPIONSHIP
    assert max(load.values(), default=0) <= (roundrobin.GAMES_AT_ONCE + beside_rounds if floating else 1)


def check_meetings(event):
    meetings = Counter(frozenset(pairing.players) for pairing in event.pairings)
    sides = Counter(pairing.players for pairing in event.pairings)
    assert set(sides.values()) == {1}
    seats = Counter((p.round, p.replay, person) for p in event.pairings for person in p.players)
    seats.update((bye.round, False, bye.person) for bye in event.byes)
    assert set(seats.values()) == {1}
    assert len({bye.person for bye in event.byes}) == len(event.byes)
    if event.format is Format.KNOCKOUT:
        assert len(meetings) < len(event.entrants)
        assert knockout.bracket(event)[-1][0].decided
        assert not knockout.obsolete_pairings(event)
        return
    assert set(meetings.values()) == {2 if event.format is Format.DOUBLE else 1}
    if event.format.all_play_all:
        sizes = Counter(entrant.section for entrant in event.entrants).values()
        assert len(meetings) == sum(size * (size - 1) // 2 for size in sizes)
        assert event.format is not Format.CHAMPIONSHIP or max(sizes) <= roundrobin.SECTION_SIZE
        balance = Counter(pairing.white for pairing in event.pairings)
        balance.subtract(pairing.black for pairing in event.pairings)
        assert max(map(abs, balance.values())) <= (0 if event.format is Format.DOUBLE else 1)


def check_points(event):
    table = standings(event)
    games = sum(pairing.verdict != DOUBLE_FORFEIT for pairing in event.pairings)
    assert sum(row.points for row in table) == games + len(event.byes)
    assert sorted(row.person for row in table) == sorted(event.people)
    if event.format is not Format.KNOCKOUT:
        came = (row for row in table if any(line.played for line in row.card))
        order = [(row.entrant.section, row.entrant.withdrawn, -row.points, row.rank) for row in came]
        assert order == sorted(order)
    for section, won in enumerate(winners(event)):
        top = [row.person for row in table if row.entrant.section == section and row.rank == 1]
        assert won in ([], top)
    report = trf.loads(reports.trf(event, {}, "3d"))
    # The format has four columns for points.
    points = {row.person: row.points if row.points < 100 else int(row.points) for row in table}
    assert [player.points for player in report.players] == [points[person] for person in event.people]


def check_calm(event):
    assert all(winners(event))
    assert not event.cut_short
    for row in standings(event):
        had = [1 if line.color is Color.WHITE else -1 for line in row.card if line.played]
        longest_run = max((len(list(run)) for _, run in groupby(had)), default=0)
        if event.format.all_play_all:
            assert longest_run <= 2
        elif event.format is Format.KNOCKOUT or event.last_round <= len(event.entrants) // 2:
            # FIDE lets the leaders' last round go one over.
            assert abs(sum(had)) <= 3
            assert longest_run <= 3 or event.format is Format.KNOCKOUT


def check(form, players, seed):
    for troubled in (False, True):
        event = simulate(form, players, seed, troubled)
        assert event.stage is EventStage.FINISHED
        assert all(pairing.verdict for pairing in event.pairings)
        check_meetings(event)
        check_points(event)
        if not troubled:
            check_calm(event)
        if event.cut_short:
            assert swiss.pair_next_round(replace(event, stage=EventStage.RUNNING)) is None


@pytest.fixture
def no_py4swiss(monkeypatch):
    monkeypatch.setitem(sys.modules, "py4swiss.engines", None)


@pytest.mark.parametrize("form", Format)
@pytest.mark.parametrize(
    ("sizes", "seeds"), [(range(2, 10), 1), pytest.param(SMALL_SIZES, 3, marks=pytest.mark.full)]
)
def test_small_events(form, sizes, seeds):
    for players in sizes:
        for seed in range(seeds if players < 12 else 1):
            check(form, players, seed)


def test_small_swiss_events_without_py4swiss(no_py4swiss):
    for players in (*SMALL_SIZES, 64):
        check(Format.SWISS, players, 0)


@pytest.mark.full
@pytest.mark.parametrize("form", Format)
@pytest.mark.parametrize("players", range(2, 65))
def test_every_size_to_64(form, players):
    check(form, players, "full")


@pytest.mark.full
def test_every_size_of_swiss_without_py4swiss(no_py4swiss):
    for players in range(2, 65):
        check(Format.SWISS, players, "full")
