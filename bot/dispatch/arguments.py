"""A command's options, declared once as a class whose attributes are their typed values.

class LendArgs(Arguments):
    amount = required(TextOption("How much", positional=True))  # args.amount is a str
    hours = NumberOption("How many hours")  # args.hours is an int, or None if it was left out
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Any, Generic, Self, TypeVar, cast, overload

from bot.chat.command_spec import Kind, Option
from bot.chat.interfaces import Suggestion
from bot.dispatch.context import Context

T = TypeVar("T")
E = TypeVar("E", bound=StrEnum)

Completer = Callable[[Context, Any, str], Awaitable[Sequence[Suggestion]]]
"""Gets the request, the command's arguments so far, and what has been typed of the option."""


class Argument(Generic[T]):
    """An attribute of an `Arguments` class. It takes its option's name from the attribute's."""

    kind = Kind.TEXT

    def __init__(
        self,
        help: str,
        *,
        positional: bool = False,
        spaces: bool = False,
        choices: tuple[str, ...] = (),
        bounds: tuple[int, int] | None = None,
        hidden: bool = False,
        limit: int = 200,
        record: bool = False,
        prose: bool = False,
        complete: Completer | None = None,
    ) -> None:
        """All but `complete` are as in `Option`."""
        self.complete = complete
        self.option = Option(
            "",
            help,
            self.kind,
            positional=positional,
            spaces=spaces,
            choices=choices,
            bounds=bounds,
            suggested=bool(complete),
            hidden=hidden,
            limit=limit,
            record=record,
            prose=prose,
        )

    def __set_name__(self, owner: object, name: str) -> None:
        self.named(name.removesuffix("_"))  # The underscore is for a keyword, such as `from_`.

    def named(self, name: str) -> Self:
        if self.option.name not in ("", name):
            raise ValueError(f"The option {self.option.name} cannot also be called {name}.")
        self.option = replace(self.option, name=name)
        return self

    @overload
    def __get__(self, arguments: None, owner: object) -> Self: ...
    @overload
    def __get__(self, arguments: Arguments, owner: object) -> T: ...
    def __get__(self, arguments: Arguments | None, owner: object) -> object:
        if arguments is None:
            return self
        text = arguments._texts.get(self.option.name)
        return None if text is None else self._convert(text)

    def _convert(self, text: str) -> object:
        return text


class TextOption(Argument[str | None]):
    pass


class PersonOption(Argument[str | None]):
    """Its value is the word that names the person. `Context.person_named` finds them."""

    kind = Kind.PERSON


class NumberOption(Argument[int | None]):
    kind = Kind.NUMBER

    def _convert(self, text: str) -> int:
        return int(text)


class FlagOption(Argument[bool | None]):
    kind = Kind.FLAG

    def _convert(self, text: str) -> bool:
        return text == "yes"


class EnumOption(Argument[E | None]):
    def __init__(self, members: type[E], help: str, *, positional: bool = False) -> None:
        super().__init__(help, positional=positional, choices=tuple(members))
        self._members = members

    def _convert(self, text: str) -> E:
        return self._members(text)


def required(argument: Argument[T | None]) -> Argument[T]:
    """The command is refused without this option, so its value is never None."""
    argument.option = replace(argument.option, required=True)
    return cast(Argument[T], argument)


class Arguments:
    """The values of one call. A command without options uses this class itself."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        """`texts` come from `parser.checked`, except while an option is being completed."""
        self._texts = texts

    @classmethod
    def declared(cls) -> list[Argument[Any]]:
        return [each for each in vars(cls).values() if isinstance(each, Argument)]

    @property
    def given(self) -> set[str]:
        """The names of the options that were given."""
        return set(self._texts)
