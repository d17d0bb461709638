"""`tournament create` and `tournament edit`."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from bot.chat.command_spec import Call
from bot.chat.messages import lines
from bot.commands.common.options import (
    SETUP,
    complete_variant,
    duration,
    split_variant,
    time_control,
    time_option,
)
from bot.commands.common.play_terms import WithVariantOptions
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
from club.durations import DAY, in_words, moment_in_words
from club.powers import Power
from club.timecontrol import LONGEST, Pace, TimeControl
from club.tournament import entries, swiss
from club.tournament.dates import read_future
from club.tournament.reports import one_line
from club.tournament.values import (
    ALL_AT_ONCE,
    MAX_PLAYERS,
    MAX_ROUNDS,
    MIN_PLAYERS,
    EventStage,
    Format,
    LogEntry,
    Tournament,
    folded,
)
from rules import Refusal, Variant, find_variant
from rules.text import counted
from storage.database import Tables

registry = Registry(select.TOPIC)
MAX_GOING = 20
MAX_ORGANISED = 5
SHORTEST_ROUND = 60
CHAMPIONSHIP_TIME = TimeControl(Pace.QUOTA, 15 * DAY, moves=5)
SLOWEST_TIME = TimeControl(Pace.EACH_MOVE, 30 * DAY)
_CLOCK_NEEDED = "A tournament always has a clock, so that no game can hold up the others for ever."

_WHEN = "2027-01-31, 2027-01-31T18:00Z or 3d"
_ROUNDS = NumberOption("How many rounds a Swiss has", bounds=(1, MAX_ROUNDS))
_MAX = NumberOption("Entries close at this many players", bounds=(MIN_PLAYERS, MAX_PLAYERS))
_CLOSES = TextOption(f"When entries close: {_WHEN}", spaces=True)
_STARTS = TextOption(f"When it starts by itself: {_WHEN}", spaces=True)
_DESCRIPTION = TextOption("The prize, or anything else", spaces=True, limit=500)
_ROUND = TextOption("A round's length, such as 30d; unfinished games go on", spaces=True, limit=40)
_BYES = NumberOption("Swiss: half-point byes for each player", bounds=(0, MAX_ROUNDS))
_GIVE = FlagOption("Players may give each other time")
_CHANGEABLE = {"name", "description", "organiser", "byes", "give"}
MOST_ROTATED = 12


class CreateArgs(WithVariantOptions):
    name = required(TextOption("What to call it", positional=True, spaces=True, limit=select.NAME_LIMIT))
    variant = required(
        TextOption(
            "Which game, such as super; or several, one a round: super,europan",
            spaces=True,
            complete=complete_variant,
        )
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
    round = _ROUND
    byes = _BYES
    give = _GIVE
    games = TextOption("Round robin: games at once for each player, or all", limit=10)
    final = FlagOption("Championship: end in a final among the section winners")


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
    name, variants = _name(args.name), _variants(args.variant)
    time = time_control(
        args.time, CHAMPIONSHIP_TIME if args.format is Format.CHAMPIONSHIP else ctx.community.rules.time
    )
    setup, rated = args.setup or SetupMode.CHOOSE, args.rated is not False
    terms = Terms(variants[0].id, setup, time or SLOWEST_TIME, rated, options=_options(args, variants))
    event = Tournament(
        name, args.format, terms, ctx.person.id, ctx.now(), organiser_account=ctx.person.account_id
    )
    rotation = tuple(each.id for each in variants) if variants[1:] else ()
    event = replace(event, rotation=rotation, games_at_once=_at_once(args), has_final=bool(args.final))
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
    round = _ROUND
    byes = _BYES
    give = _GIVE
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
        if update.event.stage is EventStage.RUNNING and args.given - _CHANGEABLE:
            raise Refusal(
                f"{update.event.name} has started, so only its description, organiser, "
                "byes= and give= can change."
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
            event_text.conditions(event) if args.given & {"round", "byes", "give"} else event.description,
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
        round_length=duration(args.round, "help tournament create") if args.round else event.round_length,
        most_byes=event.most_byes if args.byes is None else args.byes,
        allows_giving=event.allows_giving if args.give is None else args.give,
    )
    _check_format(args, event)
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


def _check_format(args: CreateArgs | EditArgs, event: Tournament) -> None:
    in_rounds = event.format in (Format.ROUND_ROBIN, Format.DOUBLE)
    if event.round_length and (event.games_at_once or not (in_rounds or event.format is Format.SWISS)):
        raise Refusal("round= is for a Swiss, or a round robin that goes round by round. Leave it out.")
    if event.round_length and not SHORTEST_ROUND <= event.round_length <= LONGEST:
        raise Refusal("A round lasts from a minute to a year. Give round= a length between those.")
    if (
        event.round_length
        and event.round_length < DAY
        and event.terms.time
        and event.terms.time.correspondence
    ):
        raise Refusal(
            f"A round of {in_words(event.round_length)} is too short for a correspondence clock. "
            "Give round= a day or more, such as 30d."
        )
    if event.games_at_once and not in_rounds:
        raise Refusal("Only a round robin takes games=. Leave it out.")
    if event.has_final and event.format is not Format.CHAMPIONSHIP:
        raise Refusal("Only a championship takes final=. Leave it out.")
    if args.byes and event.format is not Format.SWISS:
        raise Refusal("Only a Swiss takes byes=. Leave it out.")


def _variants(text: str) -> list[Variant]:
    """One game, or several that are parted by commas or spaces."""
    found, rest = [], " ".join(re.split(r"[,;+]", text)).strip()
    while rest:
        variant, after = split_variant(rest)
        found.append(variant or find_variant(rest))
        rest = after.removeprefix("and ") if variant else ""
    if len(found) > MOST_ROTATED:
        raise Refusal(f"A tournament can take turns among at most {MOST_ROTATED} games. Name fewer.")
    return found or [find_variant(text)]


def _options(args: CreateArgs, variants: Sequence[Variant]) -> dict[str, str]:
    """Each in its standard form, as read by a game that has it. Where none has, the first game refuses it."""
    options = {}
    for name, value in args.variant_options.items():
        owner = next(
            (each for each in variants if name in (option.name for option in each.options)), variants[0]
        )
        options[name] = owner.setup({name: value}).options[name]
    return options


def _at_once(args: CreateArgs) -> int | None:
    if args.games is None:
        return None
    if args.games.lower() == "all":
        return ALL_AT_ONCE
    if not re.fullmatch("[1-9][0-9]?", args.games):
        raise Refusal("games= is a number from 1 to 99, or all.")
    return int(args.games)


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
