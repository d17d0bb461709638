"""`tournament create` and `tournament edit`."""

from msgspec.structs import replace

from bot.chat.command_spec import Call
from bot.chat.messages import lines
from bot.commands.common.options import SETUP, complete_variant, time_control, time_option
from bot.commands.tournament import select
from bot.dispatch import (
    Arguments,
    Context,
    EnumOption,
    FlagOption,
    NumberOption,
    PersonOption,
    Registry,
    Replies,
    TextOption,
    required,
)
from bot.games.game_with_players import name_of, reachable
from bot.tournaments import text as event_text
from bot.tournaments.announcements import entry_list
from bot.tournaments.event_with_players import typed_name
from bot.tournaments.update import EventUpdate, updating
from club.challenge import SetupMode, Terms
from club.durations import DAY, moment_in_words
from club.powers import Power
from club.timecontrol import Pace, TimeControl
from club.tournament import entries, swiss
from club.tournament.dates import read_future
from club.tournament.reports import one_line
from club.tournament.values import (
    MAX_PLAYERS,
    MAX_ROUNDS,
    MIN_PLAYERS,
    EventStage,
    Format,
    LogEntry,
    Tournament,
    folded,
)
from rules import Refusal, find_variant
from rules.text import counted
from storage.database import Tables

registry = Registry(select.TOPIC)
MAX_GOING = 20
MAX_ORGANISED = 5
CHAMPIONSHIP_TIME = TimeControl(Pace.QUOTA, 15 * DAY, moves=5)
SLOWEST_TIME = TimeControl(Pace.EACH_MOVE, 30 * DAY)
_CLOCK_NEEDED = "A tournament always has a clock, so that no game can hold up the others for ever."

_WHEN = "2027-01-31, 2027-01-31T18:00Z or 3d"
_ROUNDS = NumberOption("How many rounds a Swiss has", bounds=(1, MAX_ROUNDS))
_MAX = NumberOption("Entries close at this many players", bounds=(MIN_PLAYERS, MAX_PLAYERS))
_CLOSES = TextOption(f"When entries close: {_WHEN}", spaces=True)
_STARTS = TextOption(f"When it starts by itself: {_WHEN}", spaces=True)
_DESCRIPTION = TextOption("The prize, or anything else", spaces=True, limit=500)


class CreateArgs(Arguments):
    name = required(TextOption("What to call it", positional=True, spaces=True, limit=select.NAME_LIMIT))
    variant = required(
        TextOption("Which game is played, such as super", spaces=True, complete=complete_variant)
    )
    format = required(EnumOption(Format, f"One of {', '.join(Format)}"))
    time = time_option()
    setup = SETUP
    rated = FlagOption("Whether its games count for ratings")
    rounds = _ROUNDS
    max = _MAX
    closes = _CLOSES
    starts = _STARTS
    description = _DESCRIPTION


@registry.command(
    "tournament create",
    "Create a tournament that others can join",
    example="tournament create Cup variant=super format=swiss",
    more="It is held where you create it, and in the rest of the community's club. "
    "You are its organiser, and play only if you join. "
    "Times are UTC unless they name an offset.",
)
async def create(ctx: Context, args: CreateArgs, reply: Replies) -> None:
    if ctx.request.place.direct:
        raise Refusal("A tournament needs a channel or room that its players share. Create it there.")
    await ctx.require(Power.CREATE_EVENT)
    name, variant = _name(args.name), find_variant(args.variant)
    time = time_control(
        args.time, CHAMPIONSHIP_TIME if args.format is Format.CHAMPIONSHIP else ctx.community.rules.time
    )
    setup, rated = args.setup or SetupMode.CHOOSE, args.rated is not False
    terms = Terms(variant_id=variant.id, setup=setup, time=time or SLOWEST_TIME, rated=rated)
    event = Tournament(
        name, args.format, terms, ctx.person.id, ctx.now(), organiser_account=ctx.person.account_id
    )
    event = _adjusted(args, event, ctx.now())
    async with ctx.transaction() as tx:
        await _check_name_and_limits(ctx, tx.tables, event.name)
        place = await ctx.place_id(tx)
        stored = await tx.tables.tournaments.add(ctx.community.id, place, event)
        update = EventUpdate(tx.tables, stored, ctx.community.platform)
        update.log(LogEntry(tx.now, "created", ctx.person.id, detail=_for_the_log(ctx.call, event)))
        await update.save(tx)
        roster = await update.roster()
        await roster.post(tx, entry_list(roster))
    if time is None:
        reply.say(_CLOCK_NEEDED)
    await reply.acknowledge("Your tournament is created.", place=place)


class EditArgs(Arguments):
    name = select.NAME
    rounds = _ROUNDS
    max = _MAX
    closes = _CLOSES
    starts = _STARTS
    description = _DESCRIPTION
    organiser = PersonOption("Who organises it from now on")


