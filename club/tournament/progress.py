"""Starting, holding, pairing and finishing an event. `advance` may be called at any time, and repeatedly."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from club.durations import DAY
from club.tournament import entries, knockout, roundrobin, swiss
from club.tournament.dates import latest_start
from club.tournament.entries import Ratings
from club.tournament.standings import winners
from club.tournament.values import HOLD, MIN_PLAYERS, Entrant, EventStage, Format, Pairing, Tournament
from rules import Refusal
from rules.text import counted

HOLD_DAYS = 14
MISSES_ALLOWED = 1
"""A player who misses more games than this in a row is withdrawn."""


class Advance(NamedTuple):
    event: Tournament
    due: tuple[Pairing, ...] = ()
    """The pairings whose games must start now. Pass the new games' ids to `with_games`."""


class TooManyRounds(Refusal):
    def __init__(self, event: Tournament, most: int) -> None:
        apart = ", and some are kept apart" * (most < swiss.most_rounds(len(event.entrants)))
        super().__init__(
            f"Nobody meets twice in a Swiss{apart}, so {len(event.entrants)} players can play at most "
            f"{counted(most, 'round')}, not {event.rounds}. Lower the rounds, or wait for more players."
        )
        self.most = most


def start(event: Tournament, ratings: Ratings, now: float) -> Tournament:
    """Close entries and fix the seeding. `advance` then pairs."""
    entries.require_not_over(event)
    if event.stage is EventStage.RUNNING:
        raise Refusal(f"{event.name} has already started.")
    if len(event.entrants) < MIN_PLAYERS:
        raise Refusal(f"{event.name} needs at least {MIN_PLAYERS} players, and has {len(event.entrants)}.")
    event = replace(entries.seeded(_without_hold(event), ratings), stage=EventStage.RUNNING, started=now)
    if event.format is Format.SWISS:
        return _with_swiss_rounds(event)
    return roundrobin.schedule(event) if event.format.all_play_all else knockout.make_draw(event)


def _with_swiss_rounds(event: Tournament) -> Tournament:
    """Fix the number of rounds. A bye that was asked for a later one no longer counts against the limit."""
    if not (rounds := swiss.possible_rounds(event)):
        raise Refusal(
            f"So many players are kept apart that no round of {event.name} can be paired. "
            "Let some of them meet, or wait for more players.",
            "tournament apart NAME @one @other undo=yes",
        )
    if rounds < (event.rounds or 0):
        raise TooManyRounds(event, rounds)
    return replace(
        event, rounds=rounds, asked_byes=tuple(bye for bye in event.asked_byes if bye.round <= rounds)
    )


def hold(event: Tournament, now: float) -> Tournament:
    """Stop new games from starting. The hold expires, in case the organiser never comes back."""
    entries.require_not_over(event)
    return replace(event, held_until=now + HOLD_DAYS * DAY)


def resume(event: Tournament) -> Tournament:
    entries.require_not_over(event)
    if event.held_until is None:
        raise Refusal(f"{event.name} is not on hold.")
    return _without_hold(event)


def _without_hold(event: Tournament) -> Tournament:
    return replace(event.with_ruling(HOLD, by_admin=False), held_until=None)


def cancel(event: Tournament, now: float) -> Tournament:
    entries.require_not_over(event)
    return replace(event, stage=EventStage.CANCELLED, ended=now, held_until=None)


def with_games(event: Tournament, games: Mapping[Pairing, str]) -> Tournament:
    pairings = (replace(p, game=games[p]) if p in games else p for p in event.pairings)
    return replace(event, pairings=tuple(pairings)) if games else event


def next_wake(event: Tournament) -> float | None:
    """When `advance` will have something to do even if nobody else does anything."""
    if event.stage is not EventStage.ENTRIES:
        return None if event.over else event.held_until or event.next_opening
    moments = [event.held_until or latest_start(event)]
    if event.closes is not None and not event.entries_closed:
        moments.append(event.closes)
    return min(moments)


def advance(event: Tournament, now: float, ratings: Ratings) -> Advance:
    """Start on schedule, pair, forfeit and finish, as far as can be done without another game ending."""
    if event.held_until is not None and now >= event.held_until:
        event = _without_hold(event)
    if event.stage is EventStage.ENTRIES:
        event = _follow_schedule(event, now, ratings)
    if event.stage is not EventStage.RUNNING:
        return Advance(event)
    event = _withdraw_absentees(event)
    if len(event.active) < MIN_PLAYERS:
        event = _without_hold(event)
    event = _follow_calendar(event, now)
    while (later := _forfeit(_pair(event))) != event:
        event = later
    if event.format is Format.CHAMPIONSHIP:
        event = replace(event, finished_sections=roundrobin.finished_sections(event))
    if _complete(event):
        return Advance(
            replace(event, stage=EventStage.FINISHED, ended=now, held_until=None, next_opening=None)
        )
    return Advance(event, _due(event))


