"""The bot's questions that a person can still answer."""

from bot.dispatch import Context
from club.durations import HOUR
from storage.pending import PendingQuestion

QUESTION_LIFETIME = HOUR
"""For a question that is about no game. The others last until their game changes."""


async def open_questions(ctx: Context) -> list[PendingQuestion]:
    """The sender's questions that have not lapsed, and that can be answered here."""
    return [
        each
        for each in await ctx.read.questions.current(ctx.person.id)
        if each.game or (each.community in (None, ctx.community.id) and is_recent(each, ctx.now()))
    ]


def is_recent(question: PendingQuestion, now: float) -> bool:
    return 0 <= now - question.asked_at < QUESTION_LIFETIME