@registry.command(
    "tournament edit",
    "For the organiser: change dates, size or description, or hand over",
    example="tournament edit Cup closes=3d",
)
async def edit(ctx: Context, args: EditArgs, reply: Replies) -> None:
    stored = await select.find(ctx, args.name)
    await ctx.require(Power.HAND_OVER if args.organiser else Power.RUN_EVENT, stored)
    if not args.given - {"name"}:
        raise Refusal("Say what to change.", "help tournament edit")
    successor = await ctx.person_named(args.organiser) if args.organiser else None
    if successor and (
        not reachable(successor)
        or await ctx.read.communities.bars((ctx.community.id, stored.community), successor)
    ):
        raise Refusal(f"{successor.name} cannot organise a tournament here. Choose someone else.")
    async with updating(ctx.store, ctx.clocks, stored.id, ctx.person.id) as update:
        entries.require_not_over(update.event)
        if update.event.stage is EventStage.RUNNING and args.given - {"name", "description", "organiser"}:
            raise Refusal(
                f"{update.event.name} has started, so only its description and organiser can change."
            )
        event = _adjusted(args, update.event, ctx.now())
        event = (
            replace(event, organiser=successor.id, organiser_account=successor.account_id)
            if successor
            else event
        )
        update.apply(
            "edited", event, [successor.id] if successor else [], detail=_for_the_log(ctx.call, event)
        )
        text = lines(
            (name_of(ctx.person), " has changed the terms."),
            (name_of(successor), " is now the organiser.") if successor else None,
            event.description,
            event_text.entry_terms(event) if event.stage is EventStage.ENTRIES else None,
        )
        await update.announce(text, to=[successor.id] if successor else [])
    await select.acknowledge(ctx, reply, stored, "Changed.")


def _name(text: str) -> str:
    name = one_line(text).strip()
    if not folded(name) or select.NUMBER.fullmatch(name):
        raise Refusal("That cannot be a tournament's name. Choose one with a word in it.")
    return name


def _adjusted(args: CreateArgs | EditArgs, event: Tournament, now: float) -> Tournament:
    """The event with those of its size, dates and description that are given. Refuses any that conflict."""
    event = replace(
        event,
        rounds=args.rounds or event.rounds,
        max_players=args.max or event.max_players,
        closes=read_future(args.closes, now) if args.closes else event.closes,
        starts=read_future(args.starts, now) if args.starts else event.starts,
        planned=None if args.closes or args.starts else event.planned,
        entries_closed=event.entries_closed and not args.closes,
        description=args.description or event.description,
    )
    if event.rounds and event.format is not Format.SWISS:
        raise Refusal("Only a Swiss takes rounds=; in other formats the entries decide. Leave it out.")
    if event.capacity > event.format.capacity:
        raise Refusal(f"This format takes at most {event.format.capacity} players. Give a lower max=.")
    if event.stage is EventStage.ENTRIES and (event.rounds or 0) > (
        most := swiss.most_rounds(event.capacity)
    ):
        raise Refusal(
            f"Nobody meets twice in a Swiss, so {event.capacity} players can play at most "
            f"{counted(most, 'round')}. Give fewer rounds= or a higher max=."
        )
    if event.capacity < len(event.active):
        raise Refusal(f"{event.name} already has {len(event.active)} players. Give a higher max=.")
    if event.closes and event.starts and event.closes > event.starts:
        raise Refusal("Entries cannot close after the start. Give an earlier closes= or a later starts=.")
    return event


def _for_the_log(call: Call, event: Tournament) -> str:
    """The options that were given, with dates spelled out and without anyone's name."""
    times = {"closes": event.closes, "starts": event.starts}
    return "; ".join(
        f"{name}={moment_in_words(at) if (at := times.get(name)) else value}"
        for name, value in call.values.items()
        if name not in ("name", "organiser")
    )


async def _check_name_and_limits(ctx: Context, tables: Tables, name: str) -> None:
    going = await tables.tournaments.going_in(ctx.community.id)
    for other in await tables.tournaments.named(ctx.community, name, select.MAX_LISTED):
        if not other.event.over and (other.community == ctx.community.id or ctx.can_see(other)):
            raise Refusal(
                f"There is already a tournament called {other.event.name}. Choose another name, or join it.",
                f"tournament join {typed_name(other)}",
            )
    if not ctx.app.limiter.enabled:
        return
    if len(going) >= MAX_GOING:
        raise Refusal(f"{MAX_GOING} tournaments are going here, which is the limit. Wait for one to end.")
    if (
        not ctx.request.admin
        and sum(each.event.organiser == ctx.person.id for each in going) >= MAX_ORGANISED
    ):
        raise Refusal(
            f"You are organising {MAX_ORGANISED} tournaments, which is the limit. Finish one first."
        )
