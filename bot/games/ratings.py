"""Rating a game that has ended, or whose result has been corrected."""

from dataclasses import replace

from club import rating
from club.game import Game
from club.rating import RatingChanges, RatingRecord
from storage.database import Tables


async def rate(tables: Tables, game: Game) -> Game:
    """Update the stored ratings for a game's result, and return the game with its rating changes."""
    if game.rating_changes is None and not (game.between_people and game.both_moved):
        return game
    if not await tables.ratings.take_place(game):
        return replace(game, rating_changes=await _correct(tables, game))
    if game.rated_score is None:
        return game
    keys = [(game.community, game.terms.variant_id, person) for person in (game.white, game.black)]
    white, black = [await tables.ratings.get(*key) for key in keys]
    records, changes = _rate_both(white, black, game)
    for key, record in zip(keys, records, strict=True):
        await tables.ratings.set(*key, record)
    return replace(game, rating_changes=changes)


async def _correct(tables: Tables, game: Game) -> RatingChanges | None:
    """Recompute ratings as if this result had always stood, including those of later opponents."""
    players, old = (game.white, game.black), game.rating_changes
    if (old[0].score if old else None) == game.rated_score:
        return old
    white, black = [await _record_before(tables, game, person) for person in players]
    records, new = _rate_both(white, black, game)
    later = await tables.ratings.rated_after(game.id)
    reached, changed = rating.rerate(dict(zip(players, records, strict=True)), later)
    await tables.ratings.set_changes(changed)
    for person, last in reached.items():
        key = game.community, game.terms.variant_id, person
        record = replace(await tables.ratings.get(*key), rating=last.rating, last_played=last.last_played)
        for changes, count in ((old, -1), (new, 1)):
            if changes and person in players:
                record = record.tallied(changes[players.index(person)].score, count)
        await tables.ratings.set(*key, record)
    return new


def _rate_both(
    white: RatingRecord, black: RatingRecord, game: Game
) -> tuple[list[RatingRecord], RatingChanges | None]:
    assert game.ended_at is not None
    if game.rated_score is None:
        return [white, black], None
    return rating.rate_both(white, black, game.rated_score, game.ended_at)


async def _record_before(tables: Tables, game: Game, person: int) -> RatingRecord:
    earlier = await tables.ratings.rated_before(game.id, person)
    if earlier is None:
        return RatingRecord()
    return RatingRecord(earlier.changes[earlier.players.index(person)].after, last_played=earlier.ended_at)
