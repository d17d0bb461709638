"""Refusals: input that was not accepted, with the reason in a player's words."""

from collections.abc import Iterable


class Refusal(Exception):
    """The base class of every refusal in the program.

    `reason` is one or more plain sentences. `commands` are lines to type next, without a platform's prefix.
    """

    def __init__(self, reason: str, *commands: str) -> None:
        super().__init__(reason)
        self.reason = reason
        self.commands = commands


class RulesError(Refusal):
    """A refusal by the rules. `suggestions` are inputs that would be accepted."""

    def __init__(self, reason: str, suggestions: Iterable[str] = ()) -> None:
        super().__init__(reason)
        self.suggestions = tuple(suggestions)

    def __str__(self) -> str:
        return f"{self.reason} Try: {', '.join(self.suggestions)}" if self.suggestions else self.reason


class Unreadable(RulesError):
    """The text is not a move, a position or a record at all."""


class Illegal(RulesError):
    """The text was understood, and the rules forbid it."""


class Ambiguous(RulesError):
    """The text fits several things; the suggestions are the choices."""


def excerpt(text: str, limit: int = 40) -> str:
    """A user's text, on one line and short enough to quote in a refusal."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text[: limit * 4]).split())
    return line if len(line) <= limit and len(text) <= limit * 4 else line[: limit - 1] + "…"