def _follow_schedule(event: Tournament, now: float, ratings: Ratings) -> Tournament:
    if event.held_until is None and now >= latest_start(event):
        if len(event.entrants) < MIN_PLAYERS:
            return cancel(event, now)
        if event.format is not Format.SWISS:
            return start(event, ratings, now)
        # The organiser is not there to be refused, so cut the rounds to what the field allows.
        rounds = swiss.possible_rounds(event)
        return start(replace(event, rounds=rounds), ratings, now) if rounds else cancel(event, now)
    return replace(event, entries_closed=event.closes is not None and now >= event.closes)


def _follow_calendar(event: Tournament, now: float) -> Tournament:
    """Open the round whose day has come. With nobody left to play, no day is waited for."""
    if event.round_length is None or event.held_until is not None:
        return event
    rounds = event.rounds or max(pairing.round for pairing in event.pairings if not pairing.floating)
    if len(event.active) < MIN_PLAYERS or event.cut_short:
        return replace(event, opened=rounds, next_opening=None)
    due = event.next_opening or now
    if event.opened >= rounds or now < due:
        return event
    # A round that a hold or an outage has made very late keeps half its length.
    following = max(due + event.round_length, now + event.round_length / 2)
    return replace(
        event, opened=event.opened + 1, next_opening=following if event.opened + 1 < rounds else None
    )


def _withdraw_absentees(event: Tournament) -> Tournament:
    """Withdraw players who have missed too many games, if they have games to come and none in play."""
    for entrant in event.entrants:
        if entrant.missed > MISSES_ALLOWED and not entrant.withdrawn:
            games = event.pairings_of(entrant.person)
            to_come = any(game.pending for game in games) or event.last_round < (event.rounds or 0)
            if to_come and not any(game.in_play for game in games):
                event = event.with_entrant(replace(entrant, withdrawn=True))
    return event


def _pair(event: Tournament) -> Tournament:
    if event.format is Format.KNOCKOUT:
        return knockout.pair_ready_ties(event)
    if event.format is not Format.SWISS or event.held_until is not None or event.cut_short:
        return event
    due = (
        event.last_round < event.opened
        if event.round_length
        else all(each.verdict for each in event.pairings)
    )
    if due and event.last_round != event.rounds:
        return swiss.pair_next_round(event) or replace(event, cut_short=True, next_opening=None)
    return event


def _ready_pairings(event: Tournament) -> list[Pairing]:
    """The unstarted pairings whose round has come. Their players may still be withdrawn or too busy."""
    if event.held_until is not None:
        return []
    waiting = [pairing for pairing in event.pairings if pairing.pending]
    if not event.format.all_play_all:
        return waiting
    current = event.current_round
    return [pairing for pairing in waiting if pairing.floating or pairing.round <= current]


def _forfeit(event: Tournament) -> Tournament:
    present = set(event.active)
    ready = _ready_pairings(event)
    return event.with_verdicts({p: p.forfeit(present) for p in ready if not present.issuperset(p.players)})


def _complete(event: Tournament) -> bool:
    if not all(pairing.verdict for pairing in event.pairings):
        return False
    return event.format is not Format.SWISS or event.cut_short or event.last_round == event.rounds


def _due(event: Tournament) -> tuple[Pairing, ...]:
    ready = _ready_pairings(event)
    fixed = [pairing for pairing in ready if not pairing.floating]
    absentees = {entrant.person for entrant in event.entrants if entrant.missed > MISSES_ALLOWED}
    floating = (pairing for pairing in ready if pairing.floating and absentees.isdisjoint(pairing.players))
    return (*fixed, *roundrobin.startable(event, floating, (*event.in_play, *fixed)))


def final_of(event: Tournament, now: float) -> Tournament | None:
    """The event among the section winners, if a championship has just earned one. It is not started yet."""
    if (
        not event.has_final
        or event.final is not None
        or event.stage is not EventStage.FINISHED
        or event.sections < 2
    ):
        return None
    won = {person for section in winners(event) for person in section}
    finalists = tuple(Entrant(each.person, seat=each.seat) for each in event.entrants if each.person in won)
    if len(finalists) < MIN_PLAYERS:
        return None
    return Tournament(
        f"{event.name} final",
        Format.DOUBLE if len(finalists) == MIN_PLAYERS else Format.ROUND_ROBIN,
        event.terms,
        event.organiser,
        now,
        event.description,
        event.organiser_account,
        coorganisers=event.coorganisers,
        rotation=event.rotation,
        games_at_once=roundrobin.SECTION_SIZE - 1,
        allows_giving=event.allows_giving,
        entrants=finalists,
    )
