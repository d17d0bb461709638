"""Links accounts into one person, and parts them again. Games and entries go with their accounts."""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat.limits import MAX_ACCOUNTS
from bot.games import attendance, challenges
from bot.runtime.transaction import Transaction
from club.people import Person
from club.tournament.regroup import Owners, entered_twice, regrouped
from club.training.learner import merged
from rules import Refusal
from storage.database import Tables


async def require_linkable(tables: Tables, first: Person, second: Person) -> None:
    if first.id == second.id:
        raise Refusal(
            "That code is this account's own, or of one that is linked to it. Use it from the other."
        )
    if first.account is None or second.account is None:
        raise Refusal("The other account has been forgotten. Begin again.", "link")
    if (
        len([*await tables.people.accounts(first.id), *await tables.people.accounts(second.id)])
        > MAX_ACCOUNTS
    ):
        raise Refusal(f"One person can have at most {MAX_ACCOUNTS} accounts. Part one first.", "unlink")
    if any(game.color_of(second.id) for game in await tables.games.going(first.id)):
        raise Refusal("Those two accounts are playing each other. Link them when that game is over.")
    theirs = {each.id for each in await tables.tournaments.of(second.id) if not each.event.over}
    if any(each.id in theirs for each in await tables.tournaments.of(first.id)):
        raise Refusal("Those two accounts are both in one tournament. Link them when it is over.")


async def link(tx: Transaction, first: Person, second: Person) -> None:
    """The first person's settings hold."""
    tables = tx.tables
    await require_linkable(tables, first, second)
    for challenge in await tables.challenges.of(first.id):
        if second.id in (challenge.challenger, challenge.opponent):
            await challenges.close(tx, challenge, "The challenge is closed.")
    accounts = [*await tables.people.accounts(first.id), *await tables.people.accounts(second.id)]
    await tables.links.absorb(second.id, first.id)
    await tables.links.share_marks(accounts)
    learners = [await tables.learners.get(each.id) for each in (first, second)]
    await tables.learners.save(first.id, merged(*learners))
    await _regroup(tables, accounts, {each.account_id: first.id for each in accounts})


async def unlink(tx: Transaction, person: Person) -> list[Person]:
    """Part one account from the others, and return those.

    Both sides keep the settings, progress, blocks, bars and holidays.
    """
    tables = tx.tables
    accounts = await tables.people.accounts(person.id)
    others = {each.account_id: each for each in accounts if each.account_id != person.account_id}
    if not others:
        raise Refusal("This account is linked to no other.", "link")
    rest = person.id if person.id in others else next(iter(others))
    newcomer = person.account_id if rest == person.id else rest
    await tables.links.share(person.id, newcomer)
    await tables.people.set_preferences(newcomer, person.preferences)
    learners = [await tables.learners.get(each) for each in (newcomer, person.id)]
    await tables.learners.save(newcomer, merged(*learners))
    await _regroup(tables, accounts, dict.fromkeys(others, rest) | {person.account_id: person.account_id})
    return list(others.values())


async def _regroup(tables: Tables, accounts: Sequence[Person], after: Owners) -> None:
    before = {each.account_id: each.id for each in accounts}
    await tables.links.set_owners(after)
    events = {each.id: each for account in after for each in await tables.tournaments.of(account)}
    for stored in events.values():
        await tables.tournaments.save(stored, regrouped(stored.event, before, after))
    apart = [stored.id for stored in events.values() if entered_twice(stored.event, after)]
    await tables.links.reseat(after.keys(), attendance.COMMAND, apart)
    for old in {
        each.code: each for account in after for each in await tables.challenges.of(account)
    }.values():
        challenger = after.get(old.seat.account, old.challenger)
        opponent = after.get(old.invited.account, old.opponent) if old.invited else None
        await tables.challenges.remove(old)
        await tables.challenges.add(replace(old, challenger=challenger, opponent=opponent))
