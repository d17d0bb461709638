"""Joining, leaving and seeding."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from club.clock import Span
from club.people import Seat
from club.tournament import dates, knockout, roundrobin
from club.tournament.standings import standings
from club.tournament.values import Entrant, EventStage, Format, Tournament, Verdict, entry_of
from rules import Refusal
from rules.values import Result

Ratings = Mapping[int, int]


def require_not_over(event: Tournament) -> None:
    if event.over:
        state = "has finished" if event.stage is EventStage.FINISHED else "was cancelled"
        raise Refusal(f"{event.name} {state}.")


def join(
    event: Tournament, person: int, now: float, outages: Sequence[Span] = (), seat: Seat | None = None
) -> Tournament:
    """Enter a person at their own request, or bring them back after they left.

    If someone who left cannot come back without the organiser, this only allows the organiser to add them.
    """
    require_not_over(event)
    if person in event.active:
        raise Refusal(f"You are already in {event.name}.")
    rejoined = replace(event, left=tuple(each for each in event.left if each != person))
    reason = _reason_to_refuse(event, person, now, outages)
    if reason is None:
        return add(rejoined, Entrant(person, seat=seat))
    if person not in event.left:
        raise Refusal(reason)
    return rejoined


def _reason_to_refuse(event: Tournament, person: int, now: float, outages: Sequence[Span]) -> str | None:
    if person in event.removed:
        who = "an admin" if entry_of(person) in event.admin_rulings else "its organiser"
        return f"You were removed from {event.name}. Only {who} can add you again."
    if person in event.people:
        return None
    if event.stage is EventStage.RUNNING:
        return f"{event.name} has started. Ask its organiser to add you as a late entry."
    closes = dates.postponed(event, outages).closes
    if closes is not None and now >= closes:
        return f"Entries for {event.name} have closed. Ask its organiser to add you."
    return None


def add(event: Tournament, newcomer: Entrant) -> Tournament:
    """Enter a player for the organiser. This also works after entries have closed, and after the start."""
    require_not_over(event)
    if newcomer.person in event.left:
        raise Refusal(f"Someone who has left {event.name} comes back only by asking to join it.")
    event = replace(event, removed=tuple(person for person in event.removed if person != newcomer.person))
    if known := event.entrant(newcomer.person):
        return _bring_back(event, known) if known.withdrawn else event
    if len(event.active) >= event.capacity or len(event.entrants) >= event.format.capacity:
        raise Refusal(f"{event.name} is full: it takes {event.capacity} players.")
    if event.stage is EventStage.RUNNING:
        if event.format is Format.KNOCKOUT:
            return knockout.admit(event, newcomer)
        if event.format.all_play_all:
            return roundrobin.admit(event, newcomer)
        _require_another_round(event)
    return replace(event, entrants=(*event.entrants, newcomer))


def _require_another_round(event: Tournament) -> None:
    if event.last_round == event.rounds:
        raise Refusal(f"The last round of {event.name} has been paired, so it is too late to enter.")


def _bring_back(event: Tournament, entrant: Entrant) -> Tournament:
    """Reinstate a withdrawn player. Games that they forfeited or missed meanwhile stay lost."""
    if event.format is Format.SWISS:
        _require_another_round(event)
    elif event.format is Format.KNOCKOUT:
        if entrant.person not in knockout.still_in(event):
            raise Refusal(f"There is no way back into {event.name} after being knocked out.")
    elif all(pairing.verdict for pairing in event.pairings_of(entrant.person)):
        raise Refusal(f"It is too late to come back to {event.name}: the remaining games were forfeited.")
    return event.with_entrant(replace(entrant, withdrawn=False, missed=0))


def has_more_to_do(event: Tournament, person: int) -> bool:
    """Whether someone is in an event, and their part of it has not finished."""
    entrant = event.entrant(person)
    return not (
        event.over or entrant is None or entrant.withdrawn or entrant.section in event.finished_sections
    )


class OpenGames(NamedTuple):
    """The state of a departing player's undecided games, by game id."""

    moved_in: Collection[str] = ()
    over: Collection[str] = ()
    """The games in which a flag has already fallen. They are settled as if the player had stayed."""


