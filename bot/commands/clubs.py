"""`club invite`, `join`, `here`, `leave` and `show`: communities that play as one."""

from collections.abc import Iterable

from bot.chat.limits import MAX_CLUB_MEMBERS
from bot.chat.messages import Link, Message, Place, Privacy, Text, Typed, lines, parts
from bot.commands.common import codes
from bot.delivery.announcement import Announcement
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption, required
from bot.dispatch.senders import display_name
from bot.runtime.transaction import Transaction
from club.durations import DAY, in_words
from club.powers import Power
from rules import Refusal
from rules.text import listing
from storage.clubs import ClubMember, Purpose

registry = Registry("Clubs")
LIFETIME = DAY
_SHARED = (
    "A club shares open challenges, ratings, the list of games and tournaments. "
    "Each member keeps its own admins, settings and bars, and may invite others."
)


@registry.command(
    "club invite",
    "For admins: get a code with which another server or room joins this one in a club",
    privacy=Privacy.SECRET,
    more=f"{_SHARED} The code works once, within {in_words(LIFETIME)}.",
    admins_only=True,
)
async def invite(ctx: Context, args: Arguments, reply: Replies) -> None:
    host = await _as_member(ctx)
    async with ctx.transaction() as tx:
        code = (await codes.issue(ctx, tx, Purpose.CLUB, LIFETIME, host)).code
    text = lines(
        codes.told(code, "club join", "An admin of the other server or room, in the channel where it plays,"),
        f"The code works once, within {in_words(LIFETIME)}, for whoever has it. {_SHARED}",
    )
    reply.say(text, extra={"code": code})


class JoinArgs(Arguments):
    code = required(
        TextOption("The code from the other community's admin", positional=True, spaces=True, limit=40)
    )


@registry.command(
    "club join",
    "For admins: join the club that has invited this community",
    example="club join CODE",
    more="The club's challenges and tournaments are then posted in this channel.",
    admins_only=True,
)
async def join(ctx: Context, args: JoinArgs, reply: Replies) -> None:
    guest = await _as_member(ctx)
    async with ctx.transaction() as tx:
        clubs = tx.tables.clubs
        host = (
            await codes.redeem(ctx, tx, Purpose.CLUB, args.code, "Ask the other admin for a new one.")
        ).host
        assert host
        members = await clubs.members(host.community) or [host]
        if any(each.community == guest.community for each in members):
            raise Refusal("That code comes from this community or its club. It is for another one to use.")
        if await clubs.members(guest.community):
            raise Refusal("This community is in a club already, and can be in only one.", "club leave")
        if len(members) >= MAX_CLUB_MEMBERS:
            raise Refusal(f"That club has {MAX_CLUB_MEMBERS} members, which is the limit.")
        await clubs.join(host, guest)
        await _tell(tx, members, f"{_title(guest)} has joined this community in a club. {_SHARED}")
        await _tell(
            tx, [guest], f"This community is now in a club with {listing(map(_title, members))}. {_SHARED}"
        )


@registry.command(
    "club here", "For admins: post the club's challenges and tournaments in this channel", admins_only=True
)
async def here(ctx: Context, args: Arguments, reply: Replies) -> None:
    member = await _as_member(ctx)
    _require_a_club(ctx)
    async with ctx.transaction() as tx:
        await tx.tables.clubs.update(member)
    reply.say("The club’s challenges and tournaments now come here.")


@registry.command(
    "club leave",
    "For admins: take this community out of its club",
    more="Games and tournaments under way go on. Each player keeps their rating.",
    admins_only=True,
)
async def leave(ctx: Context, args: Arguments, reply: Replies) -> None:
    await ctx.require(Power.CHOOSE_CLUB)
    _require_a_club(ctx)
    kept = "Games and tournaments under way go on, and each player keeps their rating."
    async with ctx.transaction() as tx:
        members = {each.community: each for each in await tx.tables.clubs.members(ctx.community.id)}
        await tx.tables.clubs.leave(ctx.community.id)
        await tx.tables.watchers.drop_outsiders()
        if own := members.pop(ctx.community.id, None):
            await _tell(tx, members.values(), f"{_title(own)} has left the club. {kept}")
    reply.say(f"This community has left the club. {kept}", privacy=Privacy.PUBLIC)


@registry.command("club show", "Show with which communities this one shares its games")
async def show(ctx: Context, args: Arguments, reply: Replies) -> None:
    members = {each.community: each for each in await ctx.read.clubs.members(ctx.community.id)}
    own = members.pop(ctx.community.id, None)
    if own is None:
        return reply.say(
            "This community is in no club. An admin can begin one with ", Typed("club invite"), "."
        )
    there = Link(Place(*await ctx.read.communities.address(own.place)), "its channel here")
    others = f"This community is in a club with {listing(map(_title, members.values()))}."
    reply.say(lines(others, _SHARED, ("The club’s news is posted in ", there, ".")))


async def _as_member(ctx: Context) -> ClubMember:
    if ctx.request.place.direct:
        raise Refusal("A club is made of servers and rooms. Send that again in yours.")
    await ctx.require(Power.CHOOSE_CLUB)
    if ctx.request.place.thread:
        raise Refusal("A club’s news goes to a channel. Send that again outside this thread.")
    seat = await ctx.seat()
    return ClubMember(seat.community, seat.platform, seat.place, display_name(ctx.request.community_name))


def _require_a_club(ctx: Context) -> None:
    if len(ctx.community.fellows) == 1:
        raise Refusal("This community is in no club.", "club invite")


def _title(member: ClubMember) -> str:
    return f"{f'“{member.name}”' if member.name else 'A community'} on {member.platform.capitalize()}"


async def _tell(tx: Transaction, members: Iterable[ClubMember], text: Text) -> None:
    for each in members:
        await tx.announce(
            Announcement(Message(parts(text))), platform=each.platform, stream="club", place=each.place
        )
