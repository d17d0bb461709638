"""Takes a request to its command's handler, and returns the replies."""

import dataclasses
import logging
from collections.abc import Sequence

from cachetools import FIFOCache
from msgspec.structs import replace

from bot.chat import completions
from bot.chat.command_spec import Call
from bot.chat.interfaces import Request, Suggestion
from bot.chat.limits import COMMANDS
from bot.chat.messages import Link, Message, joined
from bot.chat.parser import checked
from bot.chat.refusals import FormattedRefusal
from bot.dispatch import bare_text, exercise_answers
from bot.dispatch.context import Context
from bot.dispatch.errors import DuplicateRequest, failure_reply, refusal_reply
from bot.dispatch.registry import Registry
from bot.dispatch.replies import Replies
from bot.dispatch.senders import community_for, person_for
from bot.games.clocks import Clocks
from bot.runtime.app import App
from rules import Refusal
from storage.session import Conflict, StorageError

TRIES = 4
RECENT_EVENTS = 5_000

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, app: App, clocks: Clocks, registry: Registry) -> None:
        self._app = app
        self._clocks = clocks
        self._registry = registry
        self._recent: FIFOCache[tuple[str, str], None] = FIFOCache(RECENT_EVENTS)
        """Catches repeats of requests that change nothing, whose ids are not stored."""

    async def handle(self, request: Request) -> Sequence[Message]:
        app, event = self._app, (request.sender.platform, request.event_id)
        if event in self._recent:
            return ()
        self._recent[event] = None
        try:
            request = await bare_text.as_answer(app.db.read, app.receipts, request)
            # Whatever a platform's clock says, a request was not sent before the bot last caught up.
            heard = await app.uptime.last_heard(request.sender.platform)
            return await self._answer(dataclasses.replace(request, sent_at=max(request.sent_at, heard or 0)))
        except DuplicateRequest:
            return ()
        except Exception as error:
            if isinstance(error, StorageError):
                self._recent.pop(event, None)
            return (failure_reply(error),)

    async def suggest(self, request: Request, option: str) -> Sequence[Suggestion]:
        assert isinstance(request.call, Call)
        if (command := self._registry.commands.get(request.call.name)) is None:
            return ()
        try:
            ctx = await self._context(request, completions.with_values(request.call, command))
            ctx.completing = True
            return await self._registry.complete(ctx, option)
        except Refusal:
            return ()
        except Exception:
            log.exception("An option could not be completed.")
            return ()

    async def _answer(self, request: Request) -> Sequence[Message]:
        try:
            call = await self._call(request)
        except Refusal as refusal:
            return () if bare_text.was_talk(request, refusal) else [refusal_reply(refusal)]
        if call is None:
            return ()
        ctx = await self._context(request, call)
        reply = Replies(ctx)
        try:
            ctx.spend(COMMANDS)
            _check_place(ctx)
            ctx.call = await exercise_answers.routed(ctx)
            await self._run(ctx, reply)
        except Refusal as refusal:
            if bare_text.was_talk(request, refusal):
                return ()
            # A refused request's id is stored too. Replayed after a restart, it might otherwise be accepted.
            if not ctx.committed:
                ctx.answering = None
                async with ctx.transaction():
                    pass
            reply.refuse(refusal)
        return reply.messages

    async def _call(self, request: Request) -> Call | None:
        """The checked call, or None for talk that is not meant for the bot."""
        app, commands, call = self._app, self._registry.commands, request.call
        if isinstance(call, str):
            if request.overheard:
                return await bare_text.overheard_call(app.db.read, commands, request, call)
            if request.bare:
                return await bare_text.bare_call(app.db.read, app.receipts, commands, request, call)
            call = bare_text.addressed_call(call, commands)
        if call.name not in commands:
            raise Refusal("I no longer have that command.", "help")
        return checked(completions.with_values(call, commands[call.name]), commands[call.name])

    async def _context(self, request: Request, call: Call) -> Context:
        community = await community_for(self._app.db, request)
        person = await person_for(self._app.db, request.sender, community.id)
        commands = self._registry.commands
        return Context(self._app, self._clocks, commands, request, call, person, community, request.stage)

    async def _run(self, ctx: Context, reply: Replies) -> None:
        """Run the command. If what it read has changed, run it again, but never on a later position."""
        call = ctx.call
        for _ in range(TRIES):
            try:
                if question := await self._registry.run(ctx, reply):
                    ctx.call = Call(question.command, question.values)
                    ctx.answering, ctx.stage = question, question.stage
                    await self._registry.run(ctx, reply)
                return
            except Conflict:
                if reply.game and ctx.stage is None:
                    ctx.stage = reply.game.stage
                ctx.call, ctx.answering, reply.messages = call, None, []
                ctx.person = await person_for(self._app.db, ctx.request.sender, ctx.community.id)
        raise Refusal("Too much changed at the same moment, so I did nothing. Send that again.")


def _check_place(ctx: Context) -> None:
    """Refuse a command where the bot cannot post, or outside the channels that an admin has chosen."""
    request, channels = ctx.request, ctx.community.rules.channels
    if request.cannot_post and not ctx.commands[ctx.call.name].anywhere:
        raise Refusal(request.cannot_post)
    if (
        channels
        and request.place.channel not in channels
        and not (request.admin and ctx.call.name == "settings")
    ):
        links = (Link(replace(request.place, channel=each, thread=None), each) for each in channels)
        raise FormattedRefusal("Here I answer only in ", joined(", ", links), ". Send that again there.")
