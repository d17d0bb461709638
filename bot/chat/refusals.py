"""The one place where a refusal becomes a reply."""

from collections.abc import Sequence

from bot.chat.messages import Choice, Code, Message, Privacy, Text, Typed, joined, parts
from rules import Ambiguous, Refusal, RulesError


class FormattedRefusal(Refusal):
    """A refusal that needs more than plain sentences: names, times or choices."""

    def __init__(self, *text: Text, choices: Sequence[Choice] = (), secret: bool = False) -> None:
        super().__init__("".join(map(str, parts(*text))))
        privacy = Privacy.SECRET if secret else Privacy.QUIET
        self.message = Message(parts(*text), ok=False, privacy=privacy, choices=tuple(choices))


REFUSALS = (FormattedRefusal, Refusal, RulesError)


def refusal_reply(error: FormattedRefusal | Refusal | RulesError) -> Message:
    if not isinstance(error, FormattedRefusal | RulesError):
        commands = joined(" or ", map(Typed, error.commands))
        error = FormattedRefusal(error.reason, commands and ("\nType ", commands))
    elif isinstance(error, RulesError):
        lead = "\nChoose one: " if isinstance(error, Ambiguous) else "\nTry: "
        error = FormattedRefusal(
            error.reason, error.suggestions and (lead, joined(", ", map(Code, error.suggestions)))
        )
    return error.message
