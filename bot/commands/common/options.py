"""Options that several commands share, with their completers and the functions that read them."""

from collections.abc import Sequence

from bot.chat.completions import described
from bot.chat.interfaces import Suggestion
from bot.chat.messages import Choice
from bot.dispatch import Arguments, Context, EnumOption, FlagOption, TextOption
from bot.games.game_with_players import all_with_players
from club.challenge import SetupMode
from club.durations import read_duration
from club.timecontrol import TimeControl, read_time_control
from rules import VARIANTS, Refusal, RulesError, Variant, excerpt, find_variant

LONGEST_NAME = 5
"""The most words that a game's name has."""
_COMMON_CLOCKS = ("3d", "1d", "7d", "12h", "10d+1d", "5/15d", "10+5", "30+20", "none")


async def complete_variant(ctx: Context, args: Arguments, typed: str) -> Sequence[Suggestion]:
    fitting = (
        each for each in VARIANTS if typed.lower() in " ".join((each.id, each.name, *each.aliases)).lower()
    )
    return [Suggestion(each.name, each.id) for each in fitting]


async def _complete_time(ctx: Context, args: Arguments, typed: str) -> Sequence[Suggestion]:
    texts = [each for each in _COMMON_CLOCKS if each.startswith(typed.lower())] or [typed]
    controls = ((text, read_time_control(text)) for text in texts)
    return [described(text, control.words if control else "no clock") for text, control in controls]


async def complete_game(ctx: Context, args: Arguments, typed: str) -> Sequence[Suggestion]:
    own = await ctx.clocks.by_urgency(ctx.person.id)
    past = await ctx.read.games.finished(ctx.person.id, None, 10)
    notes = {ctx.person.id: " (your turn)", None: " (over)"}
    return [
        described(
            each.game.id, each.title.replace(f" {each.game.id}", "", 1) + notes.get(each.game.waiting_for, "")
        )
        for each in await all_with_players(
            ctx.read, past if ctx.call.name in ("rematch", "review") else own + past
        )
        if typed.lower().lstrip("@") in each.title.lower()
    ]


GAME = TextOption(
    "Which game: its id, @ your opponent, or its kind, such as super", complete=complete_game, limit=300
)
SHARED = FlagOption("Show everyone", hidden=True)
REASON = TextOption("Why, for the players and the log", spaces=True, limit=300)
SETUP = EnumOption(SetupMode, "Who decides the start position")


class GameArgs(Arguments):
    game = GAME


def time_option(help: str = "The clock: none, 10+5, 3d, 10d+1d or 5/15d") -> TextOption:
    return TextOption(help, complete=_complete_time, limit=40)


def variant_option(help: str, *, spaces: bool = True, limit: int = 200) -> TextOption:
    return TextOption(help, positional=True, spaces=spaces, complete=complete_variant, limit=limit)


def split_variant(text: str) -> tuple[Variant | None, str]:
    """The game whose id or name begins a text, if any, and the rest of the text."""
    for length in range(LONGEST_NAME, 0, -1):
        words = text.split(maxsplit=length)
        try:
            return find_variant(" ".join(words[:length])), "".join(words[length:])
        except RulesError:
            continue
    return None, text


def variant_choices(command: str) -> tuple[Choice, ...]:
    return tuple(Choice(each.name, f"{command} {each.id}", typed="") for each in VARIANTS)


def duration(text: str, example: str) -> int:
    """`example` is a command with a time in it."""
    if not text:
        raise Refusal("Say how much time.", example)
    if (seconds := read_duration(text)) is None:
        reason = f"I cannot read “{excerpt(text)}” as a time. Give it in figures, with its unit."
        raise Refusal(reason, example)
    if not seconds:
        raise Refusal(f"“{excerpt(text)}” is no time at all. Give more.", example)
    return seconds


def time_control(text: str | None, default: TimeControl | None) -> TimeControl | None:
    return default if text is None else read_time_control(text)


def require_lobby(ctx: Context, instead: str) -> None:
    if ctx.request.place.direct:
        raise Refusal("The lobby is reached from a server or a room. Send that again there.")
    if not ctx.community.rules.lobby:
        raise Refusal(
            "This community is closed to the lobby until an admin opens it.", instead, "settings lobby=yes"
        )
