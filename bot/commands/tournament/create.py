"""Setting an event's terms: `tournament create` and `tournament edit`."""

from msgspec.structs import replace

from bot.chat.command_spec import Kind, Option
from bot.chat.messages import lines
from bot.commands.common.options import SETUP, TIME, time_control
from bot.commands.tournament import select
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games.game_with_players import name_of, reachable
from bot.tournaments import text as event_text
from bot.tournaments.event_with_players import handle
from bot.tournaments.update import Amendment, amending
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

features = Registry()
MAX_GOING = 20
MAX_ORGANISED = 5
CHAMPIONSHIP_TIME = TimeControl(Pace.QUOTA, 15 * DAY, moves=5)
SLOWEST_TIME = TimeControl(Pace.EACH_MOVE, 30 * DAY)
_CLOCK_NEEDED = "A tournament always has a clock, so that no game can hold up the others for ever."

_WHEN = "2027-01-31, 2027-01-31T18:00Z or 3d"
_ADJUSTABLE = (
    Option("rounds", "How many rounds a Swiss has", Kind.NUMBER, bounds=(1, MAX_ROUNDS)),
    Option("max", "Entries close at this many players", Kind.NUMBER, bounds=(MIN_PLAYERS, MAX_PLAYERS)),
    Option("closes", f"When entries close: {_WHEN}", spaces=True),
    Option("starts", f"When it starts by itself: {_WHEN}", spaces=True),
    Option("description", "The prize, or anything else", spaces=True, limit=500),
)


@features.command(
    "tournament create",
    "Create a tournament that others can join",
    Option("name", "What to call it", required=True, positional=True, spaces=True, limit=select.NAME_LIMIT),
    Option("variant", "Which game is played, such as super", required=True, spaces=True, suggested=True),
    Option("format", f"One of {', '.join(Format)}", required=True, choices=tuple(Format)),
    TIME,
    SETUP,
    Option("rated", "Whether its games count for ratings", Kind.FLAG),
    *_ADJUSTABLE,
    example="tournament create Cup variant=super format=swiss",
    more="It is held where you create it. You are its organiser, and play only if you join. "
    "Times are UTC unless they name an offset.",
    topic=select.TOPIC,
)
async def create(ctx: Context) -> None:
    if ctx.request.place.direct:
        raise Refusal("A tournament needs a channel or room that its players share. Create it there.")
    await ctx.require(Power.CREATE_EVENT)
    form = Format(ctx.values["format"])
    event = _adjusted(ctx, Tournament(_name(ctx), form, _terms(ctx, form), ctx.person.id, ctx.app.now()))
    async with ctx.change() as change:
        await _check_room(ctx, change.tables, event.name)
        place = await ctx.place_id(change)
        stored = await change.tables.tournaments.add(ctx.community.id, place, event)
        amendment = Amendment(change.tables, stored, ())
        amendment.log(LogEntry(change.now, "created", ctx.person.id, detail=_settings(ctx, event)))
        await amendment.save(change, ctx.community.platform)
        hall = await amendment.hall()
        text = lines(
            (f"{event_text.kind(event)}, organised by ", name_of(ctx.person), ". Entries are open."),
            event_text.conditions(event),
            _CLOCK_NEEDED if _time(ctx, form) is None else None,
            event_text.entry_terms(event),
        )
        await hall.post(change, hall.notice(text, offers=["join", "start"]))
    await ctx.acknowledge("Your tournament is created.", place)


@features.command(
    "tournament edit",
    "For the organiser: change dates, size or description, or hand over",
    select.NAME,
    *_ADJUSTABLE,
    Option("organiser", "Who organises it from now on", Kind.PERSON),
    example="tournament edit Cup closes=3d",
    topic=select.TOPIC,
)
async def edit(ctx: Context) -> None:
    stored = await select.find(ctx)
    await ctx.require(Power.HAND_OVER if "organiser" in ctx.values else Power.RUN_EVENT, stored.event)
    if not ctx.values.keys() - {"name"}:
        raise Refusal("Say what to change.", "help tournament edit")
    heir = await ctx.person_named(ctx.values["organiser"]) if "organiser" in ctx.values else None
    if heir and (not reachable(heir) or await ctx.read.communities.bars(stored.community, heir)):
        raise Refusal(f"{heir.name} cannot organise a tournament here. Choose someone else.")
    async with amending(ctx, stored) as act:
        entries.require_not_over(act.event)
        if act.event.stage is EventStage.RUNNING and ctx.values.keys() - {"name", "description", "organiser"}:
            raise Refusal(f"{act.event.name} has started, so only its description and organiser can change.")
        event = replace(_adjusted(ctx, act.event), organiser=heir.id if heir else act.event.organiser)
        act.do("edited", event, [heir.id] if heir else [], detail=_settings(ctx, event))
        text = lines(
            (name_of(ctx.person), " has changed the terms."),
            (name_of(heir), " is now the organiser.") if heir else None,
            event.description,
            event_text.entry_terms(event) if event.stage is EventStage.ENTRIES else None,
        )
        await act.announce(text, to=[heir.id] if heir else [])
    await ctx.acknowledge("Changed.", stored.place)


def _name(ctx: Context) -> str:
    name = one_line(ctx.values["name"]).strip()
    if not folded(name) or select.NUMBER.fullmatch(name):
        raise Refusal("That cannot be a tournament's name. Choose one with a word in it.")
    return name


def _time(ctx: Context, form: Format) -> TimeControl | None:
    return time_control(ctx, CHAMPIONSHIP_TIME if form is Format.CHAMPIONSHIP else ctx.community.rules.time)


def _terms(ctx: Context, form: Format) -> Terms:
    return Terms(
        variant_id=find_variant(ctx.values["variant"]).id,
        setup=SetupMode(ctx.values.get("setup", SetupMode.CHOOSE)),
        time=_time(ctx, form) or SLOWEST_TIME,
        rated=ctx.flag("rated") is not False,
    )


def _adjusted(ctx: Context, event: Tournament) -> Tournament:
    """The event with whichever of the adjustable options are given."""
    values, now = ctx.values, ctx.app.now()
    event = replace(
        event,
        rounds=ctx.number("rounds") or event.rounds,
        max_players=ctx.number("max") or event.max_players,
        closes=read_future(values["closes"], now) if "closes" in values else event.closes,
        starts=read_future(values["starts"], now) if "starts" in values else event.starts,
        planned=None if values.keys() & {"closes", "starts"} else event.planned,
        entries_closed=event.entries_closed and "closes" not in values,
        description=values.get("description", event.description),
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


def _settings(ctx: Context, event: Tournament) -> str:
    """The options as the log keeps them: with times spelled out, and without anyone's name."""
    times = {"closes": event.closes, "starts": event.starts}
    return "; ".join(
        f"{name}={moment_in_words(at) if (at := times.get(name)) else value}"
        for name, value in ctx.values.items()
        if name not in ("name", "organiser")
    )


async def _check_room(ctx: Context, tables: Tables, name: str) -> None:
    going = [
        each for each in await tables.tournaments.within(ctx.community.id, MAX_GOING) if not each.event.over
    ]
    for other in going:
        if folded(other.event.name) == folded(name):
            raise Refusal(
                f"There is already a tournament called {other.event.name}. Choose another name, or join it.",
                f"tournament join {handle(other)}",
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
