"""The table of commands: each one's description, its arguments and its handler."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, Self, TypeVar, get_type_hints

from bot.catalog import Catalog
from bot.chat.command_spec import Command
from bot.chat.interfaces import Suggestion
from bot.chat.messages import Privacy
from bot.dispatch.arguments import Arguments
from bot.dispatch.context import Context
from bot.dispatch.replies import Replies
from storage.pending import PendingQuestion

MAX_TYPED = 200
"""A completer sees only this many characters of its option."""

A = TypeVar("A", bound=Arguments)
Handler = Callable[[Context, A, Replies], Awaitable[PendingQuestion | None]]
"""A handler that returns a question has said yes to it, and the question's own command is run next."""


class Registry:
    """Each module of commands has one, with the topic under which `help` lists them."""

    def __init__(self, topic: str = "") -> None:
        self._topic = topic
        self.commands: Catalog[Command] = Catalog()
        self.handlers: dict[str, tuple[type[Arguments], Handler[Any]]] = {}

    def including(self, others: Iterable[Self]) -> Self:
        for other in others:
            self.commands.update(other.commands)
            self.handlers.update(other.handlers)
        return self

    def command(
        self,
        name: str,
        help: str,
        *,
        privacy: Privacy = Privacy.QUIET,
        example: str = "",
        more: str = "",
        topic: str = "",
        hidden: bool = False,
        anywhere: bool = False,
        admins_only: bool = False,
    ) -> Callable[[Handler[A]], Handler[A]]:
        """A decorator for a handler, whose parameter `args` declares the options. See also `Command`."""

        def register(handler: Handler[A]) -> Handler[A]:
            arguments: type[Arguments] = get_type_hints(handler)["args"]
            options = tuple(each.option for each in arguments.declared())
            self.commands[name] = Command(
                name,
                help,
                options,
                privacy,
                example,
                more,
                topic or self._topic,
                hidden,
                anywhere,
                admins_only,
            )
            self.handlers[name] = arguments, handler
            return handler

        return register

    async def run(self, ctx: Context, reply: Replies) -> PendingQuestion | None:
        arguments, handler = self.handlers[ctx.call.name]
        return await handler(ctx, arguments(ctx.call.values), reply)

    async def complete(self, ctx: Context, option: str) -> Sequence[Suggestion]:
        arguments, _ = self.handlers[ctx.call.name]
        for each in arguments.declared():
            if each.option.name == option and each.complete:
                typed = ctx.call.values.get(option, "").strip()[:MAX_TYPED]
                return await each.complete(ctx, arguments(ctx.call.values), typed)
        return ()
