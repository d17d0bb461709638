"""Starting, holding, pairing and finishing an event. `advance` may be called at any time, and repeatedly."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from club.durations import DAY
from club.tournament import entries, knockout, roundrobin, swiss
from club.tournament.dates import latest_start
from club.tournament.entries import Ratings
from club.tournament.values import HOLD, MIN_PLAYERS, EventStage, Format, Pairing, Tournament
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
        super().__init__(
            f"Nobody meets twice in a Swiss, so {len(event.entrants)} players can play at most "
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
    if (event.rounds or 0) > (most := swiss.most_rounds(len(event.entrants))):
        raise TooManyRounds(event, most)
    event = replace(entries.seeded(_without_hold(event), ratings), stage=EventStage.RUNNING, started=now)
    if event.format is Format.SWISS:
        return replace(event, rounds=event.rounds or swiss.default_rounds(len(event.entrants)))
    return roundrobin.schedule(event) if event.format.all_play_all else knockout.make_draw(event)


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
        return event.held_until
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
    while (later := _forfeit(_pair(event))) != event:
        event = later
    if event.format is Format.CHAMPIONSHIP:
        event = replace(event, finished_sections=roundrobin.finished_sections(event))
    if _complete(event):
        return Advance(replace(event, stage=EventStage.FINISHED, ended=now, held_until=None))
    return Advance(event, _due(event))


def _follow_schedule(event: Tournament, now: float, ratings: Ratings) -> Tournament:
    if event.held_until is None and now >= latest_start(event):
        if len(event.entrants) < MIN_PLAYERS:
            return cancel(event, now)
        # The organiser is not there to be refused, so cut the rounds to what the field allows.
        rounds = event.rounds and min(event.rounds, swiss.most_rounds(len(event.entrants)))
        return start(replace(event, rounds=rounds), ratings, now)
    return replace(event, entries_closed=event.closes is not None and now >= event.closes)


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
    between_rounds = event.format is Format.SWISS and all(pairing.verdict for pairing in event.pairings)
    if between_rounds and event.held_until is None and not _complete(event):
        return swiss.pair_next_round(event) or replace(event, cut_short=True)
    return event


def _ready_pairings(event: Tournament) -> list[Pairing]:
    """The unstarted pairings whose round has come. Their players may still be withdrawn or too busy."""
    if event.held_until is not None:
        return []
    waiting = [pairing for pairing in event.pairings if pairing.pending]
    if event.format is Format.KNOCKOUT:
        return waiting
    current = event.current_round
    return [pairing for pairing in waiting if pairing.floating or pairing.round == current]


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
    return (*fixed, *roundrobin.startable(floating, (*event.in_play, *fixed)))
