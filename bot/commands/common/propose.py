"""Begins a game, or the challenge that leads to one."""

from bot.commands.common import current_game
from bot.dispatch import Context, Replies
from bot.games import challenges, fair_play, lifecycle
from bot.tasks import off_loop
from club.challenge import Challenge, SetupMode, Terms, seats
from club.game import Game
from club.people import COMPUTER, Person
from rules import Color, Position, Refusal


async def propose(
    ctx: Context,
    reply: Replies,
    terms: Terms,
    opponent: Person | None,
    color: Color | None,
    earlier: Game | None = None,
) -> None:
    """Make a challenge, or start at once if nobody has to agree. A rematch goes where `earlier` was."""
    store, community = ctx.store, earlier.community if earlier else ctx.community.id
    me = await ctx.read.people.get(ctx.person.id, community)
    alone = opponent is not None and opponent.id in (me.id, COMPUTER)
    if ctx.request.place.direct and not (alone or earlier):
        ways = (f"play {terms.variant_id} {word}" for word in ("computer", "solo"))
        raise Refusal("Challenge people in a channel that you share with them. Here you can practise.", *ways)
    await challenges.require_may_play(ctx.read, me, opponent, community)
    if ctx.app.limiter.enabled:
        await challenges.require_within_limits(ctx.read, me.id, terms, challenging=not alone)
    if terms.level and terms.fen:
        position = await off_loop(terms.variant.position, terms.fen)
        await fair_play.require_no_live_game(ctx.read, me.id, ctx.community.id, position)
    if opponent and alone:
        players = seats(me.id, opponent.id, color, store.rng)
        code = await lifecycle.free_code(ctx.read, store.rng)
        game = await lifecycle.prepare(store, terms, players, me.platform, community, code)
        async with ctx.transaction() as tx:
            place = earlier.place if earlier else await ctx.place_id(tx)
            begun = await lifecycle.start(ctx.clocks, tx, game, place)
            await current_game.note_start(ctx, tx, begun.game)
        return await reply.acknowledge("The game has begun.", begun)
    async with ctx.transaction() as tx:
        place, rematch_of = (earlier.place, earlier.id) if earlier else (await ctx.place_id(tx), None)
        code, invited = await lifecycle.free_code(tx.tables, store.rng), opponent.id if opponent else None
        challenge = Challenge(
            code, me.platform, community, place, me.id, invited, color, terms, tx.now, rematch_of
        )
        await challenges.make(tx, challenge, me, opponent)
    await reply.acknowledge("Your challenge is made.", place=place)


async def play_on(ctx: Context, reply: Replies, position: Position, color: Color, level: int) -> None:
    """Begin a game against the computer from a position."""
    if await off_loop(position.outcome):
        raise Refusal("There the game is over. Go back a move first.", "review back")
    terms = Terms(position.variant.id, SetupMode.DEFAULT, None, rated=False, fen=position.fen, level=level)
    await propose(ctx, reply, terms, await ctx.read.people.get(COMPUTER), color)
