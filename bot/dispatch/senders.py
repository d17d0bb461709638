"""Finds the stored person and community behind a request, and adds them if they are new."""

from dataclasses import replace

from bot.chat.interfaces import Request
from bot.chat.messages import User
from club.people import COMPUTER, Community, Person
from storage.database import Database

MAX_NAME = 80


def display_name(name: str) -> str:
    """A name on one line, cut to length. It keeps no control characters but the joiners of some scripts."""
    name = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in name[:MAX_NAME])
    return " ".join(name.split())


async def person_for(db: Database, user: User, community: int) -> Person:
    """The person behind an account, under the name that they have in this community."""
    name = display_name(user.name) or user.id
    person, stored = await db.read.people.find_in(community, user.platform, user.id) or (None, "")
    nickname = stored if user.nickname is None else display_name(user.nickname)
    if person is None or ((person.name, stored) != (name, nickname) and person.id != COMPUTER):
        async with db.write() as tables:
            person = await tables.people.meet(user.platform, user.id, name)
            if nickname != stored:
                await tables.people.set_nickname(person.account_id, community, nickname)
    return replace(person, name=nickname or person.name)


async def community_for(db: Database, request: Request) -> Community:
    """The request's community. Whether its channel or thread is private is recorded too."""
    place = request.place
    privacy = {"": request.private_channel} | (
        {place.thread: True} if place.thread and request.private_thread else {}
    )
    community = await db.read.communities.find(place.platform, place.community)
    marked = community.marked_private if community else ()
    changed = {
        thread: private
        for thread, private in privacy.items()
        if private != ((place.channel, thread) in marked)
    }
    if community and not changed:
        return community
    async with db.write() as tables:
        communities = tables.communities
        community = await communities.meet(place.platform, place.community)
        for thread, private in changed.items():
            await communities.set_private(
                await communities.place(community.id, place.channel, thread, place.direct), private
            )
        return await communities.get(community.id)
