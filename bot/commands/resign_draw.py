"""`resign`, `draw`, `takeback` and `abort`."""

from bot.commands.common import rulings
from bot.commands.common.engine_access import asking_the_computer
from bot.commands.common.game_actions import accept_offer, conclude
from bot.commands.common.options import GameArgs
from bot.commands.common.propose import play_on
from bot.commands.common.select_game import GOING, GOING_TO_WATCH, Need, select_game, side_of
from bot.dispatch import Context, Registry, Replies
from bot.games import computer, text as game_text
from bot.games.offers import last_move_of, make_offer, without_last_move
from bot.tasks import off_loop
from club import offers
from club.game import Game, Offer, Status, ended
from rules import Color, Ending, Refusal

registry = Registry("Ending")


@registry.command("resign", "Give up the game")
async def resign(ctx: Context, args: GameArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, GOING))
    game = seated.game
    if ctx.must_ask:
        choices = await reply.ask(f"resign {game.id}")
        return reply.say(
            game_text.heading_with_players(seated),
            f". Resign as {side_of(ctx, game).label}?",
            choices=choices,
        )
    await conclude(ctx, reply, seated, offers.resigned(game, side_of(ctx, game), ctx.now()), " resigns.")


@registry.command(
    "draw",
    "Claim a draw if you can; else accept your opponent's offer, or make one",
    more="Either player may claim when the position has stood three times, or after 50 moves without "
    "progress. An offer lapses when the other player moves.",
)
async def draw(ctx: Context, args: GameArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, GOING))
    game, color = seated.game, side_of(ctx, seated.game)
    if outcome := await off_loop(offers.claimable_draw, game):
        await conclude(ctx, reply, seated, ended(game, outcome, ctx.now()), " claims a draw.")
    elif game.solo or (Offer.DRAW, color.other) in game.offers:
        await accept_offer(ctx, reply, seated, Offer.DRAW)
    elif not game.against_computer:
        await make_offer(ctx.store, seated, Offer.DRAW, color)
        await reply.acknowledge("Your offer is made.")
    elif game.status is Status.PLAYING and await _computer_agrees(ctx, game, color.other):
        drawn = offers.agreed_draw(game, ctx.now())
        await conclude(ctx, reply, seated, drawn, " offers a draw, and the computer accepts.")
    else:
        reply.say("The computer declines the draw, and plays on.")


async def _computer_agrees(ctx: Context, game: Game, color: Color) -> bool:
    async with asking_the_computer(ctx, game) as engine:
        return await computer.accepts_draw(ctx.read, engine, game, color)


@registry.command(
    "takeback",
    "Ask to take back your last move, or agree to your opponent's request",
    more="The whole turn comes back, with its conkers and the clocks as they were. "
    "The computer always agrees; if it has mated you, a new game begins from before your last move.",
)
async def takeback(ctx: Context, args: GameArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, Need((Status.PLAYING, Status.OVER))))
    if seated.game.outcome and await _play_on_before_mate(ctx, reply, seated.game):
        return
    await select_game(ctx, seated.game.id, Need((Status.PLAYING,)))
    game, color = seated.game, side_of(ctx, seated.game)
    if (Offer.TAKEBACK, color.other) in game.offers:
        await accept_offer(ctx, reply, seated, Offer.TAKEBACK)
    elif game.between_people:
        await make_offer(ctx.store, seated, Offer.TAKEBACK, color)
        await reply.acknowledge("Your offer is made.")
    else:
        news = " takes back ", await last_move_of(ctx.store, game, color), "."
        await conclude(ctx, reply, seated, await without_last_move(ctx.store, game, color), news)


async def _play_on_before_mate(ctx: Context, reply: Replies, game: Game) -> bool:
    """If the computer has just mated the sender, begin a new game from before their last move."""
    mated = (
        game.outcome and game.outcome.ending is Ending.CHECKMATE and game.player(game.turn) == ctx.person.id
    )
    if not (mated and game.terms.level and game.both_moved):
        return False
    before = (await ctx.read.games.log(game.id, game.ply - 2))[0]
    await play_on(ctx, reply, await off_loop(game.variant.position, before.fen), game.turn, game.terms.level)
    return True


@registry.command(
    "abort",
    "Call a game off before both sides have moved",
    more="It has no result and is not rated. An admin can abort other people's games at any move.",
)
async def abort(ctx: Context, args: GameArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, GOING_TO_WATCH if ctx.request.admin else GOING))
    game = seated.game
    # An admin who plays is held to the players' rule, and has `adjudicate` for the rest.
    if game.color_of(ctx.person.id):
        return await conclude(ctx, reply, seated, offers.aborted(game, ctx.now()), " calls the game off.")
    if not args.game:
        raise Refusal("To abort other people's game, name it.", f"abort game={game.id}")
    await rulings.rule_on(ctx, reply, seated, "none")
