"""The organiser's levers: `start`, `hold`, `resume` and `cancel`."""

from bot.chat.messages import Code, joined, lines
from bot.commands.tournament import select
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games.game_with_players import name_of
from bot.tournaments import announcements
from bot.tournaments import text as event_text
from bot.tournaments.event_with_players import handle
from bot.tournaments.update import amending, ask_first, games_named, ratings_of
from club.powers import Actor, Power
from club.tournament import entries, progress
from club.tournament.values import HOLD, Tournament
from rules import Refusal
from rules.text import counted
from storage.database import Tables
from storage.session import Conflict
from storage.tournaments import StoredEvent

features = Registry()


@features.command(
    "tournament start",
    "For the organiser: close entries and start",
    select.NAME,
    more="It first shows the format, the games that each will play and the longest that it can take.",
    example="tournament start Cup",
    topic=select.TOPIC,
)
async def start(ctx: Context) -> None:
    stored, actor = await _managed(ctx)
    actor.require_free_hand(stored.event, HOLD)
    ratings = await ratings_of(ctx.read, stored, stored.event.people)
    try:
        started = await ctx.app.off_loop(progress.start, stored.event, ratings, ctx.app.now())
    except progress.TooManyRounds as refusal:
        raise Refusal(refusal.reason, f"tournament edit {handle(stored)} rounds={refusal.most}") from None
    prospects = await ctx.app.off_loop(event_text.prospects, started)
    if ctx.must_ask:
        return await ask_first(
            ctx, stored, "start", lines(prospects, event_text.conditions(started), "Start it now?")
        )
    async with amending(ctx, stored) as act:
        if act.event != stored.event:
            raise Conflict
        act.do("started", started, started.people)
        await act.announce(announcements.opening(started, prospects))
    await ctx.acknowledge("It has started.", stored.place)


@features.command(
    "tournament hold",
    "For the organiser: start no new games for now",
    select.NAME,
    more=f"Games in play go on. A hold lapses after {progress.HOLD_DAYS} days unless you renew it.",
    example="tournament hold Cup",
    topic=select.TOPIC,
)
async def hold(ctx: Context) -> None:
    stored, actor = await _managed(ctx)
    async with amending(ctx, stored) as act:
        actor.require_free_hand(act.event, HOLD)
        act.do("held", progress.hold(act.event, act.now).with_ruling(HOLD, by_admin=actor.admin))
        going = " Games in play go on." * bool(act.event.in_play)
        await act.announce(
            name_of(ctx.person), f" puts it on hold.{going} ", event_text.hold(await act.hall())
        )
    await ctx.acknowledge("It is on hold.", stored.place)


@features.command(
    "tournament resume",
    "For the organiser: lift a hold",
    select.NAME,
    example="tournament resume Cup",
    topic=select.TOPIC,
)
async def resume(ctx: Context) -> None:
    stored, actor = await _managed(ctx)
    async with amending(ctx, stored) as act:
        actor.require_free_hand(act.event, HOLD)
        act.do("resumed", progress.resume(act.event))
        await act.announce(name_of(ctx.person), " lifts the hold.")
    await ctx.acknowledge("The hold is lifted.", stored.place)


@features.command(
    "tournament cancel",
    "For the organiser: end a tournament without a winner",
    select.NAME,
    more="Its games in play are stopped, unrated. Your own go on if you have both moved.",
    example="tournament cancel Cup",
    topic=select.TOPIC,
)
async def cancel(ctx: Context) -> None:
    stored, actor = await _managed(ctx)
    entries.require_not_over(stored.event)
    if stored.event.started and ctx.must_ask:
        own = await _own_games(ctx.read, actor, stored.event)
        going = counted(len(stored.event.in_play) - len(own), "game")
        spared = " You still have to finish your own." * bool(own)
        warning = f"This stops {going} in play, and nobody wins.{spared} It cannot be undone. Cancel it?"
        return await ask_first(ctx, stored, "cancel", warning)
    async with amending(ctx, stored) as act:
        own = await _own_games(act.change.tables, actor, act.event)
        act.spare(own)
        act.do("cancelled", progress.cancel(act.event, act.now))
        await act.announce(
            "Cancelled by ",
            name_of(ctx.person),
            ".",
            own and (" Their own games go on: ", joined(", ", map(Code, own)), "."),
        )
        await act.end_games("The tournament has been cancelled.")
    await ctx.acknowledge("Cancelled.", stored.place)


async def _managed(ctx: Context) -> tuple[StoredEvent, Actor]:
    stored = await select.find(ctx)
    return stored, await ctx.require(Power.RUN_EVENT, stored.event)


async def _own_games(tables: Tables, actor: Actor, event: Tournament) -> list[str]:
    """Those under way that the actor cannot stop, since that would spare them a loss."""
    own = (
        pairing.game for pairing in event.in_play if not actor.decides_alone(Power.RUN_EVENT, pairing.players)
    )
    return [game.id for game in await games_named(tables, own) if game.both_moved and game.outcome is None]
