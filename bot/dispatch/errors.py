"""The one place where a refusal or a failure becomes a reply."""

import logging

from bot.chat.messages import Code, Message, Typed, joined
from bot.chat.refusals import FormattedRefusal, type_next
from rules import Ambiguous, Refusal, RulesError
from storage.session import StorageError

log = logging.getLogger(__name__)


class DuplicateRequest(Exception):
    """This request has been acted on before. It gets no reply."""


def refusal_reply(refusal: Refusal) -> Message:
    if isinstance(refusal, FormattedRefusal):
        return refusal.message
    advice = type_next(*refusal.commands)
    if isinstance(refusal, RulesError) and refusal.suggestions:
        lead = "\nChoose one: " if isinstance(refusal, Ambiguous) else "\nTry: "
        advice = lead, joined(", ", map(Code, refusal.suggestions))
    return FormattedRefusal(refusal.reason, advice).message


def failure_reply(error: Exception) -> Message:
    """Log an error that is not the sender's fault, and return what to tell them."""
    if isinstance(error, StorageError):
        log.error("A command could not be saved. %s", error)
        cause = "I cannot use my database just now, so nothing was changed."
    else:
        log.error("A command failed.", exc_info=error)
        cause = "Something went wrong on my side."
    advice = " Look at ", Typed("board"), " and try again; if it lasts, tell whoever hosts me."
    return FormattedRefusal(cause, advice).message
