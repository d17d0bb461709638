"""Offers of a draw or a takeback: making them, and accepting, declining or withdrawing them."""

from bot.chat.messages import Code, Text, Typed, parts
from bot.chat.refusals import FormattedRefusal
from bot.delivery.pictures import numbered
from bot.games import notices, text as game_text, turns
from bot.games.clocks import Clocks
from bot.games.game_with_players import GameWithPlayers, name_of
from bot.runtime.transaction import Store
from bot.tasks import off_loop
from club import offers
from club.game import Game, Offer, taken_back
from rules import Color


async def make_offer(store: Store, seated: GameWithPlayers, offer: Offer, color: Color) -> None:
    game, asked = seated.game, seated.person(color.other)
    asking = offers.offered(game, offer, color)
    words: Text = " offers a draw to "
    if offer is Offer.TAKEBACK:
        words = " would like to take back ", await last_move_of(store, game, color), ", and asks "
    async with store.transaction() as tx:
        await tx.tables.games.save(asking)
        text = seated.name(color), words, name_of(asked), "."
        await notices.tell(tx, seated, text, to=asked, choices=game_text.offer_buttons(game, offer, asked.id))


async def accept(
    store: Store, clocks: Clocks, seated: GameWithPlayers, offer: Offer, color: Color, sent_at: float
) -> GameWithPlayers:
    """`color` accepts the other side's offer."""
    game = seated.game
    _require_standing(game, offer, color.other)
    if offer is Offer.DRAW:
        after, news = offers.agreed_draw(game, store.now()), parts(" agrees to a draw.")
    else:
        after = await without_last_move(store, game, color.other)
        news = parts(
            " lets ",
            seated.name(color.other),
            " take back ",
            await last_move_of(store, game, color.other),
            ".",
        )
    return await turns.conclude(store, clocks, seated, after, color, sent_at, news)


async def drop(store: Store, seated: GameWithPlayers, offer: Offer, color: Color, *, own: bool) -> None:
    """`color` withdraws their `own` offer, or else declines the other side's."""
    offerer = color if own else color.other
    _require_standing(seated.game, offer, offerer)
    async with store.transaction() as tx:
        await tx.tables.games.save(offers.dropped(seated.game, offer, offerer))
        text = seated.name(color), f" {'withdraws the offer of' if own else 'declines'} a {offer}."
        await notices.tell(tx, seated, text, to=None if own else seated.person(offerer))


async def last_move_of(store: Store, game: Game, color: Color) -> Text:
    """What a takeback by `color` would undo."""
    before, own, *answer = await store.read.games.log(
        game.id, game.ply - offers.plies_to_take_back(game, color)
    )
    reply = (" and the reply ", Code(answer[0].san)) if answer else None
    return Code(numbered(game.variant.diagram(before.fen), own)), reply


async def without_last_move(store: Store, game: Game, color: Color) -> Game:
    """The game as it was before the last move of `color`. Nothing is saved."""
    plies = offers.plies_to_take_back(game, color)
    return await off_loop(taken_back, game, await store.read.games.log(game.id), plies, store.now())


def _require_standing(game: Game, offer: Offer, offerer: Color) -> None:
    if not game.solo and (offer, offerer) not in game.offers:
        raise FormattedRefusal(
            f"That offer of a {offer} has lapsed. ", Typed("board"), " shows how the game stands."
        )
