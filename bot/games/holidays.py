"""Ends holidays, and tells opponents when a holiday begins or ends."""

from collections.abc import Collection, Sequence

from bot.chat.messages import Text
from bot.games import notices
from bot.games.clocks import CLOCK_TIMER
from bot.games.game_with_players import GameWithPlayers, all_with_players, name_of
from bot.runtime.transaction import AT_ONCE, Transaction
from club.clock import Span
from club.people import Person


async def end_by_moving(tx: Transaction, seated: GameWithPlayers) -> None:
    """End the current holidays of a player who has just moved. `seated` is the game before the move."""
    game, mover = seated.game, seated.waiting_for
    if not (game.correspondence and game.between_people) or mover is None:
        return
    ahead = await tx.tables.holidays.ahead(mover.id, tx.now)
    await end(tx, mover, [span for span in ahead if span.start <= tx.now])


async def end(tx: Transaction, person: Person, holidays: Sequence[Span]) -> None:
    for holiday in holidays:
        communities = await tx.tables.holidays.end(person.id, holiday, tx.now)
        news = " is back from holiday." if holiday.start <= tx.now else " has called off a holiday."
        await tell_opponents(tx, person, communities, news)


async def tell_opponents(tx: Transaction, person: Person, communities: Collection[int], *news: Text) -> None:
    """Announce news of a holiday in each game that it affects, and have those deadlines checked again."""
    going = await tx.tables.games.going(person.id)
    touched = [game for game in going if game.pauses_for_holidays and game.community in communities]
    for seated in await all_with_players(tx.tables, touched):
        game = seated.game
        await tx.set_timer(CLOCK_TIMER, game.id, game.acting_seat.platform, AT_ONCE)
        if not game.solo:
            opponent = seated.opponent_of(person.id)
            await notices.tell(tx, seated, name_of(seated.opponent_of(opponent.id)), news, to=opponent)
