"""Time: flags and reminders, `give`, `nudge` and `claim`."""

import math
from dataclasses import replace

from bot.app import App
from bot.commands import endings
from bot.context import Context
from bot.declare import Option
from bot.features import Features
from bot.games import allowance, attendance, captions, clocks, flow, picking, turns
from bot.games.sitting import Sitting, name_of, seat
from club import manners
from club.clock import Span
from club.durations import in_words, read_duration
from club.errors import Refusal
from club.game import ended
from rules import excerpt

features = Features()
_TOPIC = "Time"
_SHORTEST_LOOK = 60


@features.timer(clocks.CLOCK_TIMER)
async def watch_clock(app: App, game_id: str) -> None:
    """Flag, or remind, or find that it is too early and wait."""
    game = await clocks.load(app, game_id)
    if game is None:
        return
    horizon, pauses = app.uptime.horizon(game.platform), await clocks.pauses(app, game)
    sitting = await seat(app.db.read, game)
    deadline, reminder = clocks.flag_time(app, sitting, pauses), game.reminder(pauses)
    if deadline is None:
        return
    async with app.change() as change:
        if horizon is not None and horizon >= deadline:
            if game.unseen is None:
                await turns.flag(app, change, sitting)
            else:
                await attendance.settle(app, change, sitting, seen=False)
            return
        reminding = horizon is not None and reminder is not None and horizon >= reminder
        await change.tables.games.save(replace(game, reminded=game.reminded or reminding))
        player = sitting.person(game.turn)
        if reminding and player.preferences.reminders:
            left = captions.time_left(game, change.now, pauses)
            text = name_of(player), ", a reminder that it is your turn: ", left, "."
            look = captions.button("Board", "board", game, pinned=False)
            await flow.tell(change, sitting, text, to=player, choices=[look], personal=True)
        due = deadline if reminding or reminder is None else reminder
        if game.awaits_board(change.now):  # It may be delivered at any moment, which sets no timer.
            due = min(due, change.now + max(clocks.first_look(game) or 0, _SHORTEST_LOOK))
        await change.set_timer(
            clocks.CLOCK_TIMER, game.id, game.platform, change.now + 1 if due == math.inf else due
        )


@features.command(
    "give",
    "Give your opponent more time",
    Option(
        "amount", "How much, such as 2d, 12h or 5m", required=True, positional=True, spaces=True, limit=40
    ),
    picking.GAME,
    example="give 1d",
    topic=_TOPIC,
)
async def give(ctx: Context) -> None:
    sitting = await picking.pick(ctx, picking.GOING)
    game, color = sitting.game, picking.side_of(ctx, sitting.game)
    seconds = read_duration(ctx.values["amount"])
    if not seconds:
        raise Refusal(
            f"I cannot read “{excerpt(ctx.values['amount'])}” as a time. Give it with its unit.",
            "give 1d",
            "give 5m",
        )
    richer = manners.gave_time(game, color, seconds)
    left = (
        captions.time_left(richer, ctx.app.now(), await clocks.pauses(ctx.app, game))
        if color is not game.turn
        else None
    )
    async with ctx.change() as change:
        await change.tables.games.save(richer)
        text = (
            name_of(ctx.person),
            " gives ",
            sitting.name(color.other),
            f" {in_words(seconds)} more",
            left and (": ", left),
            ".",
        )
        await flow.tell(change, sitting, text, to=sitting.person(color.other))
    await ctx.acknowledge("Given.")


@features.command(
    "nudge",
    "Remind your opponent that it is their turn",
    picking.GAME,
    more="Once a day at most, and not while they are on holiday.",
    topic=_TOPIC,
)
async def nudge(ctx: Context) -> None:
    sitting = await picking.pick(ctx, picking.GOING)
    away = await _holidays(ctx, sitting)
    game = manners.nudged(sitting.game, picking.side_of(ctx, sitting.game), ctx.app.now(), away)
    warning = f" Without a move in {in_words(manners.CLAIM_WAIT)}, they may claim the game."
    async with ctx.change() as change:
        await change.tables.games.save(game)
        text = sitting.name(game.turn), ", it is your turn, and ", name_of(ctx.person), " is waiting."
        first_untimed = game.clock is None and len(game.nudges) == 1
        look = captions.button("Board", "board", game, pinned=False)
        await flow.tell(
            change, sitting, text, warning * first_untimed, to=sitting.person(game.turn), choices=[look]
        )
    await ctx.acknowledge("Nudged.")


@features.command(
    "claim",
    "End a game without a clock that your opponent has left",
    picking.GAME,
    more="Nudge them first. If 7 days then pass without a move, not counting their holidays, "
    "you win on time. In a tournament it also answers the bot's question whether you are there.",
    topic=_TOPIC,
)
async def claim(ctx: Context) -> None:
    if await _answer_roll_call(ctx):
        return None
    sitting = await picking.pick(ctx, picking.GOING)
    game, now, away = sitting.game, ctx.app.now(), await _holidays(ctx, sitting)
    try:
        over = manners.claimed(
            game, picking.side_of(ctx, game), now, away, await clocks.pauses(ctx.app, game)
        )
    except Refusal:
        draw = await ctx.app.off_loop(manners.claimable_draw, game)
        if draw is None:
            raise
        return await endings.finish(ctx, sitting, ended(game, draw, now), " claims a draw.")
    await endings.finish(
        ctx, sitting, over, " claims the game, which ", sitting.name(game.turn), " has left."
    )


async def _answer_roll_call(ctx: Context) -> bool:
    """Take the points that wait for the sender to show up, unless they mean some other game."""
    asked = await attendance.asked_in(ctx.read, ctx.person.id)
    meant = await picking.pointed_at(ctx, picking.GOING) if asked else None
    if not asked or (meant and all(game.id != meant.id for game in asked)):
        return False
    for tournament in {game.tournament for game in asked if game.tournament is not None}:
        await picking.note_presence(ctx, tournament)
    await ctx.acknowledge("The point is yours.", (meant or asked[0]).place)
    return True


async def _holidays(ctx: Context, sitting: Sitting) -> list[Span]:
    """Those that keep the player to act from being nudged."""
    game, player = sitting.game, sitting.person(sitting.game.turn)
    if not (game.pauses_for_holidays and await ctx.read.holidays.ahead(player.id, ctx.app.now())):
        return []
    async with ctx.app.change() as change:
        await allowance.extend(change, player, game.community)
    return await ctx.read.holidays.of(player.id, game.community, ctx.app.now())
