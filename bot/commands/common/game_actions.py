"""Actions that several commands take for the sender: ending a game, accepting an offer or a challenge."""

from dataclasses import replace

from bot.chat.messages import Text
from bot.commands.common.select_game import side_of
from bot.dispatch import Context, Replies
from bot.games import challenges, offers, open_challenges, turns
from bot.games.game_with_players import GameWithPlayers
from club.challenge import Challenge
from club.game import Game, Offer
from club.people import Seat
from rules import Refusal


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
    seat = await _seat_for(ctx, challenge)
    begun = await challenges.accept(
        ctx.store, ctx.clocks, challenge, ctx.person, seat, sent_at, limited=limited
    )
    await reply.acknowledge("The game has begun.", begun)


async def _seat_for(ctx: Context, challenge: Challenge) -> Seat:
    """Where the sender will play: here if the challenge reaches here, or else where it found them."""
    here = ctx.community.id
    if known := next((seat for seat in reversed(challenge.seats) if seat.community == here), None):
        return replace(known, account=ctx.person.account_id)
    if not ctx.request.place.direct and await open_challenges.is_offered(ctx.read, challenge, ctx.viewpoint):
        return await ctx.seat()
    seat = challenge.invited or await open_challenges.subscribed_seat(ctx.read, challenge, ctx.person)
    if seat is None:
        raise Refusal("That challenge is no longer open to you.", "lobby")
    return replace(challenge.seat, account=seat.account) if seat.community == challenge.community else seat
