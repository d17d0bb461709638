"""Collects the replies to one request. They go straight back to the sender, and are never stored."""

from typing import Any

from msgspec.structs import replace

from bot.chat.command_spec import SHARED, Call
from bot.chat.messages import (
    Block,
    Choice,
    ExerciseBrief,
    File,
    Link,
    Message,
    Place,
    Privacy,
    Text,
    YesNo,
    parts,
)
from bot.chat.parser import written
from bot.delivery.pictures import ReplyPicture
from bot.dispatch.context import Context
from bot.dispatch.errors import refusal_reply
from bot.games.game_with_players import GameWithPlayers
from bot.games.text import heading_for
from club.challenge import new_code
from club.game import Game
from rules import Refusal
from storage.pending import PendingQuestion


class Replies:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.messages: list[Message] = []
        self.subject: GameWithPlayers | None = None
        """The game that the replies are about."""
        self.exercise: ExerciseBrief | None = None

    @property
    def game(self) -> Game | None:
        return self.subject.game if self.subject else None

    def about(self, seated: GameWithPlayers) -> GameWithPlayers:
        """Make this game the subject of later replies, questions and refusals, and return it."""
        self.subject = seated
        return seated

    def say(
        self,
        *text: Text,
        picture: ReplyPicture | None = None,
        in_words: bool = False,
        files: tuple[File, ...] = (),
        choices: tuple[Choice, ...] = (),
        menu: tuple[Choice, ...] = (),
        privacy: Privacy | None = None,
        replaces: bool = False,
        page_of: str = "",
        sign: str = "",
        extra: dict[str, Any] | None = None,
    ) -> None:
        """Add a reply, with the command's privacy unless another is given.

        A picture's position is listed in words too if `in_words` is set, or if the sender prefers that.
        """
        ctx = self._ctx
        privacy = privacy or ctx.commands[ctx.call.name].privacy
        message = Message(
            parts(*text),
            privacy=privacy,
            replaces=replaces,
            page_of=page_of,
            sign=sign,
            extra=extra,
            files=files,
            choices=choices,
            menu=menu,
        )
        if ctx.commands[ctx.call.name].shareable and privacy is not Privacy.SECRET:
            message = self._shareable(message)
        self._add(self._with_picture(message, picture, in_words) if picture else message)

    async def ask(self, purpose: str, call: Call | None = None) -> tuple[Choice, ...]:
        """Store a call, by default this one, for `confirm` to run. Returns the Yes and No for the reply."""
        ctx, game = self._ctx, self.game
        call, me = call or ctx.call, ctx.person.id
        values = {**call.values, "game": game.id} if game else dict(call.values)
        code = new_code(ctx.store.rng, 3)
        where = (game.id, game.stage) if game else (None, None)
        async with ctx.transaction() as tx:
            await tx.tables.questions.ask(
                PendingQuestion(code, me, ctx.community.id, purpose, call.name, values, tx.now, *where)
            )
        return (
            Choice("Yes", f"confirm {code}", typed="confirm", tone="danger", answer=YesNo(True, me)),
            Choice("No", f"decline {code}", typed="", answer=YesNo(False, me)),
        )

    async def acknowledge(
        self,
        text: str,
        seated: GameWithPlayers | None = None,
        *,
        place: int | None = None,
        choices: tuple[Choice, ...] = (),
    ) -> None:
        """Say that something was done, but only if its announcement goes where the sender is not looking.

        `seated` is the game after the change. The announcement is with the game, or else in `place`.
        """
        self.subject = seated or self.subject
        game = self.game
        place = self._place_of(game) if game else place
        if place is None:
            return None
        there = Place(*await self._ctx.read.communities.address(place, game.id if game else None))
        here = self._ctx.request.place
        if (there.community, there.channel, there.thread) == (here.community, here.channel, here.thread):
            return None
        own = game is not None and game.color_of(self._ctx.person.id)
        if there.platform != here.platform or not (own or here.direct or there.community == here.community):
            return self._add(Message((text,), privacy=Privacy.QUIET, replaces=True, choices=choices))
        link = Link(there, "its thread" if there.thread else "its channel")
        # After a few moves a player knows where the boards go, and a reaction is enough.
        known = there.channel == here.channel and game is not None and game.ply > 2
        sign = ("✅ in the thread" if there.thread else "✅ in the room") * known
        whole = parts(text, " I have posted it in ", link, ".")
        self._add(Message(whole, privacy=Privacy.QUIET, replaces=True, sign=sign, choices=choices))

    def refuse(self, refusal: Refusal) -> None:
        ctx, message = self._ctx, refusal_reply(refusal)
        if self.subject and not message.game:
            message = replace(
                message, text=parts(heading_for(self.subject, ctx.person.id), " · ", message.text)
            )
        if ctx.commands[ctx.call.name].privacy is Privacy.SECRET:
            message = replace(message, privacy=Privacy.SECRET)
        self._add(message)

    def _shareable(self, message: Message) -> Message:
        ctx, game = self._ctx, self.game
        if ctx.call.values.get(SHARED) == "yes":
            return replace(message, privacy=Privacy.PUBLIC)
        if ctx.request.place.direct or (game and ctx.must_hide(game)):
            return message
        values = {**ctx.call.values, **({"game": game.id} if game else {}), SHARED: "yes"}
        return replace(message, shared_by=written(Call(ctx.call.name, values)))

    def _place_of(self, game: Game) -> int:
        """The game's place in this community, or else at the sender's own seat."""
        color = game.color_of(self._ctx.person.id) or game.turn
        seats = game.seat(color), game.seat(color.other)
        return next((seat for seat in seats if seat.community == self._ctx.community.id), seats[0]).place

    def _with_picture(self, message: Message, picture: ReplyPicture, in_words: bool) -> Message:
        ctx, game = self._ctx, self.game
        in_words = in_words or (ctx.person.preferences.text_board and not picture.file.spoiler)
        drawn = ctx.person.preferences.pictures or ctx.call.name == "render"
        text = parts(message.text, ("\n", picture.words) if in_words else None)
        return replace(
            message,
            text=text if drawn else parts(text, "\n", Block(picture.characters)),
            files=(picture.file,) if drawn else (),
            board_text=picture.characters if drawn and ctx.app.mode.terminal else "",
            starts_clock=bool(game and game.waiting_for == ctx.person.id and game.awaits_board(ctx.now())),
        )

    def _add(self, message: Message) -> None:
        if self.subject and not message.game:
            privacy = Privacy.SECRET if self._ctx.must_hide(self.subject.game) else message.privacy
            message = replace(message, game=self.subject.brief, privacy=privacy)
        self.messages.append(replace(message, exercise=self.exercise))
