"""A tournament together with its players and its organiser, and the messages that are posted for it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from bot.chat.messages import Bold, Choice, Message, Name, Text, Typed, User, joined, parts
from bot.delivery.announcement import Announcement, Fallback
from bot.games.game_with_players import GameWithPlayers, name_of, reachable, user_of
from bot.runtime.transaction import Transaction
from club.game import Game
from club.people import Person
from club.tournament.values import Names, Tournament
from storage.clubs import ClubMember
from storage.database import Tables
from storage.tournaments import StoredEvent

TABLES_DRAWING = "tournament-tables"
MAX_PINGS = 10


def typed_name(stored: StoredEvent) -> str:
    """What to type for an event: its name if the parser will read that back correctly, else its number."""
    name = stored.event.name
    if stored.event.over or not re.fullmatch(r"\w[\w -]*", name):
        return f"#{stored.id}"
    return f'"{name}"' if " " in name else name


@dataclass(frozen=True, slots=True)
class EventWithPlayers:
    stored: StoredEvent
    people: Mapping[int, Person]

    @staticmethod
    async def of(tables: Tables, stored: StoredEvent, event: Tournament | None = None) -> EventWithPlayers:
        """Load the people of a stored event, or of `event`, a later state of it."""
        stored = stored._replace(event=event or stored.event)
        seated, seats = await tables.people.seated(stored.seats.values()), stored.seats
        people = {person: seated[seat] for person, seat in seats.items()}
        if (organiser := stored.event.organiser) and organiser not in people:
            people[organiser] = await tables.people.get(
                stored.event.organiser_account or organiser, stored.community
            )
        others = {*stored.event.coorganisers, *stored.event.removed} - people.keys()
        people |= await tables.people.many(others, stored.community) if others else {}
        return EventWithPlayers(stored, people)

    @property
    def event(self) -> Tournament:
        return self.stored.event

    @property
    def title(self) -> Bold:
        return Bold(self.event.name)

    @property
    def names(self) -> Names:
        return {number: person.name for number, person in self.people.items()}

    def name(self, person: int) -> Name:
        return name_of(self.people[person])

    def with_players(self, game: Game) -> GameWithPlayers:
        return GameWithPlayers(game, self.people[game.white], self.people[game.black])

    def listed(self, people: Iterable[int]) -> Text:
        return joined(", ", map(self.name, people))

    def typed(self, verb: str, rest: str = "") -> Typed:
        return Typed(f"tournament {verb} {typed_name(self.stored)} {rest}".strip())

    def choice(self, verb: str, tone: str = "plain") -> Choice:
        line = f"tournament {verb} #{self.stored.id}"
        return Choice(verb.capitalize(), line, typed=self.typed(verb).line, tone=tone)

    def notice(self, *text: Text, to: Iterable[int] = (), offers: Iterable[str] = ()) -> Announcement:
        """An announcement that notifies the people `to`, with a button for each command in `offers`."""
        readers = [self.people[person] for person in to if reachable(self.people[person])]
        message = Message(
            parts(self.title, " · ", text),
            notify=tuple(map(user_of, readers[:MAX_PINGS])),
            choices=tuple(map(self.choice, offers)),
        )
        return Announcement(message)

    def with_tables(self, notice: Announcement, after_round: int = 0) -> Announcement:
        """Add the crosstable or bracket: after the given round, or else as it stands at delivery."""
        return replace(notice, drawing=(TABLES_DRAWING, f"{self.stored.id} {after_round}"))

    async def post(self, tx: Transaction, notice: Announcement) -> None:
        """Post in each of the event's communities. People are notified only in their own."""
        stream = f"tournament {self.stored.id}"
        homes = self._homes()
        for member in await audience(tx.tables, self.stored):
            local = (user for user in notice.message.notify if user.platform == member.platform)
            notify = tuple(user for user in local if homes[user] == member.community)
            copy = replace(notice, message=replace(notice.message, notify=notify))
            await tx.announce(copy, platform=member.platform, stream=stream, place=member.place)

    async def write_to(
        self, tx: Transaction, people: Iterable[int], *text: Text, otherwise: Text = None
    ) -> None:
        """By direct message. Where that is refused, the reader is told `otherwise` in the event's place."""
        members = await audience(tx.tables, self.stored) if otherwise else []
        places = {(each.community, each.platform): each.place for each in members}
        stream, homes = f"tournament {self.stored.id}", self._homes()
        for number in people:
            if not reachable(person := self.people[number]):
                continue
            notice = self.notice(text, to=[number])
            if place := places.get((homes[user_of(person)], person.platform)):
                public = self.notice(self.name(number), ", ", otherwise, to=[number])
                notice = replace(notice, fallback=Fallback(place, public.message))
            await tx.announce(
                notice, platform=person.platform, stream=stream, person=person.account_id, bulk=True
            )

    def _homes(self) -> dict[User, int]:
        """The community from which each person takes part."""
        seats = self.stored.seats
        return {
            user_of(person): seats[number].community if number in seats else self.stored.community
            for number, person in self.people.items()
        }


async def audience(tables: Tables, stored: StoredEvent) -> list[ClubMember]:
    """Where an event is announced: at its host, in the host's club, and wherever someone has entered from."""
    host = await tables.communities.get(stored.community)
    private = any(each.place == stored.place for each in host.private_places)
    entered = (ClubMember(seat.community, seat.platform, seat.place, "") for seat in stored.seats.values())
    members = [] if private else await tables.clubs.members(host.id)
    hosting = ClubMember(host.id, host.platform, stored.place, "")
    return list({each.community: each for each in (hosting, *entered, *members, hosting)}.values())
