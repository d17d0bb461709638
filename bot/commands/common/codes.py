"""Secret codes that work once, for linking an account or joining a club."""

import re

from bot.chat.limits import NEW_CODES, TRIED_CODES
from bot.chat.messages import Code, Text
from bot.dispatch import Context
from bot.runtime.transaction import Transaction
from club.challenge import new_code
from rules import Refusal
from storage.clubs import ClubMember, IssuedCode, Purpose

_TEN_CHARACTERS = 9
"""As the attempt of `new_code`. There are 2 × 10¹¹ such codes."""


async def issue(
    ctx: Context, tx: Transaction, purpose: Purpose, lifetime: float, host: ClubMember | None = None
) -> IssuedCode:
    ctx.spend(NEW_CODES)
    code = new_code(ctx.store.rng, _TEN_CHARACTERS)
    issued = IssuedCode(code, purpose, ctx.person.account_id, tx.now + lifetime, host)
    await tx.tables.invitations.add(issued)
    return issued


def told(code: str, command: str, sender: str) -> Text:
    """Not as a line to type, since it may be sent on a platform that spells commands in another way."""
    return "The code is ", Code(code), f". {sender} should send it with my “{command}” command."


async def redeem(ctx: Context, tx: Transaction, purpose: Purpose, typed: str, advice: str) -> IssuedCode:
    """The code stays good if the transaction is rolled back."""
    ctx.spend(TRIED_CODES)
    issued = await tx.tables.invitations.take(re.sub(r"[\W_]", "", typed.lower()), purpose, tx.now)
    if issued is None:
        raise Refusal(f"That code is wrong, used or too old. {advice}")
    return issued
