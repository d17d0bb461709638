"""What several commands do to end a game or to accept an offer."""

from bot.chat.messages import Text
from bot.commands.common.select_game import side_of
from bot.dispatch.context import Context
from bot.dispatch.replies import Replies
from bot.games import offers, turns
from bot.games.game_with_players import GameWithPlayers
from club.game import Game, Offer


async def conclude(ctx: Context, reply: Replies, seated: GameWithPlayers, after: Game, *news: Text) -> None:
    """Save `after`, the game as the command leaves it. The announcement is the sender's name and `news`."""
    color = side_of(ctx, seated.game)
    saved = await turns.conclude(ctx.store, ctx.clocks, seated, after, color, ctx.request.sent_at, news)
    await reply.acknowledge("Done.", saved)


async def accept_offer(ctx: Context, reply: Replies, seated: GameWithPlayers, offer: Offer) -> None:
    color = side_of(ctx, seated.game)
    saved = await offers.accept(ctx.store, ctx.clocks, seated, offer, color, ctx.request.sent_at)
    await reply.acknowledge("Done.", saved)
