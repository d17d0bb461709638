"""One request as a command sees it: who sent it and where, what they may do, and its transaction."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from bot.chat.command_spec import Call, Command
from bot.chat.interfaces import Request
from bot.chat.limits import Rate
from bot.chat.messages import User
from bot.dispatch.errors import DuplicateRequest
from bot.dispatch.senders import person_for
from bot.games.clocks import Clocks
from bot.runtime.app import App
from bot.runtime.transaction import Store, Transaction
from bot.runtime.workers import CostlyWork
from club.game import Game
from club.people import Community, Person, Seat
from club.powers import Actor, Power
from club.visibility import Located, Viewpoint
from rules import Refusal, excerpt
from storage.database import Tables
from storage.pending import PendingQuestion
from storage.session import Conflict
from storage.tournaments import StoredEvent


@dataclass(slots=True)
class Context:
    app: App
    clocks: Clocks
    commands: Mapping[str, Command]
    request: Request
    call: Call
    person: Person
    community: Community
    stage: int | None
    """The stage of the game that the sender was looking at, if that is known."""
    answering: PendingQuestion | None = None
    """The bot's question that this request says yes to."""
    committed: bool = False
    completing: bool = False
    """Whether the request only asks for completions, and so must change nothing."""

    @property
    def read(self) -> Tables:
        return self.app.store.read

    def now(self) -> float:
        return self.app.store.now()

    @property
    def store(self) -> Store:
        """What to give a service. Its transactions are this request's."""
        return replace(self.app.store, transaction=self.transaction)

    @property
    def confirmed(self) -> bool:
        return self.answering is not None

    @property
    def must_ask(self) -> bool:
        """Whether a command that cannot be undone still has to ask for a yes."""
        return not (self.confirmed or self.app.mode.scripted)

    def user_named(self, word: str) -> User | None:
        people = self.request.people
        return people.get(word) or people.get(word.rstrip(".,!?;:"))

    async def person_named(self, word: str) -> Person:
        if (user := self.user_named(word)) is None:
            raise Refusal(f"I cannot tell who “{excerpt(word)}” is. Mention a person who is here, with @.")
        return await person_for(self.app.db, user, self.community.id)

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(self.community, self.request.place.channel, self.request.place.thread)

    def can_see(self, subject: Located) -> bool:
        """Whether a game, challenge or event may be shown here."""
        return self.viewpoint.can_see(subject)

    async def games_in_view(self, limit: int) -> list[Game]:
        """Of the first `limit` games in play in this community and its club, those that may be shown here."""
        return list(filter(self.can_see, await self.read.games.going_in(self.community.fellows, limit)))

    def must_hide(self, game: Game) -> bool:
        """Whether a reply about this game must be kept from the other people who are here."""
        return not (self.can_see(game) or self.request.place.direct)

    def spend(self, rate: Rate) -> None:
        self.app.limiter.spend(rate, f"{self.person.platform} {self.person.account}")

    async def require(self, power: Power, stored: StoredEvent | None = None) -> Actor:
        """Refuse unless the sender holds that power here, or over that event. Returns their standing.

        Over an event, only its host's admins count as admins.
        """
        guest = stored is not None and stored.community != self.community.id
        host = await self.read.communities.get(stored.community) if stored and guest else self.community
        barred = await self.read.communities.bars((host.id, self.community.id), self.person)
        admin = self.request.admin and not guest
        actor = Actor(self.person.id, admin, barred, host.rules.admins_run_tournaments, guest)
        actor.require(power, stored.event if stored else None)
        return actor

    @asynccontextmanager
    async def costly(self) -> AsyncIterator[CostlyWork]:
        """Wait for the sender's earlier costly work. From here on, later requests may pass this one."""
        self.request.release()
        async with self.app.costly.locks.of(self.person.id):
            yield self.app.costly

    @asynccontextmanager
    async def costly_in_order(self) -> AsyncIterator[CostlyWork]:
        """For a command that later requests must not pass. It does not wait for those that they may."""
        async with self.app.costly.locks.of((self.person.id, "in order")):
            yield self.app.costly

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """A transaction. The first one also stores the request's id, so that a repeat of it does nothing."""
        async with self.app.store.transaction() as tx:
            if not self.committed:
                if not await tx.tables.events.add(self.person.platform, self.request.event_id, tx.now):
                    raise DuplicateRequest
                if await tx.tables.people.owner(self.person.account_id) != self.person.id:
                    raise Conflict  # The account has just been linked or parted.
                if self.answering:
                    await tx.tables.questions.drop(self.person.id, self.answering.game)
            yield tx
        self.committed = True

    async def place_id(self, tx: Transaction) -> int:
        """Our id for the place of the request. A game's own thread counts as its channel."""
        place = self.request.place
        of_a_game = place.thread and await tx.tables.games.in_thread(self.community.id, place.thread)
        thread = None if of_a_game else place.thread
        return await tx.tables.communities.place(self.community.id, place.channel, thread, place.direct)

    async def seat(self) -> Seat:
        """The sender's account in the place of the request."""
        async with self.app.store.transaction() as tx:
            return Seat(
                self.person.account_id, self.community.platform, self.community.id, await self.place_id(tx)
            )
