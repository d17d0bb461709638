"""`tournament start`, `hold`, `resume` and `cancel`."""

from bot.chat.messages import Code, joined, lines
from bot.commands.tournament import select
from bot.commands.tournament.select import EventArgs, ask_first
from bot.dispatch import Context, Registry, Replies
from bot.games.game_with_players import name_of
from bot.tasks import off_loop
from bot.tournaments import announcements, text as event_text
from bot.tournaments.event_with_players import typed_name
from bot.tournaments.update import games_named, ratings_of, updating
from club.powers import Actor, Power
from club.tournament import entries, progress
from club.tournament.values import HOLD, Tournament
from rules import Refusal
from rules.text import counted
from storage.database import Tables
from storage.session import Conflict
from storage.tournaments import StoredEvent

registry = Registry(select.TOPIC)


@registry.command(
    "tournament start",
    "For the organiser: close entries and start",
    more="It first shows the format, the games that each will play and the longest that it can take.",
    example="tournament start Cup",
)
async def start(ctx: Context, args: EventArgs, reply: Replies) -> None:
    stored, actor = await _managed(ctx, args)
    actor.require_free_hand(stored.event, HOLD)
    ratings = await ratings_of(ctx.read, stored, stored.event.people)
    try:
        started = await off_loop(progress.start, stored.event, ratings, ctx.now())
    except progress.TooManyRounds as refusal:
        raise Refusal(refusal.reason, f"tournament edit {typed_name(stored)} rounds={refusal.most}") from None
    prospects = await off_loop(event_text.prospects, started)
    if ctx.must_ask:
        return await ask_first(
            ctx, reply, stored, "start", lines(prospects, event_text.conditions(started), "Start it now?")
        )
    async with updating(ctx.store, ctx.clocks, stored.id, ctx.person.id) as update:
        if update.event != stored.event:
            raise Conflict
        update.apply("started", started, started.people)
        await update.announce(announcements.opening(started, prospects))
    await select.acknowledge(ctx, reply, stored, "It has started.")


@registry.command(
    "tournament hold",
    "For the organiser: start no new games for now",
    more=f"Games in play go on. A hold lapses after {progress.HOLD_DAYS} days unless you renew it.",
    example="tournament hold Cup",
)
async def hold(ctx: Context, args: EventArgs, reply: Replies) -> None:
    stored, actor = await _managed(ctx, args)
    async with updating(ctx.store, ctx.clocks, stored.id, ctx.person.id) as update:
        actor.require_free_hand(update.event, HOLD)
        held = progress.hold(update.event, update.tx.now)
        update.apply("held", held.with_ruling(HOLD, by_admin=actor.admin))
        going = " Games in play go on." * bool(update.event.in_play)
        await update.announce(
            name_of(ctx.person), f" puts it on hold.{going} ", event_text.hold(await update.roster())
        )
    await select.acknowledge(ctx, reply, stored, "It is on hold.")


@registry.command("tournament resume", "For the organiser: lift a hold", example="tournament resume Cup")
async def resume(ctx: Context, args: EventArgs, reply: Replies) -> None:
    stored, actor = await _managed(ctx, args)
    async with updating(ctx.store, ctx.clocks, stored.id, ctx.person.id) as update:
        actor.require_free_hand(update.event, HOLD)
        update.apply("resumed", progress.resume(update.event))
        await update.announce(name_of(ctx.person), " lifts the hold.")
    await select.acknowledge(ctx, reply, stored, "The hold is lifted.")


@registry.command(
    "tournament cancel",
    "For the organiser: end a tournament without a winner",
    more="Its games in play are stopped, unrated. Your own go on if you have both moved.",
    example="tournament cancel Cup",
)
async def cancel(ctx: Context, args: EventArgs, reply: Replies) -> None:
    stored, actor = await _managed(ctx, args)
    entries.require_not_over(stored.event)
    if stored.event.started and ctx.must_ask:
        own = await _own_games(ctx.read, actor, stored.event)
        going = counted(len(stored.event.in_play) - len(own), "game")
        spared = " You still have to finish your own." * bool(own)
        warning = f"This stops {going} in play, and nobody wins.{spared} It cannot be undone. Cancel it?"
        return await ask_first(ctx, reply, stored, "cancel", warning)
    async with updating(ctx.store, ctx.clocks, stored.id, ctx.person.id) as update:
        own = await _own_games(update.tx.tables, actor, update.event)
        update.pending.spared = own
        update.apply("cancelled", progress.cancel(update.event, update.tx.now))
        going_on = own and (" Their own games go on: ", joined(", ", map(Code, own)), ".")
        await update.announce("Cancelled by ", name_of(ctx.person), ".", going_on)
        await update.end_games("The tournament has been cancelled.")
    await select.acknowledge(ctx, reply, stored, "Cancelled.")


async def _managed(ctx: Context, args: EventArgs) -> tuple[StoredEvent, Actor]:
    stored = await select.find(ctx, args.name)
    return stored, await ctx.require(Power.RUN_EVENT, stored)


async def _own_games(tables: Tables, actor: Actor, event: Tournament) -> list[str]:
    """The actor's own games under way. They may not stop these, since that could spare them a loss."""
    own = (
        pairing.game for pairing in event.in_play if not actor.decides_alone(Power.RUN_EVENT, pairing.players)
    )
    return [game.id for game in await games_named(tables, own) if game.both_moved and game.outcome is None]