NO_OPEN_GAMES = OpenGames()


def leave(event: Tournament, person: int, games: OpenGames = NO_OPEN_GAMES) -> Tournament:
    """Withdraw a player at their own request."""
    require_not_over(event)
    if person in event.active and not has_more_to_do(event, person):
        raise Refusal(f"Your section of {event.name} has finished, so there is nothing to leave.")
    return replace(withdraw(event, person, games), left=(*event.left, person))


def withdraw(event: Tournament, person: int, games: OpenGames = NO_OPEN_GAMES) -> Tournament:
    """Withdraw a player. They lose their games in play, by forfeit if they have not moved yet."""
    require_not_over(event)
    entrant = event.entrant(person)
    if entrant is None or entrant.withdrawn:
        raise Refusal(f"You are not in {event.name}.")
    if event.stage is EventStage.ENTRIES:
        return replace(event, entrants=tuple(other for other in event.entrants if other is not entrant))
    lost = {
        pairing: Verdict(Result.win_for(pairing.color(person).other), pairing.game in games.moved_in)
        for pairing in event.pairings_of(person)
        if pairing.in_play and pairing.game not in games.over
    }
    return event.with_verdicts(lost).with_entrant(replace(entrant, withdrawn=True))


def remove(event: Tournament, person: int, games: OpenGames = NO_OPEN_GAMES) -> Tournament:
    """Withdraw a player for the organiser, and keep them from joining again."""
    require_not_over(event)
    if person in event.active:
        event = withdraw(event, person, games)
    return event if person in event.removed else replace(event, removed=(*event.removed, person))


def gains_by_removing(event: Tournament, remover: int, person: int) -> bool:
    """Whether `remover` would gain a point or a place by removing a player who has been turning up."""
    entrant = event.entrant(person)
    if event.stage is not EventStage.RUNNING or remover == person or entrant is None or entrant.withdrawn:
        return False
    between = [pairing for pairing in event.pairings_of(person) if remover in pairing.players]
    if any(pairing.in_play for pairing in between):
        return True
    if entrant.missed or remover not in event.active:
        return False
    ranks = {row.person: row.rank for row in standings(event) if row.entrant.section == entrant.section}
    return any(pairing.pending for pairing in between) or ranks[person] < ranks.get(remover, 0)


def seed(event: Tournament, places: Mapping[int, int]) -> Tournament:
    """Give people these seeds, from 1, taking each from its previous holder. No `places` clears all seeds."""
    require_not_over(event)
    if event.stage is not EventStage.ENTRIES:
        raise Refusal(f"{event.name} has started, so its seeding is fixed.")
    if not all(1 <= place <= len(event.entrants) for place in places.values()):
        raise Refusal(f"A seed is a number from 1 to {len(event.entrants)}, the number of entrants.")
    if len(set(places.values())) < len(places):
        raise Refusal("Two players cannot have the same seed.")

    def place(entrant: Entrant) -> int | None:
        kept = entrant.seed if places and entrant.seed not in places.values() else None
        return places.get(entrant.person, kept)

    return replace(event, entrants=tuple(replace(entrant, seed=place(entrant)) for entrant in event.entrants))


def seeded(event: Tournament, ratings: Ratings) -> Tournament:
    """The entrants in seeding order: the organiser's where given, else by rating, else by entry."""
    rated = [replace(entrant, rating=ratings.get(entrant.person, 0)) for entrant in event.entrants]
    order = [entrant for entrant in rated if entrant.seed is None]
    order.sort(key=lambda entrant: -entrant.rating)
    placed = {entrant.seed: entrant for entrant in rated if entrant.seed is not None}
    for place in sorted(placed):
        order.insert(place - 1, placed[place])
    return replace(event, entrants=tuple(order))
