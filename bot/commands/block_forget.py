"""Keeping people apart, and letting them go: `block` and `forget`."""

from dataclasses import replace

from bot.chat.messages import Typed
from bot.commands import play
from bot.commands.common.options import PLAYER, other_person
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games import holiday_allowance, lifecycle
from bot.games.game_with_players import name_of, seat
from bot.runtime.app import App
from club import offers
from rules.text import counted

features = Registry()
FORGET_TIMER = "forget"


@features.command("block", "Take no more challenges from someone", PLAYER, example="block @name", topic="You")
async def block(ctx: Context) -> None:
    other = await other_person(ctx)
    async with ctx.change() as change:
        await change.tables.people.set_blocked(ctx.person.id, other.id, True)
        for challenge in await change.tables.challenges.of(ctx.person.id):
            if other.id in (challenge.challenger, challenge.opponent):
                await play.close(change, challenge, "The challenge is closed.")
    ctx.say(
        name_of(other),
        " can no longer challenge you. Games under way go on. ",
        Typed("unblock"),
        " undoes it.",
    )


@features.command(
    "unblock", "Take challenges from someone again", PLAYER, example="unblock @name", topic="You"
)
async def unblock(ctx: Context) -> None:
    other = await other_person(ctx)
    async with ctx.change() as change:
        await change.tables.people.set_blocked(ctx.person.id, other.id, False)
    ctx.say(name_of(other), " can challenge you.")


@features.command(
    "forget",
    "Erase your data",
    more="It asks first. Your games are resigned; past ones stay for your opponents, without your name.",
    topic="You",
)
async def forget(ctx: Context) -> None:
    me = ctx.person
    if not ctx.confirmed:
        going = len(await ctx.read.games.going(me.id))
        resigns = f"resigns your {counted(going, 'game')} in play and " if going else ""
        return ctx.say(
            f"In every community, this {resigns}erases your name, ratings and settings. "
            "Your opponents keep past games, without your name. It cannot be undone. Go on?",
            choices=await ctx.ask("erase your data"),
        )
    async with ctx.change() as change:
        tables = change.tables
        await holiday_allowance.keep_used(change, me)
        await tables.people.forget(me)
        for erase in ctx.app.features.erasers:
            await erase(change, me)
        for challenge in await tables.challenges.of(me.id):
            await play.close(change, challenge, "The challenge is closed, since a player has left.")
        for game in await tables.games.going(me.id):
            color = game.color_of(me.id)
            assert color
            over = replace(await seat(tables, game), game=offers.resigned(game, color, change.now))
            await lifecycle.advance(ctx.app, change, over, f"{color.label} has left, and resigns.")
        await tables.ratings.erase(me.id)  # Last, so that opponents are rated against the real ones.
        # Due now and not at once: the adapter is to send the reply below first.
        await change.set_timer(FORGET_TIMER, f"{me.platform} {me.account}", me.platform, change.now)
    ctx.app.costly.clear_cache()
    await ctx.app.db.scrub()
    ctx.say(
        "You are forgotten. Messages already posted in the chat are the platform's to delete.", replaces=True
    )


@features.timer(FORGET_TIMER)
async def forget_on_platform(app: App, subject: str) -> None:
    """Erase what the adapter keeps, unless the person has come back since. Then erase this timer's trace."""
    platform, account = subject.split(" ", 1)
    if await app.db.read.people.find(platform, account) is None:
        await app.adapters[platform].forget(account)
    async with app.db.write() as tables:
        await tables.timers.clear(FORGET_TIMER, subject)
    await app.db.scrub()
