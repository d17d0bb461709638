"""`give`, `nudge` and `claim`."""

from bot.commands.common.game_actions import conclude
from bot.commands.common.options import GAME, GameArgs, duration
from bot.commands.common.select_game import GOING, note_presence, pointed_at, select_game, side_of
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption, required
from bot.games import attendance, holiday_allowance, notices, text as game_text
from bot.games.game_with_players import GameWithPlayers
from bot.runtime.transaction import Transaction
from bot.tasks import off_loop
from bot.tournaments.update import updating
from club import offers
from club.clock import Span
from club.durations import in_words
from club.game import ended
from rules import Refusal

registry = Registry("Time")


class GiveArgs(Arguments):
    amount = required(TextOption("How much, such as 2d, 12h or 5m", positional=True, spaces=True, limit=40))
    game = GAME


@registry.command("give", "Give your opponent more time", example="give 1d")
async def give(ctx: Context, args: GiveArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, GOING))
    game, color = seated.game, side_of(ctx, seated.game)
    seconds = duration(args.amount, "give 1d")
    richer = offers.gave_time(game, color, seconds)
    left = None
    if color is not game.turn:
        pauses = await ctx.clocks.pauses(game)
        left = game_text.time_left(richer, ctx.now(), pauses)
    gift = seated.name(color), " gives ", seated.name(color.other), f" {in_words(seconds)} more"

    async def save(tx: Transaction) -> None:
        await tx.tables.games.save(richer)
        await notices.tell(tx, seated, gift, left and (": ", left), ".", to=seated.person(color.other))

    if game.tournament is None:
        async with ctx.transaction() as tx:
            await save(tx)
    else:
        async with updating(ctx.store, ctx.clocks, game.tournament, ctx.person.id) as update:
            if not update.event.allows_giving:
                raise Refusal(
                    f"Time cannot be given in {update.event.name}. Its organiser can add time, or allow it."
                )
            update.apply("time given", update.event, [game.player(color.other)], game.id, in_words(seconds))
            await save(update.tx)
    await reply.acknowledge("Given.")


@registry.command(
    "nudge",
    "Remind your opponent that it is their turn",
    more="Once a day at most, and not while they are on holiday.",
)
async def nudge(ctx: Context, args: GameArgs, reply: Replies) -> None:
    seated = reply.about(await select_game(ctx, args.game, GOING))
    away = await _holidays(ctx, seated)
    game = offers.nudged(seated.game, side_of(ctx, seated.game), ctx.now(), away)
    warning = f" Without a move in {in_words(offers.CLAIM_WAIT)}, they may claim the game."
    async with ctx.transaction() as tx:
        await tx.tables.games.save(game)
        text = seated.name(game.turn), ", it is your turn, and ", seated.name(game.turn.other), " is waiting."
        first_untimed = game.clock is None and len(game.nudges) == 1
        look = game_text.button("Board", "board", game, pinned=False)
        await notices.tell(
            tx, seated, text, warning * first_untimed, to=seated.person(game.turn), choices=[look]
        )
    await reply.acknowledge("Nudged.")


@registry.command(
    "claim",
    "End a game without a clock that your opponent has left",
    more="Nudge them first. If 7 days then pass without a move, not counting their holidays, "
    "you win on time. In a tournament it also answers the bot's question whether you are there.",
)
async def claim(ctx: Context, args: GameArgs, reply: Replies) -> None:
    if await _show_up(ctx, args, reply):
        return None
    seated = reply.about(await select_game(ctx, args.game, GOING))
    game, now, away = seated.game, ctx.now(), await _holidays(ctx, seated)
    try:
        over = offers.claimed(game, side_of(ctx, game), now, away, await ctx.clocks.pauses(game))
    except Refusal:
        draw = await off_loop(offers.claimable_draw, game)
        if draw is None:
            raise
        return await conclude(ctx, reply, seated, ended(game, draw, now), " claims a draw.")
    await conclude(ctx, reply, seated, over, " claims the game, which ", seated.name(game.turn), " has left.")


async def _show_up(ctx: Context, args: GameArgs, reply: Replies) -> bool:
    """Take the points that wait for the sender to show up, unless they mean another game. Returns whether it
    did.
    """
    asked = await attendance.asked_in(ctx.read, ctx.person.id)
    meant = await pointed_at(ctx, args.game, GOING) if asked else None
    if not asked or (meant and all(game.id != meant.id for game in asked)):
        return False
    for tournament in {game.tournament for game in asked if game.tournament is not None}:
        await note_presence(ctx, tournament)
    await reply.acknowledge("The point is yours.", place=(meant or asked[0]).acting_seat.place)
    return True


async def _holidays(ctx: Context, seated: GameWithPlayers) -> list[Span]:
    """The current and coming holidays of the player to act, during which they cannot be nudged."""
    game, player = seated.game, seated.person(seated.game.turn)
    if not (game.pauses_for_holidays and await ctx.read.holidays.ahead(player.id, ctx.now())):
        return []
    async with ctx.app.store.transaction() as tx:
        await holiday_allowance.extend(tx, player, game.community)
    return await ctx.read.holidays.of(player.id, game.community, ctx.now())
