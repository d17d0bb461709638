"""Actions that several commands take for the sender: ending a game, accepting an offer or a challenge."""

from bot.chat.messages import Text
from bot.commands.common.select_game import side_of
from bot.dispatch import Context, Replies
from bot.games import challenges, offers, turns
from bot.games.game_with_players import GameWithPlayers
from club.challenge import Challenge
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


async def accept_challenge(ctx: Context, reply: Replies, challenge: Challenge) -> None:
    sent_at, limited = ctx.request.sent_at, ctx.app.limiter.enabled
    begun = await challenges.accept(ctx.store, ctx.clocks, challenge, ctx.person, sent_at, limited=limited)
    await reply.acknowledge("The game has begun.", begun)
