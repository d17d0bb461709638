"""Begins a game, or the challenge that leads to one."""

from dataclasses import replace

from bot.commands.common import current_game
from bot.commands.common.select_game import side_of
from bot.dispatch import Context, Replies
from bot.games import challenges, fair_play, lifecycle
from bot.tasks import off_loop
from club.challenge import Challenge, SetupMode, Terms, by_color
from club.game import Game
from club.people import COMPUTER, Person, Seat
from rules import Color, Position, Refusal


async def propose(
    ctx: Context,
    reply: Replies,
    terms: Terms,
    opponent: Person | None,
    color: Color | None,
    earlier: Game | None = None,
    *,
    anywhere: bool = False,
) -> None:
    """Make a challenge, or start at once if nobody has to agree. A rematch goes where `earlier` was."""
    store = ctx.store
    alone = opponent is not None and opponent.id in (ctx.person.id, COMPUTER)
    if ctx.request.place.direct and not (alone or earlier):
        ways = (f"play {terms.variant_id} {word}" for word in ("computer", "solo"))
        raise Refusal("Challenge people in a channel that you share with them. Here you can practise.", *ways)
    seat, invited = await _seats(ctx, opponent, earlier)
    me = await ctx.read.people.get(seat.account, seat.community)
    if invited and not alone:
        await challenges.require_joined(ctx.read, seat, invited, anywhere=anywhere)
    await challenges.require_may_play(ctx.read, me, opponent, (seat.community, (invited or seat).community))
    if ctx.app.limiter.enabled:
        await challenges.require_within_limits(ctx.read, me.id, terms, challenging=not alone)
    if terms.level and terms.fen:
        position = await off_loop(terms.variant.position, terms.fen)
        await fair_play.require_no_live_game(ctx.read, me.id, ctx.community.id, position)
    if opponent and invited and alone:
        players, seats = by_color(me.id, opponent.id, color, store.rng), {opponent.id: invited, me.id: seat}
        code = await lifecycle.free_code(ctx.read, store.rng)
        game = await lifecycle.prepare(store, terms, players, seat.community, code)
        async with ctx.transaction() as tx:
            begun = await lifecycle.start(ctx.clocks, tx, game, seat.place, seats)
            await current_game.note_start(ctx, tx, begun.game)
        return await reply.acknowledge("The game has begun.", begun)
    async with ctx.transaction() as tx:
        code, other = await lifecycle.free_code(tx.tables, store.rng), opponent.id if opponent else None
        rematch_of = earlier.id if earlier else None
        challenge = Challenge(code, seat, me.id, other, color, terms, tx.now, rematch_of, invited, anywhere)
        await challenges.make(tx, challenge, me, opponent)
    await reply.acknowledge("Your challenge is made.", place=seat.place)


async def _seats(ctx: Context, opponent: Person | None, earlier: Game | None) -> tuple[Seat, Seat | None]:
    """The sender's, and the opponent's if there is one."""
    if earlier:
        color = side_of(ctx, earlier)
        return earlier.seat(color), earlier.seat(color.other)
    seat = await ctx.seat()
    return seat, replace(seat, account=opponent.account_id) if opponent else None


async def play_on(ctx: Context, reply: Replies, position: Position, color: Color, level: int) -> None:
    """Begin a game against the computer from a position."""
    if await off_loop(position.outcome):
        raise Refusal("There the game is over. Go back a move first.", "review back")
    terms = Terms(position.variant.id, SetupMode.DEFAULT, None, rated=False, fen=position.fen, level=level)
    await propose(ctx, reply, terms, await ctx.read.people.get(COMPUTER), color)
