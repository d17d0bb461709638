"""From a request to its command, and from whatever happens there to replies."""

import dataclasses
import logging
from collections import OrderedDict
from collections.abc import Sequence

from msgspec.structs import replace

from bot.chat import completions
from bot.chat.command_spec import Call
from bot.chat.interfaces import Request, Suggestion
from bot.chat.limits import COMMANDS
from bot.chat.messages import Link, Message, Privacy, Typed, joined, parts
from bot.chat.parser import checked
from bot.chat.refusals import REFUSALS, FormattedRefusal, refusal_reply
from bot.dispatch import bare_text
from bot.dispatch.context import Context, Duplicate, meet
from bot.games import text as game_text
from bot.runtime.app import App
from club.people import Community
from rules import Refusal, RulesError
from storage.session import Conflict, StorageError

TRIES = 4
RECENT_EVENTS = 5_000
MAX_SUGGESTIONS = 25

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, app: App) -> None:
        self._app = app
        self._recent: OrderedDict[tuple[str, str], None] = OrderedDict()

    async def handle(self, request: Request) -> Sequence[Message]:
        if self._seen_lately(request):
            return ()
        try:
            return await self._answer(await self._bounded(await bare_text.as_answer(self._app, request)))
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
        return (FormattedRefusal(*text).message,)

    async def suggest(self, request: Request, option: str) -> Sequence[Suggestion]:
        assert isinstance(request.call, Call)
        completers = self._app.features.completers
        complete = completers.get(f"{request.call.name}.{option}") or completers.get(option)
        if complete is None:
            return ()
        try:
            call = completions.with_values(request.call, self._app.features.commands[request.call.name])
            ctx = await self._context(request, call)
            ctx.completing = True
            found = await complete(ctx, ctx.values.get(option, "").strip()[:200])
        except REFUSALS:
            return ()
        except Exception:
            log.exception("An option could not be completed.")
            return ()
        return [each for each in found if len(each.value) <= completions.LONGEST][:MAX_SUGGESTIONS]

    async def _bounded(self, request: Request) -> Request:
        """Whatever a platform's clock says, a request was not sent before the bot last had all of them."""
        heard = await self._app.uptime.last_heard(request.sender.platform)
        return dataclasses.replace(request, sent_at=max(request.sent_at, heard or 0))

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
            call = await self._call(request)
            if call is None:
                return ()
            ctx = await self._context(request, call)
            ctx.spend(COMMANDS)
            self._admit(ctx)
            await self._run(ctx)
        except REFUSALS as error:
            if bare_text.was_talk(request, error):
                return ()
            return [refusal_reply(error)] if ctx is None else await self._refuse(ctx, error)
        return ctx.replies

    async def _call(self, request: Request) -> Call | None:
        """None for talk that is not meant for the bot."""
        commands, call = self._app.features.commands, request.call
        if isinstance(call, str):
            if request.overheard:
                return await bare_text.overheard_call(self._app, request, call)
            if request.bare:
                return await bare_text.bare_call(self._app, request, call)
            call = bare_text.addressed_call(call, commands)
        if call.name not in commands:
            raise Refusal("I no longer have that command.", "help")
        return checked(completions.with_values(call, commands[call.name]), commands[call.name])

    async def _context(self, request: Request, call: Call) -> Context:
        community = await self._community(request)
        person = await meet(self._app, request.sender, community.id)
        return Context(self._app, request, call, person, community)

    async def _community(self, request: Request) -> Community:
        """It is added if it is new, and so is a private thread in it."""
        place = request.place
        community = await self._app.db.read.communities.find(place.platform, place.community)
        if community and (
            not request.private_thread or place.thread in dict(community.private_threads).values()
        ):
            return community
        async with self._app.db.write() as tables:
            communities = tables.communities
            community = await communities.meet(place.platform, place.community)
            if request.private_thread:
                await communities.set_private(
                    await communities.place(community.id, place.channel, place.thread, place.direct)
                )
            return await communities.get(community.id)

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
            raise FormattedRefusal("Here I answer only in ", joined(", ", links), ". Send that again there.")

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

    async def _refuse(
        self, ctx: Context, error: FormattedRefusal | Refusal | RulesError
    ) -> Sequence[Message]:
        # A refused event is noted too: replayed after a restart, it might find the game ready for it.
        if not ctx.committed:
            ctx.answering = None
            async with ctx.change():
                pass
        reply = refusal_reply(error)
        if ctx.about:
            reply = replace(
                reply, text=parts(game_text.heading_for(ctx.about, ctx.person.id), " · ", reply.text)
            )
        if self._app.features.commands[ctx.call.name].privacy is Privacy.SECRET:
            reply = replace(reply, privacy=Privacy.SECRET)
        return [*ctx.replies, ctx.dressed(reply)]
