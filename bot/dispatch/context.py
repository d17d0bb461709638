"""One request as a command sees it: who asks, with which options, and the replies so far."""

from __future__ import annotations

import dataclasses
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

from msgspec.structs import replace

from bot.chat.command_spec import Call
from bot.chat.interfaces import Request
from bot.chat.limits import PICTURES, Rate
from bot.chat.messages import Choice, Link, Message, Place, Privacy, Text, User, YesNo, parts
from bot.delivery.pictures import Shown
from bot.games.game_with_players import GameWithPlayers
from bot.runtime.app import App
from bot.runtime.transaction import Transaction
from bot.runtime.workers import CostlyWork
from club.challenge import new_code
from club.people import COMPUTER, Community, Person
from club.powers import Actor, Power
from club.tournament.values import Tournament
from render import Scene
from rules import Refusal, excerpt
from storage.pending import PendingQuestion

MAX_NAME = 80


class Duplicate(Exception):
    """This request has been acted on before."""


def display_name(name: str) -> str:
    """A name on one line, of bounded length, with no control characters but the joiners that spell it."""
    name = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in name[:MAX_NAME])
    return " ".join(name.split())


async def meet(app: App, user: User, community: int) -> Person:
    """The person behind an account, who is added if new, by the name that they have in this community."""
    name = display_name(user.name) or user.id
    person, stored = await app.db.read.people.find_in(community, user.platform, user.id) or (None, "")
    nickname = stored if user.nickname is None else display_name(user.nickname)
    if person is None or ((person.name, stored) != (name, nickname) and person.id != COMPUTER):
        async with app.db.write() as tables:
            person = await tables.people.meet(user.platform, user.id, name)
            if nickname != stored:
                await tables.people.set_nickname(person.id, community, nickname)
    return dataclasses.replace(person, name=nickname or person.name)


