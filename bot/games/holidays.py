"""Ends holidays, and tells opponents when a holiday begins or ends."""

from collections.abc import Collection, Sequence

from bot.chat.messages import Code, Message, Text, joined, lines
from bot.delivery.announcement import Announcement
from bot.games.clocks import CLOCK_TIMER
from bot.games.game_with_players import GameWithPlayers, all_with_players, name_of, reachable, user_of
from bot.runtime.transaction import AT_ONCE, Transaction
from club.clock import Span
from club.game import Game
from club.people import Person, Seat
from rules import Color
from storage.database import Tables


async def ended_by_moving(tables: Tables, game: Game, now: float) -> list[Span]:
    """The holidays that the player to act would end by doing so."""
    if not (game.correspondence and game.between_people) or game.waiting_for is None:
        return []
    return [span for span in await tables.holidays.ahead(game.waiting_for, now) if span.start <= now]


async def end_by_moving(tx: Transaction, seated: GameWithPlayers) -> None:
    """End the current holidays of a player who has just moved. `seated` is the game before the move."""
    await end(tx, seated.person(seated.game.turn), await ended_by_moving(tx.tables, seated.game, tx.now))


async def end(tx: Transaction, person: Person, holidays: Sequence[Span]) -> None:
    for holiday in holidays:
        communities = await tx.tables.holidays.end(person.id, holiday, tx.now)
        news = " is back from holiday." if holiday.start <= tx.now else " has called off a holiday."
        await tell_opponents(tx, person, communities, news)


async def tell_opponents(tx: Transaction, person: Person, communities: Collection[int], *news: Text) -> None:
    """Announce news of a holiday once in each opponent's place, and have the deadlines checked again."""
    going = await tx.tables.games.going(person.id)
    touched = [game for game in going if game.pauses_for_holidays and game.community in communities]
    places: dict[int, list[tuple[Seat, GameWithPlayers]]] = {}
    for seated in await all_with_players(tx.tables, touched):
        game = seated.game
        await tx.set_timer(CLOCK_TIMER, game.id, game.acting_seat.platform, AT_ONCE)
        if game.between_people:
            seat = game.seat(Color.BLACK if game.white == person.id else Color.WHITE)
            places.setdefault(seat.place, []).append((seat, seated))
    for games in places.values():
        await _tell_place(tx, person, games[0][0], [seated for _, seated in games], news)


async def _tell_place(
    tx: Transaction, person: Person, seat: Seat, games: Sequence[GameWithPlayers], news: Text
) -> None:
    opponents = [each.opponent_of(person.id) for each in games]
    listed = joined(
        ", ",
        (
            (Code(each.game.id), " against ", name_of(other))
            for each, other in zip(games, opponents, strict=True)
        ),
    )
    text = lines(
        (name_of(games[0].opponent_of(opponents[0].id)), news),
        ("Games: " if games[1:] else "Game: ", listed, "."),
    )
    readers = {each.account_id: each for each in opponents if reachable(each)}.values()
    notify, stream = (
        tuple(user_of(each) for each in readers if not each.preferences.direct_notices),
        f"holiday {person.id}",
    )
    await tx.announce(
        Announcement(Message(text, notify=notify)), platform=seat.platform, stream=stream, place=seat.place
    )
    for reader in (each for each in readers if each.preferences.direct_notices):
        copy = Announcement(Message(text, notify=(user_of(reader),)))
        await tx.announce(copy, platform=reader.platform, stream=stream, person=reader.account_id)
