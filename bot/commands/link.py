"""`link` and `unlink`: one person with several accounts."""

from collections.abc import Sequence

from bot.chat.messages import Choice, Code, Message, Privacy, Text, Typed, YesNo, joined, lines
from bot.commands.common import codes
from bot.delivery.announcement import Announcement
from bot.dispatch import Arguments, Context, Registry, Replies, TextOption
from bot.games import linking
from bot.games.game_with_players import user_of
from bot.runtime.transaction import Transaction
from club.challenge import new_code
from club.durations import MINUTE, in_words
from club.people import Person
from storage.clubs import Purpose
from storage.pending import PendingQuestion

registry = Registry("You")
LIFETIME = 10 * MINUTE
_RATINGS = "Of two ratings in one list, the one with more games counts."


class LinkArgs(Arguments):
    code = TextOption("The code that your other account was given", positional=True, spaces=True, limit=40)
    account = TextOption("Which account the bot has asked about", hidden=True)


@registry.command(
    "link",
    "Join your accounts, such as one on Discord and one on Matrix",
    privacy=Privacy.SECRET,
    more=f"It gives a code that lasts {in_words(LIFETIME)}. Send “link CODE” from your other account, and "
    f"say yes on the first. Games, holidays, blocks, bars and settings then follow you. {_RATINGS}",
)
async def link(ctx: Context, args: LinkArgs, reply: Replies) -> None:
    if ctx.confirmed and args.account:
        await _complete(ctx, reply, int(args.account))
    elif args.code:
        await _present_code(ctx, reply, args.code)
    else:
        await _give_code(ctx, reply)


@registry.command(
    "unlink",
    "Part this account from your others",
    privacy=Privacy.SECRET,
    more="Each account keeps the games and entries that it began, and the ratings that it has played on. "
    "Both keep your settings, blocks, bars and holidays.",
)
async def unlink(ctx: Context, args: Arguments, reply: Replies) -> None:
    async with ctx.transaction() as tx:
        for other in await linking.unlink(tx, ctx.person):
            await _tell(tx, other, (_described(ctx.person), " is no longer linked to this account."))
    reply.say("This account stands alone again, with the games and entries that it began.")


async def _give_code(ctx: Context, reply: Replies) -> None:
    async with ctx.transaction() as tx:
        code = (await codes.issue(ctx, tx, Purpose.LINK, LIFETIME)).code
    accounts = await ctx.read.people.accounts(ctx.person.id)
    text = lines(
        codes.told(code, "link", f"Within {in_words(LIFETIME)}, your other account"),
        "I will then ask you for a yes. Give the code to nobody: a linked account can move in your games.",
        ("Linked so far: ", joined(", ", map(_described, accounts)), ".") if len(accounts) > 1 else None,
    )
    reply.say(text, extra={"code": code})


async def _present_code(ctx: Context, reply: Replies, code: str) -> None:
    async with ctx.transaction() as tx:
        invitation = await codes.redeem(
            ctx, tx, Purpose.LINK, code, "Ask for a new one from your other account."
        )
        first = await tx.tables.people.get(invitation.account)
        await linking.require_linkable(tx.tables, first, ctx.person)
        asked, values = new_code(ctx.store.rng, 3), {"account": str(ctx.person.account_id)}
        await tx.tables.questions.ask(
            PendingQuestion(asked, first.id, None, "link an account", "link", values, tx.now)
        )
        question = lines(
            (
                _described(ctx.person),
                " has sent your code. Is that you? It will be able to move in your games.",
            ),
            f"This account’s settings will hold for both. {_RATINGS}",
        )
        choices = (
            Choice("Yes", f"confirm {asked}", typed="confirm", tone="danger", answer=YesNo(True, first.id)),
            Choice("No", f"decline {asked}", typed="decline", answer=YesNo(False, first.id)),
        )
        await _tell(tx, first, question, choices)
    reply.say(
        "Now say yes as ",
        _described(first),
        ": answer my direct message there, or type ",
        Typed("confirm"),
        ".",
    )


async def _complete(ctx: Context, reply: Replies, account: int) -> None:
    async with ctx.transaction() as tx:
        second = await tx.tables.people.get(account)
        await linking.link(tx, ctx.person, second)
        undo = " If that is not you, type ", Typed("unlink"), "."
        await _tell(tx, second, ("This account is now linked to ", _described(ctx.person), ".", undo))
    reply.say("Linked to ", _described(second), ". Your games now follow you on both.", replaces=True)


def _described(person: Person) -> Text:
    """With the account's id, since anyone can take any name."""
    return person.name, f" on {person.platform.capitalize()} (", Code(person.account or ""), ")"


async def _tell(tx: Transaction, to: Person, text: Text, choices: Sequence[Choice] = ()) -> None:
    notice = Announcement(Message(lines(text), notify=(user_of(to),), choices=tuple(choices)))
    await tx.announce(notice, platform=to.platform, stream=f"link {to.account_id}", person=to.account_id)
