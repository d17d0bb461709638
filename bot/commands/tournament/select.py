"""Which event, and which of its players, a command means."""

import difflib
import re
from collections.abc import Callable, Sequence

from bot.chat.command_spec import Option
from bot.chat.completions import described
from bot.chat.interfaces import Suggestion
from bot.commands.common import select_game
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.tournaments.event_with_players import EventWithPlayers, handle
from club.tournament.values import folded
from rules import Refusal, excerpt
from storage.tournaments import StoredEvent

features = Registry()
TOPIC = "Tournaments"
NAME_LIMIT = 60
MAX_LISTED = 25
NUMBER = re.compile(r"#([0-9]{1,9})")

_WHICH = "The tournament; leave it out if there is only one"
NAME = Option("name", _WHICH, positional=True, spaces=True, suggested=True)
NAME_FIRST = Option("name", _WHICH, positional=True, suggested=True)
"""For a command with more to follow. A name with spaces spills into that, and `split` gathers it again."""

_LONGEST_NAME = 6
"""A player's, in words."""
_WORD = re.compile(r"<@!?[0-9]+>|[^\s,;=<>\"“”]+")
_NOT_A_NAME = re.compile(r"<?@|([a-z][0-9]){2,}$|[01½][-–:/]", re.IGNORECASE)


def synonyms(*names: str) -> list[Option]:
    """Other names under which people give a value in text."""
    return [
        Option(name, "Another way to say the same", spaces=True, hidden=True, limit=4000) for name in names
    ]


async def find(ctx: Context) -> StoredEvent:
    name = ctx.values.get("name")
    found = await _the_only_one(ctx) if name is None else await _called(ctx, name)
    if found is None:
        raise await _unknown(ctx, str(name))
    await select_game.note_presence(ctx, found.id)
    return found


async def split(ctx: Context, spill: str, *others: str) -> tuple[StoredEvent, list[str]]:
    """The event, and the words of these options: the `others` first, then what is left of `spill`."""
    found, words = await _split(ctx, spill, others)
    await select_game.note_presence(ctx, found.id)
    return found, words


async def _split(ctx: Context, spill: str, others: Sequence[str]) -> tuple[StoredEvent, list[str]]:
    name, rest = ctx.values.get("name", ""), ctx.values.get(spill, "").split()
    given = [ctx.values[option] for option in others if option in ctx.values]
    for taken in range(min(len(rest), NAME_LIMIT // 2), -1, -1):
        if name and (found := await _called(ctx, " ".join([name, *rest[:taken]]))):
            return found, _WORD.findall(" ".join([*given, *rest[taken:]]))
    if name and not _NOT_A_NAME.match(name):
        raise await _unknown(ctx, name)
    return await _the_only_one(ctx), _WORD.findall(" ".join([*given, name, *rest]))


def players_among(
    ctx: Context,
    hall: EventWithPlayers,
    words: Sequence[str],
    reserved: Callable[[str], object] = lambda word: False,
    otherwise: str = "",
) -> list[int | str]:
    """The words, with an entrant's id for each mention or name. Any other word must be `reserved`.

    `otherwise` adds to a refusal what else a word could have been.
    """
    read: list[int | str] = []
    while words:
        meant, length = (
            (words[0].lower(), 1) if reserved(words[0].lower()) else _player_at(ctx, hall, words, otherwise)
        )
        read.append(meant)
        words = words[length:]
    return read


def _player_at(ctx: Context, hall: EventWithPlayers, words: Sequence[str], otherwise: str) -> tuple[int, int]:
    """The entrant with whom the words begin, and how many words name them."""
    entrants = [hall.people[person] for person in hall.event.people]
    user = ctx.user_named(words[0])
    for person in entrants:
        if user and (person.platform, person.account) == (user.platform, user.id):
            return person.id, 1
    for length in () if user else range(min(len(words), _LONGEST_NAME), 0, -1):
        name = " ".join(words[:length]).removeprefix("@")
        named = [person.id for person in entrants if person.name.casefold() == name.casefold()]
        if len(named) > 1:
            raise Refusal(f"Several players are called “{excerpt(name)}”. Mention the one you mean, with @.")
        if named:
            return named[0], length
    raise Refusal(
        f"“{excerpt(user.name if user else words[0])}” is not a player in {hall.event.name}{otherwise}.",
        hall.typed("standings").line,
        f"help {ctx.call.name}",
    )


@features.completer("name")
async def complete_name(ctx: Context, typed: str) -> Sequence[Suggestion]:
    fitting = await listed(ctx, typed)
    return [
        described(f"#{each.id}", each.event.name + f" ({each.event.stage})" * each.event.over)
        for each in fitting
    ]


async def listed(ctx: Context, containing: str = "") -> list[StoredEvent]:
    found = await ctx.read.tournaments.within(ctx.community.id, MAX_LISTED, containing)
    return [each for each in found if ctx.sees(each.community, each.place)]


async def _called(ctx: Context, name: str) -> StoredEvent | None:
    events, community = ctx.read.tournaments, ctx.community.id
    number = NUMBER.fullmatch(name)
    found = await (events.numbered(community, int(number[1])) if number else events.named(community, name))
    return next((each for each in found if ctx.sees(each.community, each.place)), None)


async def _the_only_one(ctx: Context) -> StoredEvent:
    """The one that is going or, if none is, the latest."""
    events = await listed(ctx)
    if not events:
        raise Refusal("There are no tournaments here yet.", "help tournament create")
    going = [each for each in events if not each.event.over]
    if len(going) > 1:
        raise Refusal("Which tournament?", *(f"{ctx.call.name} {handle(each)}" for each in going))
    return events[0]


async def _unknown(ctx: Context, name: str) -> Refusal:
    events = await listed(ctx)
    by_name = {folded(each.event.name): each for each in reversed(events)}
    near = difflib.get_close_matches(folded(name), by_name, 1, 0.5)
    return Refusal(
        f"There is no tournament called “{excerpt(name)}” here.",
        *(f"{ctx.call.name} {handle(by_name[each])}" for each in near),
        "tournament list",
    )
