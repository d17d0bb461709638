"""Takes players out of events."""

from msgspec.structs import replace

from bot.runtime.transaction import Transaction
from bot.tournaments.update import EventUpdate, games_named
from club.people import Person
from club.tournament import entries, results
from club.tournament.entries import OpenGames
from club.tournament.values import LogEntry, Tournament
from storage.database import Tables


async def open_games(tables: Tables, event: Tournament, person: int) -> OpenGames:
    """The state of a player's games in play, which decides how each is scored if they leave."""
    games = await games_named(
        tables, (pairing.game for pairing in event.pairings_of(person) if pairing.in_play)
    )
    return OpenGames(
        moved_in=[game.id for game in games if results.has_moved(game, person)],
        over=[game.id for game in games if game.outcome],
    )


async def leave_all(tx: Transaction, person: Person) -> None:
    """Withdraw a forgotten person from every event. Their games are left for the caller to resign."""
    for stored in await tx.tables.tournaments.of(person.id):
        update = await EventUpdate.begin(tx.tables, stored.id)
        event = update.event
        if entries.has_more_to_do(event, person.id):
            games = await open_games(tx.tables, event, person.id)
            event = entries.withdraw(
                event, person.id, games._replace(moved_in=[p.game for p in event.in_play if p.game])
            )
            update.log(LogEntry(tx.now, "left", person.id))
        event = replace(event, coorganisers=tuple(each for each in event.coorganisers if each != person.id))
        update.event = (
            replace(event, organiser=None, organiser_account=None) if event.organiser == person.id else event
        )
        await update.finish(tx)
