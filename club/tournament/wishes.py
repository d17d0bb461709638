"""What may be asked of a Swiss pairing: a round off for half a point, and two players kept apart."""

from msgspec.structs import replace

from club.tournament import swiss
from club.tournament.entries import require_not_over
from club.tournament.values import MIN_PLAYERS, Bye, EventStage, Format, Tournament
from rules import Refusal
from rules.text import counted

HALF = 0.5


def ask_for_bye(event: Tournament, person: int, number: int) -> Tournament:
    _require_swiss(event, "half-point byes")
    bye = Bye(number, person, HALF)
    if person not in event.active:
        raise Refusal(f"You are not in {event.name}.")
    if number <= event.last_round:
        raise Refusal(
            f"Round {number} has been paired. Ask for a later round, or ask the organiser for time."
        )
    if event.rounds and number > event.rounds:
        raise Refusal(f"{event.name} has only {counted(event.rounds, 'round')}. Give an earlier one.")
    if bye in event.asked_byes:
        raise Refusal(f"You have asked for a bye in round {number} already.")
    if (
        sum(each.person == person and each.points == HALF for each in (*event.byes, *event.asked_byes))
        >= event.most_byes
    ):
        allowed = (
            f"each player {counted(event.most_byes, 'half-point bye')}" if event.most_byes else "no byes"
        )
        raise Refusal(f"{event.name} allows {allowed}. Its organiser can change that.")
    resting = {each.person for each in (*event.asked_byes, bye) if each.round == number}
    if event.stage is EventStage.RUNNING and len(set(event.active) - resting) < MIN_PLAYERS:
        raise Refusal(f"Too few would be left to play round {number}. Ask for another round.")
    return replace(event, asked_byes=(*event.asked_byes, bye))


def give_up_bye(event: Tournament, person: int, number: int) -> Tournament:
    kept = tuple(each for each in event.asked_byes if (each.person, each.round) != (person, number))
    if kept == event.asked_byes:
        raise Refusal(f"You have no bye waiting for round {number}. Once a round is paired, its byes stand.")
    return replace(event, asked_byes=kept)


def keep_apart(event: Tournament, one: int, other: int) -> Tournament:
    _require_swiss(event, "players kept apart")
    pair = {one, other}
    if pair in map(set, event.apart):
        raise Refusal("Those two are kept apart already.")
    if any(set(pairing.players) == pair for pairing in event.pairings):
        raise Refusal("Those two have been paired already, and nobody meets twice in a Swiss.")
    parted = replace(event, apart=(*event.apart, (one, other)))
    if event.stage is EventStage.RUNNING and swiss.possible_rounds(parted) < swiss.possible_rounds(event):
        raise Refusal(f"That would leave too few opponents for the {event.rounds} rounds of {event.name}.")
    return parted


def let_meet(event: Tournament, one: int, other: int) -> Tournament:
    kept = tuple(pair for pair in event.apart if set(pair) != {one, other})
    if kept == event.apart:
        raise Refusal("Those two are not kept apart.")
    return replace(event, apart=kept)


def _require_swiss(event: Tournament, what: str) -> None:
    require_not_over(event)
    if event.format is not Format.SWISS:
        raise Refusal(f"Only a Swiss has {what}: in {event.name} the format fixes who meets whom.")
