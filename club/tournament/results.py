"""Recording results in an event, from games played through the bot or as an organiser enters them."""

from collections.abc import Mapping

from msgspec.structs import replace

from club.game import Game
from club.tournament import knockout
from club.tournament.values import DOUBLE_FORFEIT, EventStage, Format, Pairing, Tournament, Verdict
from rules import Refusal
from rules.values import Color, Ending, Result


def has_moved(game: Game, person: int) -> bool:
    return game.ply > (person == game.black)


def verdict_of(game: Game) -> Verdict:
    """What a finished game counts as. A loss on time without a move is a forfeit."""
    if game.outcome is None or game.result is Result.NONE:
        return DOUBLE_FORFEIT
    winner = game.result.winner
    absent = game.outcome.ending is Ending.TIME and winner and not has_moved(game, game.player(winner.other))
    return Verdict(game.result, played=not absent)


def record(event: Tournament, finished: Mapping[str, Verdict]) -> Tournament:
    """Record the verdicts of `finished` games, given by id in the order that they ended.

    Pairings that are decided already are skipped. A forfeit counts as a missed game for all but its winner.
    """
    going = {pairing.game: pairing for pairing in event.in_play}
    decided = {going[game]: verdict for game, verdict in finished.items() if game in going}
    missed = {entrant.person: entrant.missed for entrant in event.entrants}
    for pairing, verdict in decided.items():
        for color, person in zip(Color, pairing.players, strict=True):
            missed[person] = 0 if verdict.played or color is verdict.result.winner else missed[person] + 1
    entrants = tuple(replace(entrant, missed=missed[entrant.person]) for entrant in event.entrants)
    return replace(event.with_verdicts(decided), entrants=entrants)


def enter(event: Tournament, pairing: Pairing, verdict: Verdict) -> Tournament:
    """Enter an organiser's result: for a game played in person, to stop a game, or as a correction."""
    _require_not_cancelled(event)
    if pairing.verdict == verdict:
        raise Refusal(f"That game is already recorded as {verdict.label}.")
    event = event.with_verdicts({pairing: verdict})
    if event.format is Format.KNOCKOUT:
        obsolete = knockout.obsolete_pairings(event)
        if any(each.verdict and each.verdict.played for each in obsolete):
            raise Refusal(
                "A later game that followed from this result has been played, so the result stands."
            )
        event = knockout.without(event, obsolete)
    players = [entrant for entrant in event.entrants if entrant.person in pairing.players]
    for entrant in players if verdict.played else ():
        event = event.with_entrant(replace(entrant, missed=0))
    return _running_again(event, players[0].section)


def reopen(event: Tournament, pairing: Pairing) -> Tournament:
    """The event with that game in play again."""
    _require_not_cancelled(event)
    if event.final is not None:
        raise Refusal(f"The final of {event.name} has begun, so that result stands.")
    players = [entrant for entrant in event.entrants if entrant.person in pairing.players]
    if any(entrant.person in (*event.left, *event.removed) for entrant in players):
        raise Refusal(f"One of its players has left {event.name}, or was removed. They must come back first.")
    event = event.with_verdicts({pairing: None})
    if event.format is Format.KNOCKOUT:
        obsolete = knockout.obsolete_pairings(event)
        if not all(each.pending for each in obsolete):
            raise Refusal(
                "A later game of the knockout that followed from this result has begun, so it stands."
            )
        event = knockout.without(event, obsolete)
    for entrant in players:  # One who was withdrawn for missing it is back.
        event = event.with_entrant(replace(entrant, missed=0, withdrawn=False))
    return _running_again(event, players[0].section)


def _require_not_cancelled(event: Tournament) -> None:
    if event.stage is EventStage.CANCELLED:
        raise Refusal(f"{event.name} was cancelled.")


def _running_again(event: Tournament, section: int) -> Tournament:
    """After a change in that section. `progress.advance` ends the event again if nothing is left to play."""
    untouched = tuple(each for each in event.finished_sections if each != section)
    return replace(event, stage=EventStage.RUNNING, ended=None, finished_sections=untouched)
