"""`settings`: a person's preferences and, for admins, the community's."""

from dataclasses import replace
from typing import TypeVar

import render
from bot.chat.messages import Bold, Code, Link, Place, Text, Typed, joined, lines
from bot.commands.common.options import complete_variant, time_control, time_option
from bot.dispatch import Argument, Arguments, Context, FlagOption, NumberOption, Registry, Replies, TextOption
from bot.tasks import off_loop
from bot.training import daily
from club.people import HouseRules, Preferences
from club.powers import Power
from club.training.daily import EVERY_GAME
from club.training.puzzles import shipped
from rules import Refusal, find_variant

registry = Registry("You")
T = TypeVar("T")
MAX_CHANNELS = 25
Row = tuple[str, Text]
"""A setting's name, and its line."""


class SettingsArgs(Arguments):
    theme = TextOption("The board's colours", choices=render.THEMES)
    orientation = TextOption("Which side is at the bottom", choices=("white", "mine"))
    letters = FlagOption("Letters on unfamiliar pieces")
    pictures = FlagOption("Boards as pictures; without them, as text alone")
    text = FlagOption("List every board in words too, for a screen reader")
    reminders = FlagOption("A reminder before a correspondence deadline")
    notices = TextOption("Where you are told that it is your turn", choices=("channel", "direct"))
    preview = FlagOption("See and confirm each move before it is played")
    autoend = FlagOption("Combination Chess: a move with halves left over ends the turn at once")
    coach = FlagOption("Levels 1 to 3 tell you when your move loses material or allows mate")
    time = time_option("Admins: the default clock, such as 3d or none")
    holidays = NumberOption("Admins: days of holiday a year", bounds=(0, 365))
    channels = TextOption(
        "Admins: answer in all, only here, or add or remove this one",
        choices=("all", "here", "add", "remove"),
    )
    organisers = TextOption("Admins: who may run tournaments", choices=("anyone", "admins"))
    threads = FlagOption("Admins: a thread for each game")
    boards = TextOption("Admins: keep every board of a game, or only the latest", choices=("all", "latest"))
    lobby = FlagOption("Admins: play with people from every community that opens the lobby")
    daily = TextOption(
        "Admins: a daily puzzle in this channel: a game, all, or off", spaces=True, complete=complete_variant
    )


@registry.command(
    "settings",
    "See or change your preferences and, for an admin, the community's",
    example="settings orientation=mine",
    more="An admin has Manage Server on Discord, and on Matrix is a moderator or the room's creator.",
)
async def settings(ctx: Context, args: SettingsArgs, reply: Replies) -> None:
    preferences, rules = _preferences(args, ctx.person.preferences), ctx.community.rules
    communal = bool(
        args.given & {"time", "holidays", "channels", "organisers", "threads", "boards", "lobby", "daily"}
    )
    if communal:
        if ctx.request.place.direct:
            raise Refusal("That is a community's setting. Change it in the server or the room itself.")
        await ctx.require(Power.CHANGE_SETTINGS)
        rules = _house_rules(args, rules, ctx.request.place.channel)
    daily_game = await off_loop(_daily_game, args.daily) if args.daily else None
    if args.given:
        async with ctx.transaction() as tx:
            await tx.tables.people.set_preferences(ctx.person.id, preferences)
            if communal:
                await tx.tables.communities.set_rules(ctx.community.id, rules)
            if args.daily:
                await daily.choose(tx, ctx.community, await ctx.place_id(tx), daily_game)
    here, puzzle = ctx.request.place, await ctx.read.dailies.get(ctx.community.id)
    own, shared = (
        _personal_rows(preferences),
        _communal_rows(here, rules, (puzzle and puzzle.variant_id) or "off"),
    )
    if args.given:
        return reply.say(lines("Saved.", *(row for name, row in (*own, *shared) if name in args.given)))
    lead = "Change one as in ", Typed("settings orientation=mine"), "."
    for_admins = () if here.direct else (Bold("The community's (for admins)"), *(row for _, row in shared))
    reply.say(lines(lead, Bold("Yours"), *(row for _, row in own), *for_admins))


def _daily_game(text: str) -> str | None:
    if text.lower() in ("off", "no", "none"):
        return None
    if text.lower() in (EVERY_GAME, "on", "yes", "here"):
        return EVERY_GAME
    if not shipped(variant := find_variant(text)):
        raise Refusal(f"I have no puzzles of {variant.name}. Choose another game.", "settings daily=all")
    return variant.id


