"""What a holiday does to a person's games."""

from collections.abc import Collection, Sequence

from bot.chat.messages import Text
from bot.games import lifecycle
from bot.games.clocks import CLOCK_TIMER
from bot.games.game_with_players import GameWithPlayers, name_of, seat_all
from bot.runtime.transaction import AT_ONCE, Transaction
from club.clock import Span
from club.people import Person


async def end_by_moving(change: Transaction, sitting: GameWithPlayers) -> None:
    """End the present holidays of the player to act. `sitting` is from before the move."""
    game, mover = sitting.game, sitting.waiting_for
    if not (game.correspondence and game.between_people) or mover is None:
        return
    ahead = await change.tables.holidays.ahead(mover.id, change.now)
    await end(change, mover, [span for span in ahead if span.start <= change.now])


async def end(change: Transaction, person: Person, holidays: Sequence[Span]) -> None:
    for holiday in holidays:
        communities = await change.tables.holidays.end(person.id, holiday, change.now)
        news = " is back from holiday." if holiday.start <= change.now else " has called off a holiday."
        await tell_opponents(change, person, communities, news)


async def tell_opponents(
    change: Transaction, person: Person, communities: Collection[int], *news: Text
) -> None:
    """Announce a change of plans in each game that it touches, and have their deadlines looked at again."""
    going = await change.tables.games.going(person.id)
    touched = [game for game in going if game.pauses_for_holidays and game.community in communities]
    for sitting in await seat_all(change.tables, touched):
        game = sitting.game
        await change.set_timer(CLOCK_TIMER, game.id, game.platform, AT_ONCE)
        if not game.solo:
            opponent = sitting.opponent_of(person.id)
            await lifecycle.tell(
                change, sitting, name_of(sitting.opponent_of(opponent.id)), news, to=opponent
            )
