"""A refusal whose reason needs a message's parts: names, times, commands or buttons."""

from collections.abc import Sequence

from bot.chat.messages import Choice, GameBrief, Message, Privacy, Text, Typed, joined, parts
from rules import Refusal


class FormattedRefusal(Refusal):
    def __init__(
        self, *text: Text, choices: Sequence[Choice] = (), secret: bool = False, game: GameBrief | None = None
    ) -> None:
        privacy = Privacy.SECRET if secret else Privacy.QUIET
        self.message = Message(parts(*text), ok=False, privacy=privacy, choices=tuple(choices), game=game)
        super().__init__("".join(map(str, self.message.text)))


def type_next(*commands: str) -> Text:
    """The last line of a refusal, which says what the reader can type instead."""
    return commands and ("\nType ", joined(" or ", map(Typed, commands)))
