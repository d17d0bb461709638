"""From a request to its command, and from whatever happens there to replies."""

import logging
import re
from collections import OrderedDict
from collections.abc import Sequence

from msgspec.structs import replace

from bot.app import App
from bot.context import Context, Duplicate, meet
from bot.declare import Call
from bot.games import captions
from bot.games.picking import replied_game
from bot.limits import COMMANDS
from bot.messages import Link, Message, Place, Privacy, Typed, joined, parts
from bot.parse import checked, read_line
from bot.platform import Request, Suggestion
from bot.refusals import REFUSALS, Refused, refusal_reply
from club.errors import Refusal
from club.game import Status
from club.people import Community
from rules import RulesError, Unreadable
from storage.session import Conflict, StorageError

TRIES = 4
RECENT_EVENTS = 5_000
MAX_SUGGESTIONS = 25
MAX_BARE_WORDS = 8
_LOOKS_LIKE_A_MOVE = re.compile(r"[a-n][0-9]|[o0][-–—]?[o0]\b|\(\w\w?\)", re.IGNORECASE)

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, app: App) -> None:
        self._app = app
        self._recent: OrderedDict[tuple[str, str], None] = OrderedDict()

    async def handle(self, request: Request) -> Sequence[Message]:
        if self._seen_lately(request):
            return ()
        try:
            return await self._answer(request)
        except Duplicate:
            return ()
        except StorageError as error:
            log.error("A command could not be saved. %s", error)
            self._recent.pop((request.sender.platform, request.event_id), None)
            cause = "I cannot use my database just now, so nothing was changed."
        except Exception:
            log.exception("A command failed.")
            cause = "Something went wrong on my side."
        text = (cause, " Look at ", Typed("board"), " and try again; if it lasts, tell whoever hosts me.")
        return (Refused(*text).message,)

    async def suggest(self, request: Request, option: str) -> Sequence[Suggestion]:
        assert isinstance(request.call, Call)
        completers = self._app.features.completers
        complete = completers.get(f"{request.call.name}.{option}") or completers.get(option)
        if complete is None:
            return ()
        try:
            ctx = await self._context(request, request.call)
            ctx.completing = True
            found = await complete(ctx, ctx.values.get(option, "").strip()[:200])
        except REFUSALS:
            return ()
        except Exception:
            log.exception("An option could not be completed.")
            return ()
        return [Suggestion(label[:100], value) for label, value in found if len(value) <= 100][
            :MAX_SUGGESTIONS
        ]

    def _seen_lately(self, request: Request) -> bool:
        """Catches the repeats of requests that change nothing, and so are not stored."""
        event = request.sender.platform, request.event_id
        seen = event in self._recent
        self._recent[event] = None
        if len(self._recent) > RECENT_EVENTS:
            self._recent.popitem(last=False)
        return seen

    async def _answer(self, request: Request) -> Sequence[Message]:
        ctx = None
        try:
            call = await self._bare_call(request) if request.bare else self._call(request)
            if call is None:
                return ()
            ctx = await self._context(request, call)
            ctx.spend(COMMANDS)
            self._admit(ctx)
            await self._run(ctx)
        except REFUSALS as error:
            if request.bare and isinstance(error, Unreadable) and not request.place.direct:
                return ()
            return [refusal_reply(error)] if ctx is None else await self._refuse(ctx, error)
        return ctx.replies

    def _call(self, request: Request) -> Call:
        commands = self._app.features.commands
        call = read_line(request.call, commands) if isinstance(request.call, str) else request.call
        if call.name not in commands:
            raise Refusal("I no longer have that command.", "help")
        return checked(call, commands[call.name])

    async def _bare_call(self, request: Request) -> Call | None:
        """What a line without a prefix means, if it is not just talk."""
        text = request.call
        assert isinstance(text, str)
        words = text.split()
        if not 0 < len(words) <= MAX_BARE_WORDS:
            return None
        try:
            return self._call(request)
        except Refusal:
            replied = await replied_game(self._app, request)
        game = replied and await self._app.db.read.games.get(replied[0])
        if game and game.status is Status.SETUP:
            return Call("setup", {"choice": text}) if len(words) <= 2 else None
        if (game or request.place.direct) and _LOOKS_LIKE_A_MOVE.search(text):
            return checked(Call("move", {"move": text}), self._app.features.commands["move"])
        return Call("help") if request.place.direct else None

    async def _context(self, request: Request, call: Call) -> Context:
        person = await meet(self._app, request.sender)
        return Context(self._app, request, call, person, await self._community(request.place))

    async def _community(self, place: Place) -> Community:
        if community := await self._app.db.read.communities.find(place.platform, place.community):
            return community
        async with self._app.db.write() as tables:
            return await tables.communities.meet(place.platform, place.community)

    def _admit(self, ctx: Context) -> None:
        request, channels = ctx.request, ctx.community.rules.channels
        if request.cannot_post and not self._app.features.commands[ctx.call.name].anywhere:
            raise Refusal(request.cannot_post)
        if (
            channels
            and request.place.channel not in channels
            and not (request.admin and ctx.call.name == "settings")
        ):
            links = (Link(replace(request.place, channel=each, thread=None), each) for each in channels)
            raise Refused("Here I answer only in ", joined(", ", links), ". Send that again there.")

    async def _run(self, ctx: Context) -> None:
        """Run the command; again if something else changed first, but never on a later position."""
        call = ctx.call
        for _ in range(TRIES):
            try:
                return await self._app.features.handlers[call.name](ctx)
            except Conflict:
                if ctx.about and ctx.stage is None:
                    ctx.stage = ctx.about.game.stage
                ctx.call, ctx.answering, ctx.replies = call, None, []
        raise Refusal("Too much changed at the same moment, so I did nothing. Send that again.")

    async def _refuse(self, ctx: Context, error: Refused | Refusal | RulesError) -> Sequence[Message]:
        # A refused event is noted too: replayed after a restart, it might find the game ready for it.
        if not ctx.committed:
            ctx.answering = None
            async with ctx.change():
                pass
        reply = refusal_reply(error)
        if ctx.about:
            reply = replace(
                reply, text=parts(captions.heading_for(ctx.about, ctx.person.id), " · ", reply.text)
            )
        if self._app.features.commands[ctx.call.name].privacy is Privacy.SECRET:
            reply = replace(reply, privacy=Privacy.SECRET)
        return [*ctx.replies, ctx.dressed(reply)]
