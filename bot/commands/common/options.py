"""Options and readings that several commands share."""

from bot.chat.command_spec import Kind, Option
from bot.chat.messages import Choice
from bot.dispatch.context import Context
from club import timecontrol
from club.challenge import SetupMode
from club.people import COMPUTER, Person
from club.timecontrol import TimeControl
from rules import VARIANTS, Refusal, RulesError, Variant, find_variant

TIME = Option("time", "The clock: none, 10+5, 3d, 10d+1d or 5/15d", suggested=True, limit=40)
SETUP = Option("setup", "Who decides the start position", choices=tuple(SetupMode))
PLAYER = Option("player", "Mention the person", Kind.PERSON, required=True, positional=True)
LONGEST_NAME = 5
"""In words."""


def variant_option(help: str, *, spaces: bool = True, limit: int = 200) -> Option:
    return Option("variant", help, positional=True, spaces=spaces, suggested=True, limit=limit)


def split_variant(text: str) -> tuple[Variant | None, str]:
    """The game with whose id or name a text begins, if any, and the rest of the text."""
    for length in range(LONGEST_NAME, 0, -1):
        words = text.split(maxsplit=length)
        try:
            return find_variant(" ".join(words[:length])), "".join(words[length:])
        except RulesError:
            continue
    return None, text


def variant_choices(command: str) -> tuple[Choice, ...]:
    return tuple(Choice(each.name, f"{command} {each.id}", typed="") for each in VARIANTS)


def time_control(ctx: Context, default: TimeControl | None) -> TimeControl | None:
    return timecontrol.read_time_control(ctx.values["time"]) if "time" in ctx.values else default


async def require_not_barred(ctx: Context, community: int) -> None:
    if await ctx.read.communities.bars(community, ctx.person):
        raise Refusal("An admin has barred you from new games here. Ask them to lift it.")


async def other_person(ctx: Context) -> Person:
    other = await ctx.person_named(ctx.values["player"])
    if other.id in (ctx.person.id, COMPUTER):
        raise Refusal("Mention another person.", f"{ctx.call.name} @name")
    return other
