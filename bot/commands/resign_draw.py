"""Ending a game or undoing a move by the players' will: `resign`, `draw`, `takeback` and `abort`."""

from bot.chat.messages import Text, Typed
from bot.chat.refusals import FormattedRefusal
from bot.commands import adjudicate, hint
from bot.commands.common import select_game
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games import lifecycle, turns
from bot.games import text as game_text
from bot.games.game_with_players import GameWithPlayers, name_of
from club import offers
from club.game import Game, Offer, Status, ended, taken_back
from rules import Refusal

features = Registry()
_TOPIC = "Ending"


@features.command("resign", "Give up the game", select_game.GAME, topic=_TOPIC)
async def resign(ctx: Context) -> None:
    sitting = await select_game.pick(ctx, select_game.GOING)
    game = sitting.game
    if ctx.must_ask:
        choices = await ctx.ask(f"resign {game.id}")
        return ctx.say(
            game_text.heading(game),
            ": ",
            game_text.pairing(sitting),
            f". Resign as {select_game.side_of(ctx, game).label}?",
            choices=choices,
        )
    await finish(
        ctx, sitting, offers.resigned(game, select_game.side_of(ctx, game), ctx.app.now()), " resigns."
    )


@features.command(
    "draw",
    "Claim a draw if you can; else accept your opponent's offer, or make one",
    select_game.GAME,
    more="Either player may claim when the position has stood three times, or after 50 moves without "
    "progress. An offer lapses when the other player moves.",
    topic=_TOPIC,
)
async def draw(ctx: Context) -> None:
    sitting = await select_game.pick(ctx, select_game.GOING)
    game, color = sitting.game, select_game.side_of(ctx, sitting.game)
    if outcome := await ctx.app.off_loop(offers.claimable_draw, game):
        await finish(ctx, sitting, ended(game, outcome, ctx.app.now()), " claims a draw.")
    elif game.solo or (Offer.DRAW, color.other) in game.offers:
        await accept_offer(ctx, sitting, Offer.DRAW)
    elif not game.against_computer:
        await _offer(ctx, sitting, Offer.DRAW, " offers a draw to ")
    elif game.status is Status.PLAYING and await hint.accepts_draw(ctx, game):
        await finish(
            ctx,
            sitting,
            offers.agreed_draw(game, ctx.app.now()),
            " offers a draw, and the computer accepts.",
        )
    else:
        ctx.say("The computer declines the draw, and plays on.")


@features.command(
    "takeback",
    "Ask to take back your last move, or agree to your opponent's request",
    select_game.GAME,
    more="The whole turn comes back, with its conkers and the clocks as they were. "
    "The computer always agrees.",
    topic=_TOPIC,
)
async def takeback(ctx: Context) -> None:
    sitting = await select_game.pick(ctx, select_game.Need((Status.PLAYING,)))
    game, color = sitting.game, select_game.side_of(ctx, sitting.game)
    if (Offer.TAKEBACK, color.other) in game.offers:
        return await accept_offer(ctx, sitting, Offer.TAKEBACK)
    plies = offers.plies_to_take_back(game, color)
    if game.solo or game.against_computer:
        await _take_back(ctx, sitting, plies, " takes back the last move.")
    else:
        await _offer(ctx, sitting, Offer.TAKEBACK, " would like to take back their last move, and asks ")


@features.command(
    "abort",
    "Call a game off before both sides have moved",
    select_game.GAME,
    more="It has no result and is not rated. An admin can abort other people's games at any move.",
    topic=_TOPIC,
)
async def abort(ctx: Context) -> None:
    sitting = await select_game.pick(
        ctx, select_game.GOING_TO_WATCH if ctx.request.admin else select_game.GOING
    )
    game = sitting.game
    # An admin who plays is held to the players' rule, and has `adjudicate` for the rest.
    if game.color_of(ctx.person.id):
        return await finish(ctx, sitting, offers.aborted(game, ctx.app.now()), " calls the game off.")
    if "game" not in ctx.values:
        raise Refusal("To abort other people's game, name it.", f"abort game={game.id}")
    await adjudicate.rule_on(ctx, sitting, "none")


async def accept_offer(ctx: Context, sitting: GameWithPlayers, offer: Offer) -> None:
    game, offerer = sitting.game, select_game.side_of(ctx, sitting.game).other
    _require_standing(ctx, game, offer, own=False)
    if offer is Offer.DRAW:
        await finish(ctx, sitting, offers.agreed_draw(game, ctx.app.now()), " agrees to a draw.")
    else:
        plies = offers.plies_to_take_back(game, offerer)
        await _take_back(ctx, sitting, plies, " lets ", sitting.name(offerer), " take back the last move.")


async def drop_offer(ctx: Context, sitting: GameWithPlayers, offer: Offer, *, own: bool) -> None:
    """Withdraw the sender's offer, or decline their opponent's."""
    color = select_game.side_of(ctx, sitting.game)
    _require_standing(ctx, sitting.game, offer, own=own)
    async with ctx.change() as change:
        await change.tables.games.save(offers.dropped(sitting.game, offer, color if own else color.other))
        verb = "withdraws the offer of" if own else "declines"
        await lifecycle.tell(
            change,
            sitting,
            name_of(ctx.person),
            f" {verb} a {offer}.",
            to=None if own else sitting.person(color.other),
        )
    await ctx.acknowledge("Withdrawn." if own else "Declined.")


async def finish(ctx: Context, sitting: GameWithPlayers, after: Game, *deed: Text) -> None:
    """Announce what the sender did to a game, unless their flag had fallen first."""
    if sitting.game.waiting_for == ctx.person.id:
        await turns.time_spent(ctx.app, ctx.change, sitting, ctx.request.sent_at)
    async with ctx.change() as change:
        if after.ply < sitting.game.ply:
            await change.tables.games.cut_log(after.id, after.ply)
        saved = await lifecycle.advance(
            ctx.app, change, sitting.with_game(after), name_of(ctx.person), deed, actor=ctx.person.id
        )
    ctx.about = saved
    await ctx.acknowledge("Done.")


def _require_standing(ctx: Context, game: Game, offer: Offer, *, own: bool) -> None:
    color = select_game.side_of(ctx, game)
    if not game.solo and (offer, color if own else color.other) not in game.offers:
        raise FormattedRefusal(
            f"That offer of a {offer} has lapsed. ", Typed("board"), " shows how the game stands."
        )


async def _offer(ctx: Context, sitting: GameWithPlayers, offer: Offer, words: str) -> None:
    game, color = sitting.game, select_game.side_of(ctx, sitting.game)
    asking = offers.offered(game, offer, color)
    async with ctx.change() as change:
        await change.tables.games.save(asking)
        text = name_of(ctx.person), words, sitting.name(color.other), "."
        asked = sitting.person(color.other)
        await lifecycle.tell(
            change, sitting, text, to=asked, choices=game_text.offer_buttons(game, offer, asked.id)
        )
    await ctx.acknowledge("Your offer is made.")


async def _take_back(ctx: Context, sitting: GameWithPlayers, plies: int, *deed: Text) -> None:
    log = await ctx.read.games.log(sitting.game.id)
    await finish(
        ctx, sitting, await ctx.app.off_loop(taken_back, sitting.game, log, plies, ctx.app.now()), *deed
    )
