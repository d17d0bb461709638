"""Results that an organiser or an admin enters for a tournament's games."""

from random import Random

from bot.chat.messages import Text
from bot.games import proposals
from bot.games.game_with_players import name_of
from bot.tournaments import text as event_text
from bot.tournaments.event_with_players import EventWithPlayers
from bot.tournaments.update import CommandUpdate, games_named
from club.people import Person
from club.powers import Actor, Power
from club.tournament import results
from club.tournament.values import Pairing, Tournament, Verdict
from rules import Refusal


async def enter_or_propose(
    update: CommandUpdate, rng: Random, actor: Actor, author: Person, pairing: Pairing, verdict: Verdict
) -> bool:
    """Enter a result, or only propose it if the game is the author's own. Returns whether it is entered."""
    actor.require(Power.ENTER_RESULT, update.event)
    if actor.decides_alone(Power.ENTER_RESULT, pairing.players):
        await enter(update, actor, pairing, verdict, author)
        return True
    await _with_result(update, actor, pairing, verdict)  # So that what could not be entered is refused now.
    stored = update.pending.stored
    await proposals.propose(
        update.tx, rng, actor, pairing, verdict, stored.community, stored.place, stored.id, update.reason
    )
    return False


async def enter(
    update: CommandUpdate,
    actor: Actor,
    pairing: Pairing,
    verdict: Verdict,
    author: Person,
    accepted_by: Person | None = None,
) -> None:
    """Enter a result by the power of `actor`, who is its author or an admin who has accepted it."""
    roster, event = await update.roster(), await _with_result(update, actor, pairing, verdict)
    if actor.admin and actor.person not in pairing.players:
        event = event.with_ruling(pairing.subject, by_admin=True)
    was = f", in place of {pairing.verdict.label}" if pairing.verdict else ""
    action = "result accepted" if accepted_by else "result corrected" if was else "result entered"
    update.apply(action, event, pairing.players, pairing.game, verdict.label + was)
    who = (
        (name_of(accepted_by), " accepts ", name_of(author), "’s")
        if accepted_by
        else (name_of(author), " enters")
    )
    await update.announce(
        (event_text.occasion(roster.event, pairing), ", "),
        (roster.name(pairing.white), " (White) against ", roster.name(pairing.black), " (Black): "),
        (who, f" {verdict.label}{was}. ", _meaning(roster, pairing, verdict)),
        to=() if pairing.game else pairing.players,
    )
    what = (who, " result") if accepted_by else (who, " a result")
    await update.end_games(what, " for the tournament.")


async def require_distinct_players(update: CommandUpdate) -> None:
    """Refuse to take up a finished event again, if two of its players have become one person."""
    people = (await update.roster()).people
    if any(people[number].id != number for number in update.event.people):
        raise Refusal("Two of its players have since linked their accounts, so its results are final.")


async def _with_result(update: CommandUpdate, actor: Actor, pairing: Pairing, verdict: Verdict) -> Tournament:
    """The event with this result.

    A correction in a knockout undoes later ties, and is refused if one of them is an admin's ruling or the
    actor's own game.
    """
    actor.require_free_hand(update.event, pairing.subject)
    await require_distinct_players(update)
    event = results.enter(update.event, pairing, verdict)
    for undone in set(update.event.pairings) - {*event.pairings, pairing}:
        actor.require_free_hand(update.event, undone.subject)
        games = await games_named(update.tx.tables, [undone.game])
        begun = undone.verdict or any(game.both_moved or game.outcome for game in games)
        if begun and not actor.decides_alone(Power.ENTER_RESULT, undone.players):
            raise Refusal(
                "That would undo a later game of its author's own. Ask an admin who is not playing."
            )
    return event


def _meaning(roster: EventWithPlayers, pairing: Pairing, verdict: Verdict) -> Text:
    if winner := verdict.result.winner:
        return roster.name(pairing.player(winner)), " wins."
    return "It is a draw." if verdict.played else "Neither scores."
