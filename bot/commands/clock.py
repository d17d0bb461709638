"""Time: flags and reminders, `give`, `nudge` and `claim`."""

import math
from dataclasses import replace

from bot.chat.command_spec import Option
from bot.commands import resign_draw
from bot.commands.common import select_game
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games import attendance, clocks, holiday_allowance, lifecycle, turns
from bot.games import text as game_text
from bot.games.game_with_players import GameWithPlayers, name_of, seat
from bot.runtime.app import App
from club import offers
from club.clock import Span
from club.durations import in_words, read_duration
from club.game import ended
from rules import Refusal, excerpt

features = Registry()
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
            left = game_text.time_left(game, change.now, pauses)
            text = name_of(player), ", a reminder that it is your turn: ", left, "."
            look = game_text.button("Board", "board", game, pinned=False)
            await lifecycle.tell(change, sitting, text, to=player, choices=[look], personal=True)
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
    select_game.GAME,
    example="give 1d",
    topic=_TOPIC,
)
async def give(ctx: Context) -> None:
    sitting = await select_game.pick(ctx, select_game.GOING)
    game, color = sitting.game, select_game.side_of(ctx, sitting.game)
    seconds = read_duration(ctx.values["amount"])
    if not seconds:
        raise Refusal(
            f"I cannot read “{excerpt(ctx.values['amount'])}” as a time. Give it with its unit.",
            "give 1d",
            "give 5m",
        )
    richer = offers.gave_time(game, color, seconds)
    left = (
        game_text.time_left(richer, ctx.app.now(), await clocks.pauses(ctx.app, game))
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
        await lifecycle.tell(change, sitting, text, to=sitting.person(color.other))
    await ctx.acknowledge("Given.")


@features.command(
    "nudge",
    "Remind your opponent that it is their turn",
    select_game.GAME,
    more="Once a day at most, and not while they are on holiday.",
    topic=_TOPIC,
)
async def nudge(ctx: Context) -> None:
    sitting = await select_game.pick(ctx, select_game.GOING)
    away = await _holidays(ctx, sitting)
    game = offers.nudged(sitting.game, select_game.side_of(ctx, sitting.game), ctx.app.now(), away)
    warning = f" Without a move in {in_words(offers.CLAIM_WAIT)}, they may claim the game."
    async with ctx.change() as change:
        await change.tables.games.save(game)
        text = sitting.name(game.turn), ", it is your turn, and ", name_of(ctx.person), " is waiting."
        first_untimed = game.clock is None and len(game.nudges) == 1
        look = game_text.button("Board", "board", game, pinned=False)
        await lifecycle.tell(
            change, sitting, text, warning * first_untimed, to=sitting.person(game.turn), choices=[look]
        )
    await ctx.acknowledge("Nudged.")


@features.command(
    "claim",
    "End a game without a clock that your opponent has left",
    select_game.GAME,
    more="Nudge them first. If 7 days then pass without a move, not counting their holidays, "
    "you win on time. In a tournament it also answers the bot's question whether you are there.",
    topic=_TOPIC,
)
async def claim(ctx: Context) -> None:
    if await _answer_roll_call(ctx):
        return None
    sitting = await select_game.pick(ctx, select_game.GOING)
    game, now, away = sitting.game, ctx.app.now(), await _holidays(ctx, sitting)
    try:
        over = offers.claimed(
            game, select_game.side_of(ctx, game), now, away, await clocks.pauses(ctx.app, game)
        )
    except Refusal:
        draw = await ctx.app.off_loop(offers.claimable_draw, game)
        if draw is None:
            raise
        return await resign_draw.finish(ctx, sitting, ended(game, draw, now), " claims a draw.")
    await resign_draw.finish(
        ctx, sitting, over, " claims the game, which ", sitting.name(game.turn), " has left."
    )


async def _answer_roll_call(ctx: Context) -> bool:
    """Take the points that wait for the sender to show up, unless they mean some other game."""
    asked = await attendance.asked_in(ctx.read, ctx.person.id)
    meant = await select_game.pointed_at(ctx, select_game.GOING) if asked else None
    if not asked or (meant and all(game.id != meant.id for game in asked)):
        return False
    for tournament in {game.tournament for game in asked if game.tournament is not None}:
        await select_game.note_presence(ctx, tournament)
    await ctx.acknowledge("The point is yours.", (meant or asked[0]).place)
    return True


async def _holidays(ctx: Context, sitting: GameWithPlayers) -> list[Span]:
    """Those that keep the player to act from being nudged."""
    game, player = sitting.game, sitting.person(sitting.game.turn)
    if not (game.pauses_for_holidays and await ctx.read.holidays.ahead(player.id, ctx.app.now())):
        return []
    async with ctx.app.change() as change:
        await holiday_allowance.extend(change, player, game.community)
    return await ctx.read.holidays.of(player.id, game.community, ctx.app.now())
