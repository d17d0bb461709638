"""`settings`: a person's preferences and, for admins, the community's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import render
from bot.chat.command_spec import Kind, Option
from bot.chat.messages import Bold, Code, Link, Place, Text, Typed, joined, lines
from bot.commands.common.options import TIME, time_control
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from club.people import HouseRules
from club.powers import Power
from rules import Refusal

features = Registry()
MAX_CHANNELS = 25


class Setting(NamedTuple):
    """An option, the field that it sets, and the value that each of its words stands for."""

    option: Option
    field: str
    meanings: Mapping[str, object]

    def word(self, settings: object) -> str:
        return next(word for word, value in self.meanings.items() if value == getattr(settings, self.field))


def _switch(name: str, help: str, field: str) -> Setting:
    return Setting(Option(name, help, Kind.FLAG), field, {"yes": True, "no": False})


def _choice(name: str, help: str, field: str, **meanings: object) -> Setting:
    return Setting(Option(name, help, choices=tuple(meanings)), field, meanings)


PERSONAL = (
    _choice("theme", "The board's colours", "theme", **{name: name for name in render.THEMES}),
    _choice("orientation", "Which side is at the bottom", "own_side_down", white=False, mine=True),
    _switch("letters", "Letters on unfamiliar pieces", "letters"),
    _switch("text", "List every board in words too, for a screen reader", "text_board"),
    _switch("reminders", "A reminder before a correspondence deadline", "reminders"),
    _choice(
        "notices", "Where you are told that it is your turn", "direct_notices", channel=False, direct=True
    ),
    _switch("preview", "See and confirm each move before it is played", "preview"),
    _switch(
        "autoend",
        "Combination Chess: a move with halves left over ends the turn at once",
        "end_turns_at_once",
    ),
)
COMMUNAL = (
    _choice(
        "organisers", "Admins: who may run tournaments", "admins_run_tournaments", anyone=False, admins=True
    ),
    _switch("threads", "Admins: a thread for each game", "threads"),
)
_TIME = replace(TIME, help="Admins: the default clock, such as 3d or none")
_HOLIDAYS = Option("holidays", "Admins: days of holiday a year", Kind.NUMBER, bounds=(0, 365))
_CHANNELS = Option(
    "channels",
    "Admins: answer in all, only here, or add or remove this one",
    choices=("all", "here", "add", "remove"),
)
_FOR_ADMINS = (_TIME, _HOLIDAYS, _CHANNELS, *(each.option for each in COMMUNAL))


@features.command(
    "settings",
    "See or change your preferences and, for an admin, the community's",
    *(each.option for each in PERSONAL),
    *_FOR_ADMINS,
    example="settings orientation=mine",
    more="An admin has Manage Server on Discord, and on Matrix is a moderator or the room's creator.",
    topic="You",
)
async def settings(ctx: Context) -> None:
    preferences, rules = replace(ctx.person.preferences, **_changes(ctx, PERSONAL)), ctx.community.rules
    communal = any(option.name in ctx.values for option in _FOR_ADMINS)
    if communal:
        if ctx.request.place.direct:
            raise Refusal("That is a community's setting. Change it in the server or the room itself.")
        await ctx.require(Power.CHANGE_SETTINGS)
        rules = _house_rules(ctx)
    if ctx.values:
        async with ctx.change() as change:
            await change.tables.people.set_preferences(ctx.person.id, preferences)
            if communal:
                await change.tables.communities.set_rules(ctx.community.id, rules)
    ctx.say(
        lines(
            "Saved." if ctx.values else ("Change one as in ", Typed("settings orientation=mine"), "."),
            Bold("Yours"),
            *(_row(each.option, each.word(preferences)) for each in PERSONAL),
            None if ctx.request.place.direct else _communal_rows(ctx.request.place, rules),
        )
    )


def _changes(ctx: Context, settings: tuple[Setting, ...]) -> dict[str, Any]:
    return {
        each.field: each.meanings[word] for each in settings if (word := ctx.values.get(each.option.name))
    }


def _house_rules(ctx: Context) -> HouseRules:
    rules, days = ctx.community.rules, ctx.number("holidays")
    return replace(
        rules,
        time=time_control(ctx, rules.time),
        holiday_days=rules.holiday_days if days is None else days,
        channels=_channels(rules.channels, ctx.values.get("channels"), ctx.request.place.channel),
        **_changes(ctx, COMMUNAL),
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


def _row(option: Option, value: Text) -> Text:
    others = f" ({' | '.join(option.choices)})" if option.choices else ""
    return Code(option.name), " ", value, f" · {option.help.removeprefix('Admins: ')}{others}"


def _communal_rows(here: Place, rules: HouseRules) -> Text:
    channels = joined(
        ", ", (Link(Place(here.platform, here.community, each), each) for each in rules.channels)
    )
    return lines(
        Bold("The community's (for admins)"),
        _row(_TIME, rules.time.words if rules.time else "none"),
        _row(_HOLIDAYS, str(rules.holiday_days)),
        _row(_CHANNELS, channels or "all"),
        *(_row(each.option, each.word(rules)) for each in COMMUNAL),
    )
