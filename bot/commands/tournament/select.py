"""Finds the event, and the players of it, that a command means."""

import difflib
import re
from collections.abc import Callable, Sequence

from bot.chat.command_spec import Call
from bot.chat.completions import described
from bot.chat.interfaces import Suggestion
from bot.chat.messages import Bold, Text
from bot.commands.common.select_game import note_presence
from bot.dispatch import Arguments, Context, Replies, TextOption
from bot.tournaments.event_with_players import EventWithPlayers, audience, typed_name
from club.tournament.values import folded
from rules import Refusal, excerpt
from storage.tournaments import StoredEvent

TOPIC = "Tournaments"
APPEAL = "tournament appeal"
NAME_LIMIT = 60
MAX_LISTED = 25
NUMBER = re.compile(r"#([0-9]{1,9})")

_WHICH = "The tournament; leave it out if there is only one"

_LONGEST_NAME = 6
"""The most words that a player's name is taken to have."""
_WORD = re.compile(r"<@!?[0-9]+>|[^\s,;=<>\"“”]+")
_NOT_A_NAME = re.compile(r"<?@|([a-z][0-9]){2,}$|[01½][-–:/]|[0-9]+ ?[dhm]", re.IGNORECASE)


async def _complete_name(ctx: Context, args: Arguments, typed: str) -> Sequence[Suggestion]:
    return [
        described(f"#{each.id}", each.event.name + f" ({each.event.stage})" * each.event.over)
        for each in await listed(ctx, typed)
    ]


async def complete_game(ctx: Context, args: Arguments, typed: str) -> Sequence[Suggestion]:
    roster = await EventWithPlayers.of(ctx.read, await find(ctx, ctx.call.values.get("name") or None))
    names = roster.names
    latest = sorted(roster.event.pairings, key=lambda pairing: (not pairing.in_play, -pairing.round))
    labels = (described(p.game, f"{names[p.white]} – {names[p.black]}") for p in latest if p.game)
    return [each for each in labels if typed.casefold() in each.label.casefold()]


NAME = TextOption(_WHICH, positional=True, spaces=True, complete=_complete_name)
NAME_FIRST = TextOption(_WHICH, positional=True, complete=_complete_name)
"""For a command with another positional option. A name's later words land in that one: see `split`."""


class EventArgs(Arguments):
    name = NAME


class Synonym(TextOption):
    """An option that help does not show: another name under which people type a command's last value."""

    def __init__(self) -> None:
        super().__init__("Another way to say the same", spaces=True, hidden=True, limit=4000)


async def find(ctx: Context, name: str | None) -> StoredEvent:
    """The event with this name or number, or else the only one. The sender has now shown up in it."""
    found = await _the_only_one(ctx) if name is None else await _called(ctx, name)
    if found is None:
        raise await _unknown(ctx, str(name))
    await note_presence(ctx, found.id)
    return found


async def split(
    ctx: Context, args: Arguments, name: str | None, rest: str | None
) -> tuple[StoredEvent, list[str]]:
    """Like `find`, where the event's name may continue into `rest`, the next positional option.

    Returns the event, and the words of each `Synonym` in `args` followed by what is left of `rest`.
    """
    found, text = await split_text(ctx, name, rest)
    synonyms = (getattr(args, each.option.name) for each in args.declared() if isinstance(each, Synonym))
    return found, _WORD.findall(" ".join([*filter(None, synonyms), text]))


async def split_text(ctx: Context, name: str | None, rest: str | None) -> tuple[StoredEvent, str]:
    """Like `split`, where what follows the event's name is free text."""
    found, left = await _split(ctx, name or "", (rest or "").split())
    await note_presence(ctx, found.id)
    return found, " ".join(left).strip()