class Context:
    def __init__(self, app: App, request: Request, call: Call, person: Person, community: Community) -> None:
        self.app = app
        self.read = app.db.read
        self.request = request
        self.call = call
        self.person = person
        self.community = community
        self.stage = request.stage
        """The stage of the game that the sender was looking at, where that is known."""
        self.about: GameWithPlayers | None = None
        """The game that the replies are about."""
        self.answering: PendingQuestion | None = None
        """The question to which this request is the yes."""
        self.replies: list[Message] = []
        self.committed = False
        self.completing = False
        """Whether an option is only being completed, so that nothing may change."""

    # Options

    @property
    def values(self) -> Mapping[str, str]:
        return self.call.values

    @property
    def confirmed(self) -> bool:
        return self.answering is not None

    @property
    def must_ask(self) -> bool:
        """For what cannot be undone."""
        return not (self.confirmed or self.app.scripted)

    def flag(self, name: str) -> bool | None:
        return self.values[name] == "yes" if name in self.values else None

    def number(self, name: str) -> int | None:
        return int(self.values[name]) if name in self.values else None

    def user_named(self, word: str) -> User | None:
        people = self.request.people
        return people.get(word) or people.get(word.rstrip(".,!?;:"))

    async def person_named(self, word: str) -> Person:
        if (user := self.user_named(word)) is None:
            raise Refusal(f"I cannot tell who “{excerpt(word)}” is. Mention a person who is here, with @.")
        return await meet(self.app, user, self.community.id)

    def sees(self, community: int, place: int) -> bool:
        """Whether what began there may be shown here. It stays in its community, and in a private thread."""
        here = self.request.place.thread
        return (
            community == self.community.id and dict(self.community.private_threads).get(place, here) == here
        )

    async def act_in(self, community: int) -> None:
        """From here on, name the sender as that community knows them."""
        if community != self.community.id:
            self.person = await self.read.people.get(self.person.id, community)

    def spend(self, rate: Rate) -> None:
        self.app.limiter.spend(rate, f"{self.person.platform} {self.person.account}")

    async def require(self, power: Power, event: Tournament | None = None) -> Actor:
        """The sender as this community sees them, if they hold that power."""
        barred = await self.read.communities.bars(self.community.id, self.person)
        actor = Actor(self.person.id, self.request.admin, barred, self.community.rules.admins_run_tournaments)
        actor.require(power, event)
        return actor

    @asynccontextmanager
    async def costly(self) -> AsyncIterator[CostlyWork]:
        """Wait for the sender's earlier costly work. From here on the command changes nothing."""
        self.request.release()
        async with self.app.costly.turns.of(self.person.id):
            yield self.app.costly

    # Changes

    @asynccontextmanager
    async def change(self) -> AsyncIterator[Transaction]:
        """A transaction that also notes this request as acted on."""
        async with self.app.change() as change:
            if not self.committed:
                if not await change.tables.events.add(
                    self.person.platform, self.request.event_id, change.now
                ):
                    raise Duplicate
                if self.answering:
                    await change.tables.questions.drop(self.person.id, self.answering.game)
            yield change
        self.committed = True

    async def place_id(self, change: Transaction) -> int:
        """Our id for where the request was made; in a game's own thread, for its channel."""
        place = self.request.place
        of_a_game = place.thread and await change.tables.games.in_thread(self.community.id, place.thread)
        thread = None if of_a_game else place.thread
        return await change.tables.communities.place(self.community.id, place.channel, thread, place.direct)

    async def ask(self, about: str, call: Call | None = None) -> tuple[Choice, ...]:
        """Store a call, by default this one, for `confirm` to run. Returns the choices for the reply."""
        game, call = self.about and self.about.game, call or self.call
        values = {**call.values, "game": game.id} if game else dict(call.values)
        code = new_code(self.app.rng, 3)
        async with self.change() as change:
            where = (game.id, game.stage) if game else (None, None)
            question = PendingQuestion(
                code, self.person.id, self.community.id, about, call.name, values, change.now, *where
            )
            await change.tables.questions.ask(question)
        return (
            Choice(
                "Yes", f"confirm {code}", typed="confirm", tone="danger", answer=YesNo(True, self.person.id)
            ),
            Choice("No", f"decline {code}", typed="", answer=YesNo(False, self.person.id)),
        )

    # Replies

    def say(self, *text: Text, **fields: Any) -> None:
        """Reply. `fields` are those of `Message`; the privacy is the command's unless given."""
        fields.setdefault("privacy", self.app.features.commands[self.call.name].privacy)
        self.replies.append(self.dressed(Message(parts(*text), **fields)))

    async def show(self, scene: Scene, *text: Text, name: str, alt: str, **fields: Any) -> None:
        """Draw a scene, and reply with it."""
        self.spend(PICTURES)
        async with self.app.picture_turns.of(self.person.id):
            shown = await self.app.off_loop(Shown.of, scene, name, alt)
        self.present(shown, *text, **fields)

    def present(self, shown: Shown, *text: Text, as_text: bool = False, **fields: Any) -> None:
        """Reply with a picture, and with the position in words for someone who wants that."""
        if as_text or (self.person.preferences.text_board and not shown.file.spoiler):
            text = (*text, "\n", shown.words)
        game = self.about and self.about.game
        fields["starts_clock"] = bool(
            game and game.waiting_for == self.person.id and game.awaits_board(self.app.now())
        )
        self.say(
            *text, files=(shown.file,), board_text=shown.characters if self.app.terminal else "", **fields
        )

    async def acknowledge(self, text: str, place: int | None = None) -> None:
        """Reply, but only if the announcement goes elsewhere, where the sender would not see it."""
        place = place or (self.about.game.place if self.about else None)
        if place is None:
            return
        there = Place(*await self.read.communities.address(place, self.about.game.id if self.about else None))
        here = self.request.place
        if (there.channel, there.thread) != (here.channel, here.thread):
            # Once a player knows where the boards go, a sign is enough.
            known = there.channel == here.channel and self.about is not None and self.about.game.ply > 2
            self.say(
                text,
                " I have posted it in ",
                Link(there, "its thread" if there.thread else "its channel"),
                ".",
                privacy=Privacy.QUIET,
                replaces=True,
                sign=("✅ in the thread" if there.thread else "✅ in the room") * known,
            )

    def dressed(self, message: Message) -> Message:
        """With the game that it is about, and in private where that game may not be shown."""
        if self.about is None or message.game:
            return message
        game = self.about.game
        foreign = not (self.sees(game.community, game.place) or self.request.place.direct)
        return replace(message, game=self.about.brief, privacy=Privacy.SECRET if foreign else message.privacy)
