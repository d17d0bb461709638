"""Where a challenge to anyone can be accepted, and who hears of it."""

from typing import NamedTuple

from bot.chat.messages import Choice, Message, Typed, lines
from bot.delivery.announcement import Announcement
from bot.games.game_with_players import name_of
from bot.games.text import challenge_title, terms_words
from bot.runtime.transaction import Transaction
from club.challenge import Challenge
from club.durations import DAY
from club.people import Person, Seat
from club.visibility import Viewpoint
from storage.clubs import ClubMember
from storage.database import Tables

MOST_OFFERED = 25
MOST_READ = 200
"""Of the lobby's challenges, or of those who wait for one."""
MOST_NOTIFIED = 50
"""For one challenge."""


class Seeker(NamedTuple):
    challenge: Challenge
    person: Person


async def viewpoint_of(tables: Tables, community: int, place: int) -> Viewpoint:
    address = await tables.communities.address(place)
    return Viewpoint(await tables.communities.get(community), address.channel, address.thread)


async def is_offered(tables: Tables, challenge: Challenge, view: Viewpoint) -> bool:
    """Whether a challenge may be shown there. One for the lobby needs both communities to be open to it."""
    if not challenge.anywhere or challenge.opponent or challenge.community == view.community.id:
        return view.can_see(challenge)
    return view.community.rules.lobby and (await tables.communities.get(challenge.community)).rules.lobby


async def offered(
    tables: Tables, view: Viewpoint, person: Person, variant: str | None = None
) -> list[Seeker]:
    """What a person could accept there: the community's own challenges, the club's, and then the lobby's."""
    found = await tables.challenges.open_in(view.community.fellows)
    found.sort(key=lambda each: each.community != view.community.id)
    found += (
        reversed(await tables.challenges.in_lobby(variant, MOST_READ)) if view.community.rules.lobby else []
    )
    seekers: list[Seeker] = []
    for challenge in {each.code: each for each in found}.values():
        if variant in (None, challenge.terms.variant_id) and await is_offered(tables, challenge, view):
            challenger = await tables.people.get(challenge.seat.account, challenge.community)
            if await _may_meet(tables, challenger, person, (challenge.community, view.community.id)):
                seekers.append(Seeker(challenge, challenger))
        if len(seekers) == MOST_OFFERED:
            break
    return seekers


async def matching(tables: Tables, challenge: Challenge, challenger: Person) -> Seeker | None:
    """A waiting challenge that the maker of this new one might take instead."""
    view = await viewpoint_of(tables, challenge.community, challenge.seat.place)
    waiting = await offered(tables, view, challenger, challenge.terms.variant_id)
    return next((each for each in waiting if each.challenge.matches(challenge)), None)


async def club_audience(tables: Tables, challenge: Challenge, challenger: Person) -> list[ClubMember]:
    """The other members of the club in which to post a challenge."""
    return [
        member
        for member in await tables.clubs.members(challenge.community)
        if member.community != challenge.community
        and await is_offered(tables, challenge, await viewpoint_of(tables, member.community, member.place))
        and not await tables.communities.bars([member.community], challenger)
    ]


async def subscribed_seat(tables: Tables, challenge: Challenge, person: Person) -> Seat | None:
    """Where a person who has asked to hear of such a challenge would play it."""
    for seat in await tables.subscriptions.seats(person.id, challenge.terms.variant_id):
        if await is_offered(tables, challenge, await viewpoint_of(tables, seat.community, seat.place)):
            return seat
    return None


async def notify(tx: Transaction, challenge: Challenge, challenger: Person) -> None:
    """Tell those who have asked, could accept, and have not been told of any challenge for a day."""
    tables, variant, told = tx.tables, challenge.terms.variant_id, set[int]()
    fellows = (await tables.communities.get(challenge.community)).fellows
    for seat in await tables.subscriptions.untold(
        variant, tx.now - DAY, fellows, challenge.anywhere, MOST_READ
    ):
        person = await tables.people.get(seat.account)
        if (
            person.id not in told
            and await is_offered(tables, challenge, await viewpoint_of(tables, seat.community, seat.place))
            and await _may_meet(tables, challenger, person, (challenge.community, seat.community))
        ):
            told.add(person.id)
            await tables.subscriptions.note_told(person.id, tx.now)
            notice = Announcement(_notice(challenge, challenger))
            await tx.announce(
                notice, platform=seat.platform, stream=challenge.code, person=seat.account, bulk=True
            )
        if len(told) == MOST_NOTIFIED:
            return


def _notice(challenge: Challenge, challenger: Person) -> Message:
    text = lines(
        (
            challenge_title(challenge),
            " · ",
            name_of(challenger),
            f" seeks a game: {terms_words(challenge.terms)}.",
        ),
        ("You asked to hear of this, at most once a day. ", Typed("notify off"), " ends that."),
    )
    accept = Choice("Accept", f"accept {challenge.code}", tone="main")
    return Message(text, choices=(accept,), extra={"challenge": challenge.code})


async def _may_meet(tables: Tables, one: Person, other: Person, communities: tuple[int, int]) -> bool:
    for first, second in ((one, other), (other, one)):
        if await tables.people.blocks(first.id, second.id) or await tables.communities.bars(
            communities, first
        ):
            return False
    return one.id != other.id
