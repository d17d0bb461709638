"""What a module adds to the bot: commands, completions, timers, drawings and things to forget."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, TypeVar

from bot.chat.command_spec import Command, Option
from bot.chat.interfaces import Suggestion
from bot.chat.messages import File
from bot.dispatch.context import Context
from bot.runtime.app import App
from bot.runtime.transaction import Transaction
from club.people import Person

Handler = Callable[[Context], Awaitable[None]]
Completer = Callable[[Context, str], Awaitable[Sequence[Suggestion]]]
Job = Callable[[App, str], Awaitable[None]]
Drawing = Callable[[App, str], Awaitable[Sequence[File]]]
Eraser = Callable[[Transaction, Person], Awaitable[None]]
F = TypeVar("F")


def _entering(table: dict[str, Any], *keys: str) -> Callable[[F], F]:
    def enter(function: F) -> F:
        table.update(dict.fromkeys(keys, function))
        return function

    return enter


class Registry:
    def __init__(self, included: Iterable[Registry] = ()) -> None:
        self.commands: dict[str, Command] = {}
        self.handlers: dict[str, Handler] = {}
        self.completers: dict[str, Completer] = {}
        self.timers: dict[str, Job] = {}
        self.drawings: dict[str, Drawing] = {}
        self.erasers: list[Eraser] = []
        for other in included:
            self.commands |= other.commands
            self.handlers |= other.handlers
            self.completers |= other.completers
            self.timers |= other.timers
            self.drawings |= other.drawings
            self.erasers += other.erasers

    def command(self, name: str, help: str, *options: Option, **more: Any) -> Callable[[Handler], Handler]:
        """Declare a command; `more` are the other fields of `Command`."""
        self.commands[name] = Command(name, help, options, **more)
        return _entering(self.handlers, name)

    def completer(self, *options: str) -> Callable[[Completer], Completer]:
        """Complete an option, named as `game` for every command or as `move.move` for one."""
        return _entering(self.completers, *options)

    def timer(self, *kinds: str) -> Callable[[Job], Job]:
        """Run with the timer's subject when it is due. It may run again, so it must look before it acts."""
        return _entering(self.timers, *kinds)

    def drawing(self, kind: str) -> Callable[[Drawing], Drawing]:
        """Draw the files of an `Announcement.drawing` at delivery."""
        return _entering(self.drawings, kind)

    def eraser(self, erase: Eraser) -> Eraser:
        """Run inside the transaction in which a person is forgotten."""
        self.erasers.append(erase)
        return erase