async def _split(ctx: Context, name: str, rest: list[str]) -> tuple[StoredEvent, list[str]]:
    for taken in range(min(len(rest), NAME_LIMIT // 2), -1, -1):
        if name and (found := await _called(ctx, " ".join([name, *rest[:taken]]))):
            return found, rest[taken:]
    if name and not _NOT_A_NAME.match(name):
        raise await _unknown(ctx, name)
    return await _the_only_one(ctx), [name, *rest]


async def ask_first(
    ctx: Context, reply: Replies, stored: StoredEvent, verb: str, question: Text, entrants: Sequence[int] = ()
) -> None:
    """Ask for a yes. The stored call has the event's number, since its name may come to mean another."""
    values = {"name": f"#{stored.id}"} | ({"entrants": ",".join(map(str, entrants))} if entrants else {})
    values |= {name: text for name, text in ctx.call.values.items() if name == "reason"}
    choices = await reply.ask(f"{verb} {stored.event.name}", Call(ctx.call.name, values))
    reply.say(Bold(stored.event.name), " · ", question, choices=choices)


async def players_among(
    ctx: Context,
    roster: EventWithPlayers,
    words: Sequence[str],
    reserved: Callable[[str], object] = lambda word: False,
    otherwise: str = "",
) -> list[int | str]:
    """The words, with each mention or name replaced by that entrant's id.

    Any other word is refused unless it is `reserved`. `otherwise` says in that refusal what else is allowed.
    """
    read: list[int | str] = []
    while words:
        meant, length = (
            (words[0].lower(), 1)
            if reserved(words[0].lower())
            else await _player_at(ctx, roster, words, otherwise)
        )
        read.append(meant)
        words = words[length:]
    return read


async def _player_at(
    ctx: Context, roster: EventWithPlayers, words: Sequence[str], otherwise: str
) -> tuple[int, int]:
    """The entrant with whom the words begin, and how many words name them."""
    entrants = {number: roster.people[number] for number in roster.event.people}
    user = ctx.user_named(words[0])
    if (
        user
        and (mentioned := await ctx.read.people.find(user.platform, user.id))
        and mentioned.id in entrants
    ):
        return mentioned.id, 1
    for length in () if user else range(min(len(words), _LONGEST_NAME), 0, -1):
        name = " ".join(words[:length]).removeprefix("@")
        named = [number for number, person in entrants.items() if person.name.casefold() == name.casefold()]
        if len(named) > 1:
            raise Refusal(f"Several players are called “{excerpt(name)}”. Mention the one you mean, with @.")
        if named:
            return named[0], length
    raise Refusal(
        f"“{excerpt(user.name if user else words[0])}” is not a player in {roster.event.name}{otherwise}.",
        roster.typed("standings").line,
        f"help {ctx.call.name}",
    )


async def place_here(ctx: Context, stored: StoredEvent) -> int:
    """Where this community gets the event's news and games."""
    places = {each.community: each.place for each in await audience(ctx.read, stored)}
    return places.get(ctx.community.id, stored.place)


async def acknowledge(ctx: Context, reply: Replies, stored: StoredEvent, text: str) -> None:
    await reply.acknowledge(text, place=await place_here(ctx, stored))


async def listed(ctx: Context, containing: str = "") -> list[StoredEvent]:
    if _among_own(ctx):
        own = await ctx.read.tournaments.of(ctx.person.id, MAX_LISTED)
        return [each for each in own if folded(containing) in folded(each.event.name)]
    found = await ctx.read.tournaments.within(ctx.community, MAX_LISTED, containing)
    return [each for each in found if ctx.can_see(each)]


def _among_own(ctx: Context) -> bool:
    """Whether the sender's own events are meant, wherever they are held.

    So it is for an appeal by direct message: on Matrix, that is the only way to type unseen.
    """
    return ctx.request.place.direct and ctx.call.name == APPEAL


async def _called(ctx: Context, name: str) -> StoredEvent | None:
    """Of several with one name, the unfinished or else the latest. A club's members may each have one."""
    events, number = ctx.read.tournaments, NUMBER.fullmatch(name)
    if _among_own(ctx):
        found = [
            each for each in await listed(ctx) if folded(name) in (f"#{each.id}", folded(each.event.name))
        ]
    else:
        found = await (
            events.numbered(int(number[1])) if number else events.named(ctx.community, name, MAX_LISTED)
        )
        found = [each for each in found if ctx.can_see(each)]
    if len(going := [each for each in found if not each.event.over]) > 1:
        raise Refusal(
            f"Several tournaments are called “{excerpt(name)}”. Give its number.",
            *(f"{ctx.call.name} #{each.id}" for each in going),
        )
    return next(iter(found), None)


async def _the_only_one(ctx: Context) -> StoredEvent:
    """The only event that is not over or, if all are over, the latest."""
    events = await listed(ctx)
    if not events:
        raise Refusal("There are no tournaments here yet.", "help tournament create")
    going = [each for each in events if not each.event.over]
    if len(going) > 1:
        raise Refusal("Which tournament?", *(f"{ctx.call.name} {typed_name(each)}" for each in going))
    return events[0]


async def _unknown(ctx: Context, name: str) -> Refusal:
    events = await listed(ctx)
    by_name = {folded(each.event.name): each for each in reversed(events)}
    near = difflib.get_close_matches(folded(name), by_name, 1, 0.5)
    return Refusal(
        f"There is no tournament called “{excerpt(name)}” here.",
        *(f"{ctx.call.name} {typed_name(by_name[each])}" for each in near),
        "tournament list",
    )
