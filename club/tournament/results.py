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
    if event.stage is EventStage.CANCELLED:
        raise Refusal(f"{event.name} was cancelled.")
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
    untouched = tuple(section for section in event.finished_sections if section != players[0].section)
    return replace(event, stage=EventStage.RUNNING, ended=None, finished_sections=untouched)
