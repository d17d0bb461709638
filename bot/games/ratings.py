"""Rating a game that has ended, or whose result has been corrected."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from club import rating
from club.game import Game
from club.people import LOBBY, Seat
from club.rating import RatedGame, RatingChanges, RatingRecord
from rules import Color
from storage.database import Tables
from storage.ratings import HeldRating


async def rate(tables: Tables, game: Game) -> Game:
    """Update the stored ratings for a game's result, and return the game with its rating changes."""
    if game.rating_changes is None and not (game.between_people and game.both_moved):
        return game
    if not await tables.ratings.take_place(game):
        return replace(game, rating_changes=await _correct(tables, game))
    if game.rated_score is None:
        return game
    white, black = [await _counting(tables, game, color) for color in Color]
    records, changes = _rate_both(white[0].record, black[0].record, game)
    for copies, record in zip((white, black), records, strict=True):
        for held in copies:
            await tables.ratings.set(held._replace(record=record))
    return replace(game, rating_changes=changes)


async def _list_of(tables: Tables, game: Game, seat: Seat) -> Collection[int]:
    """The communities that share the list in which the game counts for that seat."""
    return (LOBBY,) if game.anywhere else (await tables.communities.get(seat.community)).fellows


def _at_seat(game: Game, seat: Seat, record: RatingRecord) -> HeldRating:
    return HeldRating(LOBBY if game.anywhere else seat.community, game.terms.variant_id, seat.account, record)


async def _counting(tables: Tables, game: Game, color: Color) -> list[HeldRating]:
    """The player's rating that counts, with each copy of it, and one for this seat.

    So every account and community that has played on a rating keeps it when it is parted from the others.
    """
    seat = game.seat(color)
    held = await tables.ratings.held(
        await _list_of(tables, game, seat), game.terms.variant_id, game.player(color)
    )
    record = held[0].record if held else RatingRecord()
    return list(
        dict.fromkeys([*(each for each in held if each.record == record), _at_seat(game, seat, record)])
    )


async def _correct(tables: Tables, game: Game) -> RatingChanges | None:
    """Recompute ratings as if this result had always stood, including those of later opponents."""
    players, old = (game.white, game.black), game.rating_changes
    if (old[0].score if old else None) == game.rated_score:
        return old
    communities = {each for seat in game.seats for each in await _list_of(tables, game, seat)}
    before = [await _record_before(tables, game, communities, side) for side in range(2)]
    records, new = _rate_both(before[0], before[1], game)
    later = await tables.ratings.rated_after(game.id, communities)
    stood = {person: record.rating.value for person, record in zip(players, before, strict=True)}
    stood |= {person: change.after.value for person, change in zip(players, old or (), strict=False)}
    several = [
        p for p in players if _differ(await tables.ratings.held(communities, game.terms.variant_id, p))
    ]
    stood, apart = _follow(stood, later, several)
    reached, changed = rating.rerate(dict(zip(players, records, strict=True)), later, apart)
    await tables.ratings.set_changes(changed)
    for person, last in reached.items():
        held = await tables.ratings.held(communities, game.terms.variant_id, person)
        if not held and person in players:
            held = [_at_seat(game, game.seats[players.index(person)], RatingRecord())]
        for copy in (each for each in held if each.record.rating.value == stood[person] or not _differ(held)):
            record = replace(copy.record, rating=last.rating, last_played=last.last_played)
            for changes, count in ((old, -1), (new, 1)):
                if changes and person in players:
                    record = record.tallied(changes[players.index(person)].score, count)
            await tables.ratings.set(copy._replace(record=record))
    return new


def _differ(held: Collection[HeldRating]) -> bool:
    """Whether a person has different ratings in one list. A correction changes only one of them."""
    return len({each.record for each in held}) > 1


def _follow(
    stood: Mapping[int, float], later: Iterable[RatedGame], several: Collection[int]
) -> tuple[dict[int, float], set[tuple[str, int]]]:
    """Where the ratings that `stood` have got to since, and in which games `several` played on another."""
    reached, apart = dict(stood), set()
    for game in later:
        for person, change in zip(game.players, game.changes, strict=True):
            if person in several and change.before.value != reached[person]:
                apart.add((game.id, person))
            else:
                reached[person] = change.after.value
    return reached, apart


def _rate_both(
    white: RatingRecord, black: RatingRecord, game: Game
) -> tuple[list[RatingRecord], RatingChanges | None]:
    assert game.ended_at is not None
    if game.rated_score is None:
        return [white, black], None
    return rating.rate_both(white, black, game.rated_score, game.ended_at)


async def _record_before(tables: Tables, game: Game, communities: Collection[int], side: int) -> RatingRecord:
    person, record = (game.white, game.black)[side], RatingRecord()
    if earlier := await tables.ratings.rated_before(game.id, communities, person):
        after = earlier.changes[earlier.players.index(person)].after
        record = RatingRecord(after, last_played=earlier.ended_at)
    began = game.rating_changes[side].before if game.rating_changes else record.rating
    return record if began.value == record.rating.value else RatingRecord(began)