def _given_or(given: T | None, old: T) -> T:
    return old if given is None else given


def _preferences(args: SettingsArgs, old: Preferences) -> Preferences:
    return replace(
        old,
        theme=args.theme or old.theme,
        own_side_down=args.orientation == "mine" if args.orientation else old.own_side_down,
        letters=_given_or(args.letters, old.letters),
        text_board=_given_or(args.text, old.text_board),
        reminders=_given_or(args.reminders, old.reminders),
        direct_notices=args.notices == "direct" if args.notices else old.direct_notices,
        preview=_given_or(args.preview, old.preview),
        end_turns_at_once=_given_or(args.autoend, old.end_turns_at_once),
        coach=_given_or(args.coach, old.coach),
        pictures=_given_or(args.pictures, old.pictures),
    )


def _house_rules(args: SettingsArgs, old: HouseRules, channel: str) -> HouseRules:
    return replace(
        old,
        time=time_control(args.time, old.time),
        holiday_days=_given_or(args.holidays, old.holiday_days),
        channels=_channels(old.channels, args.channels, channel),
        admins_run_tournaments=args.organisers == "admins" if args.organisers else old.admins_run_tournaments,
        threads=_given_or(args.threads, old.threads),
        lobby=_given_or(args.lobby, old.lobby),
        latest_board_only=args.boards == "latest" if args.boards else old.latest_board_only,
    )


def _channels(channels: tuple[str, ...], word: str | None, here: str) -> tuple[str, ...]:
    others = tuple(each for each in channels if each != here)
    if word == "add" and not channels:
        return channels  # All of them, this one included.
    if word == "remove" and not channels:
        raise Refusal(
            "I answer in all channels, so there is no list to take this one from. Begin one in a channel "
            "that you want, and add the others.",
            "settings channels=here",
        )
    if word == "remove" and not others:
        raise Refusal("That would leave me no channel. Choose one first, there.", "settings channels=here")
    if word == "add" and len(others) >= MAX_CHANNELS:
        raise Refusal(
            f"The list holds at most {MAX_CHANNELS} channels. Remove one first.", "settings channels=all"
        )
    return {"all": (), "here": (here,), "add": (*others, here), "remove": others, None: channels}[word]


def _row(argument: Argument[T], value: Text | bool) -> Row:
    option = argument.option
    shown = ("yes" if value else "no") if isinstance(value, bool) else value
    others = f" ({' | '.join(option.choices)})" if option.choices else ""
    return option.name, (Code(option.name), " ", shown, f" · {option.help.removeprefix('Admins: ')}{others}")


def _personal_rows(preferences: Preferences) -> tuple[Row, ...]:
    return (
        _row(SettingsArgs.theme, preferences.theme),
        _row(SettingsArgs.orientation, "mine" if preferences.own_side_down else "white"),
        _row(SettingsArgs.letters, preferences.letters),
        _row(SettingsArgs.pictures, preferences.pictures),
        _row(SettingsArgs.text, preferences.text_board),
        _row(SettingsArgs.reminders, preferences.reminders),
        _row(SettingsArgs.notices, "direct" if preferences.direct_notices else "channel"),
        _row(SettingsArgs.preview, preferences.preview),
        _row(SettingsArgs.autoend, preferences.end_turns_at_once),
        _row(SettingsArgs.coach, preferences.coach),
    )


def _communal_rows(here: Place, rules: HouseRules, daily_game: str) -> tuple[Row, ...]:
    channels = joined(
        ", ", (Link(Place(here.platform, here.community, each), each) for each in rules.channels)
    )
    return (
        _row(SettingsArgs.time, rules.time.words if rules.time else "none"),
        _row(SettingsArgs.holidays, str(rules.holiday_days)),
        _row(SettingsArgs.channels, channels or "all"),
        _row(SettingsArgs.organisers, "admins" if rules.admins_run_tournaments else "anyone"),
        _row(SettingsArgs.threads, rules.threads),
        _row(SettingsArgs.boards, "latest" if rules.latest_board_only else "all"),
        _row(SettingsArgs.lobby, rules.lobby),
        _row(SettingsArgs.daily, daily_game),
    )
