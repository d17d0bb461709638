"""`play` and `rematch`."""

from bot.chat.messages import Bold, Choice, Code, Typed, lines
from bot.commands.common import current_game
from bot.commands.common.game_actions import accept_challenge
from bot.commands.common.options import GameArgs
from bot.commands.common.play_terms import PlayArgs, opponent_asked, terms_asked, variant_asked
from bot.commands.common.select_game import FINISHED, select_game, side_of
from bot.dispatch import Context, Registry, Replies
from bot.games import challenges, fair_play, lifecycle
from bot.tasks import off_loop
from club.challenge import Challenge, Terms, seats
from club.game import Game
from club.people import COMPUTER, Person
from rules import VARIANTS, Color, Refusal

registry = Registry("Starting")


@registry.command(
    "play",
    "Challenge someone, anyone or the computer, or play both sides yourself",
    example="play super @bob",
    more="A challenge lapses after 7 days. Unless you say otherwise, colours are drawn by lot and the clock "
    "is the community's (at first 3 days a move). Only games between two people from a normal start are "
    "rated, once both have moved.",
)
async def play(ctx: Context, args: PlayArgs, reply: Replies) -> None:
    if args.variant is None:
        return _offer_games(reply)
    variant, opponent = variant_asked(args.variant), await opponent_asked(ctx, args)
    terms = await off_loop(terms_asked, ctx, args, variant, opponent)
    await _propose(ctx, reply, terms, opponent, None if args.color in (None, "random") else Color(args.color))


@registry.command("rematch", "Play your last opponent again, with colours swapped")
async def rematch(ctx: Context, args: GameArgs, reply: Replies) -> None:
    seated = await select_game(ctx, args.game, FINISHED)
    game, color = seated.game, side_of(ctx, seated.game)
    opponent = seated.person(color.other)
    if opponent.account is None:
        reply.about(seated)
        raise Refusal("That player has left, so there can be no rematch.", "play")
    own = await ctx.read.challenges.of(ctx.person.id)
    waiting = next((each for each in own if each.rematch_of == game.id), None)
    if waiting is None:
        return await _propose(ctx, reply, game.terms, opponent, color.other, game)
    if waiting.challenger == ctx.person.id:
        raise Refusal(
            "You have asked for that rematch already. Wait for the answer.", f"cancel {waiting.code}"
        )
    await accept_challenge(ctx, reply, waiting)


def _offer_games(reply: Replies) -> None:
    games = ((Bold(each.name), " (", Code(each.id), f"): {each.summary}") for each in VARIANTS)
    challenge = "Challenge someone with ", Typed("play super @name"), ", or anyone with ", Typed("play super")
    practise = "To practise: ", Typed("play super computer"), " or ", Typed("play super solo")
    choices = tuple(Choice(f"Try {each.name}", f"play {each.id} computer", typed="") for each in VARIANTS)
    reply.say(lines("The games:", *games, (challenge, "."), (practise, ".")), choices=choices)


async def _propose(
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
