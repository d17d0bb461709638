"""Ending a game or undoing a move by the players' will: `resign`, `draw`, `takeback` and `abort`."""

from bot.commands import computer, rulings
from bot.context import Context
from bot.features import Features
from bot.games import captions, flow, picking, turns
from bot.games.sitting import Sitting, name_of
from bot.messages import Text, Typed
from bot.refusals import Refused
from club import manners
from club.errors import Refusal
from club.game import Game, Offer, Status, ended, taken_back

features = Features()
_TOPIC = "Ending"


@features.command("resign", "Give up the game", picking.GAME, topic=_TOPIC)
async def resign(ctx: Context) -> None:
    sitting = await picking.pick(ctx, picking.GOING)
    game = sitting.game
    if ctx.must_ask:
        choices = await ctx.ask(f"resign {game.id}")
        return ctx.say(
            captions.heading(game),
            ": ",
            captions.pairing(sitting),
            f". Resign as {picking.side_of(ctx, game).label}?",
            choices=choices,
        )
    await finish(ctx, sitting, manners.resigned(game, picking.side_of(ctx, game), ctx.app.now()), " resigns.")


@features.command(
    "draw",
    "Claim a draw if you can; else accept your opponent's offer, or make one",
    picking.GAME,
    more="Either player may claim when the position has stood three times, or after 50 moves without "
    "progress. An offer lapses when the other player moves.",
    topic=_TOPIC,
)
async def draw(ctx: Context) -> None:
    sitting = await picking.pick(ctx, picking.GOING)
    game, color = sitting.game, picking.side_of(ctx, sitting.game)
    if outcome := await ctx.app.off_loop(manners.claimable_draw, game):
        await finish(ctx, sitting, ended(game, outcome, ctx.app.now()), " claims a draw.")
    elif game.solo or (Offer.DRAW, color.other) in game.offers:
        await accept_offer(ctx, sitting, Offer.DRAW)
    elif not game.against_computer:
        await _offer(ctx, sitting, Offer.DRAW, " offers a draw to ")
    elif game.status is Status.PLAYING and await computer.accepts_draw(ctx, game):
        await finish(
            ctx,
            sitting,
            manners.agreed_draw(game, ctx.app.now()),
            " offers a draw, and the computer accepts.",
        )
    else:
        ctx.say("The computer declines the draw, and plays on.")


@features.command(
    "takeback",
    "Ask to take back your last move, or agree to your opponent's request",
    picking.GAME,
    more="The whole turn comes back, with its conkers and the clocks as they were. "
    "The computer always agrees.",
    topic=_TOPIC,
)
async def takeback(ctx: Context) -> None:
    sitting = await picking.pick(ctx, picking.Need((Status.PLAYING,)))
    game, color = sitting.game, picking.side_of(ctx, sitting.game)
    if (Offer.TAKEBACK, color.other) in game.offers:
        return await accept_offer(ctx, sitting, Offer.TAKEBACK)
    plies = manners.plies_to_take_back(game, color)
    if game.solo or game.against_computer:
        await _take_back(ctx, sitting, plies, " takes back the last move.")
    else:
        await _offer(ctx, sitting, Offer.TAKEBACK, " would like to take back their last move, and asks ")


@features.command(
    "abort",
    "Call a game off before both sides have moved",
    picking.GAME,
    more="It has no result and is not rated. An admin can abort other people's games at any move.",
    topic=_TOPIC,
)
async def abort(ctx: Context) -> None:
    sitting = await picking.pick(ctx, picking.GOING_TO_WATCH if ctx.request.admin else picking.GOING)
    game = sitting.game
    # An admin who plays is held to the players' rule, and has `adjudicate` for the rest.
    if game.color_of(ctx.person.id):
        return await finish(ctx, sitting, manners.aborted(game, ctx.app.now()), " calls the game off.")
    if "game" not in ctx.values:
        raise Refusal("To abort other people's game, name it.", f"abort game={game.id}")
    await rulings.rule_on(ctx, sitting, "none")


async def accept_offer(ctx: Context, sitting: Sitting, offer: Offer) -> None:
    game, offerer = sitting.game, picking.side_of(ctx, sitting.game).other
    _require_standing(ctx, game, offer, own=False)
    if offer is Offer.DRAW:
        await finish(ctx, sitting, manners.agreed_draw(game, ctx.app.now()), " agrees to a draw.")
    else:
        plies = manners.plies_to_take_back(game, offerer)
        await _take_back(ctx, sitting, plies, " lets ", sitting.name(offerer), " take back the last move.")


async def drop_offer(ctx: Context, sitting: Sitting, offer: Offer, *, own: bool) -> None:
    """Withdraw the sender's offer, or decline their opponent's."""
    color = picking.side_of(ctx, sitting.game)
    _require_standing(ctx, sitting.game, offer, own=own)
    async with ctx.change() as change:
        await change.tables.games.save(manners.dropped(sitting.game, offer, color if own else color.other))
        verb = "withdraws the offer of" if own else "declines"
        await flow.tell(
            change,
            sitting,
            name_of(ctx.person),
            f" {verb} a {offer}.",
            to=None if own else sitting.person(color.other),
        )
    await ctx.acknowledge("Withdrawn." if own else "Declined.")


async def finish(ctx: Context, sitting: Sitting, after: Game, *deed: Text) -> None:
    """Announce what the sender did to a game, unless their flag had fallen first."""
    if sitting.game.waiting_for == ctx.person.id:
        await turns.time_spent(ctx.app, ctx.change, sitting, ctx.request.sent_at)
    async with ctx.change() as change:
        if after.ply < sitting.game.ply:
            await change.tables.games.cut_log(after.id, after.ply)
        saved = await flow.advance(
            ctx.app, change, sitting.with_game(after), name_of(ctx.person), deed, actor=ctx.person.id
        )
    ctx.about = saved
    await ctx.acknowledge("Done.")


def _require_standing(ctx: Context, game: Game, offer: Offer, *, own: bool) -> None:
    color = picking.side_of(ctx, game)
    if not game.solo and (offer, color if own else color.other) not in game.offers:
        raise Refused(f"That offer of a {offer} has lapsed. ", Typed("board"), " shows how the game stands.")


async def _offer(ctx: Context, sitting: Sitting, offer: Offer, words: str) -> None:
    game, color = sitting.game, picking.side_of(ctx, sitting.game)
    asking = manners.offered(game, offer, color)
    async with ctx.change() as change:
        await change.tables.games.save(asking)
        text = name_of(ctx.person), words, sitting.name(color.other), "."
        asked = sitting.person(color.other)
        await flow.tell(
            change, sitting, text, to=asked, choices=captions.offer_buttons(game, offer, asked.id)
        )
    await ctx.acknowledge("Your offer is made.")


async def _take_back(ctx: Context, sitting: Sitting, plies: int, *deed: Text) -> None:
    log = await ctx.read.games.log(sitting.game.id)
    await finish(
        ctx, sitting, await ctx.app.off_loop(taken_back, sitting.game, log, plies, ctx.app.now()), *deed
    )
