"""Proposed results. An admin or organiser who enters their own game's result needs their opponent's yes."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from bot.chat.messages import Choice, Message, Text, YesNo, lines, parts
from bot.delivery.announcement import Announcement
from bot.games import notices
from bot.games.game_with_players import name_of, reachable, user_of, with_players
from bot.games.text import because
from bot.runtime.transaction import Store, Transaction
from club.challenge import new_code
from club.people import Person
from club.powers import Actor
from club.proposals import Proposal, ProposalAnswer
from club.tournament.values import Pairing, Verdict
from rules import Refusal
from storage.database import Tables
from storage.session import Conflict


async def propose(
    tx: Transaction,
    rng: Random,
    actor: Actor,
    pairing: Pairing,
    verdict: Verdict,
    community: int,
    place: int,
    tournament: int | None = None,
    reason: str = "",
) -> None:
    """Store the result that `actor` has entered for their own game, and ask their opponent to accept it."""
    tables = tx.tables
    people = await tables.people.many(pairing.players, community)
    me, opponent = people[actor.person], people[pairing.opponent(actor.person)]
    if not reachable(opponent):
        raise Refusal("That is your own game, and your opponent has left. Ask an admin who is not playing.")
    game = await tables.games.get(pairing.game) if pairing.game else None
    proposal = Proposal(
        code=new_code(rng, 3),
        community=community,
        place=place,
        proposer=me.id,
        by_admin=actor.admin,
        pairing=pairing,
        verdict=verdict,
        made_at=tx.now,
        stage=game.stage if game else None,
        tournament=tournament,
        reason=reason,
        needs_code=bool(game and (game.offers or game.declined)),
    )
    earlier = await tables.proposals.about(proposal.subject)
    proposal = proposal.following(earlier)
    await tables.proposals.put(proposal)
    text = lines(
        (
            name_of(me),
            f" proposes a result for their own game: {await words(tables, proposal)}.",
            because(reason),
        ),
        ("Nothing changes unless ", name_of(opponent), ", or an admin who is not playing, accepts it."),
    )
    choices = (
        Choice(
            "Accept the result", f"accept {proposal.code}", tone="danger", answer=YesNo(True, opponent.id)
        ),
        Choice("Decline", f"decline {proposal.code}", answer=YesNo(False, opponent.id)),
    )
    repeated = earlier is not None and earlier.stage == proposal.stage
    pinged = not (repeated or await tables.people.blocks(opponent.id, me.id))
    await _tell(tx, proposal, text, to=opponent if pinged else None, choices=choices)


async def open_of(store: Store, person: int) -> list[Proposal]:
    """The proposals that a person has made or been sent, and that can still be answered."""
    return [
        each for each in await store.read.proposals.of(person) if await stands(store.read, each, store.now())
    ]


async def open_here(store: Store, community: int, code: str) -> Proposal | None:
    """The community's proposal with this code, if it can still be answered."""
    proposal = await store.read.proposals.coded(code)
    if proposal is None or proposal.community != community:
        return None
    return proposal if await stands(store.read, proposal, store.now()) else None


async def stands(tables: Tables, proposal: Proposal, now: float) -> bool:
    """Whether a proposal is still open, and its game has not changed since it was made."""
    if not proposal.is_open(now):
        return False
    if proposal.pairing.game:
        game = await tables.games.get(proposal.pairing.game)
        return game is not None and game.stage == proposal.stage
    assert proposal.tournament is not None
    return proposal.pairing in (await tables.tournaments.get(proposal.tournament)).event.pairings


async def take(tx: Transaction, proposal: Proposal) -> None:
    """Remove a proposal that is being answered, or raise Conflict if it no longer stands."""
    if not await stands(tx.tables, proposal, tx.now):
        raise Conflict
    await tx.tables.proposals.remove(proposal)


async def close(store: Store, proposal: Proposal, person: int, answer: ProposalAnswer) -> None:
    """`person` declines or withdraws a proposal."""
    async with store.transaction() as tx:
        await take(tx, proposal)
        await tx.tables.proposals.put(replace(proposal, answer=answer))
        declined = answer is ProposalAnswer.DECLINED
        news = f" {'declines' if declined else 'withdraws'} the result {await words(tx.tables, proposal)}."
        people = await tx.tables.people.many((person, proposal.proposer), proposal.community)
        await _tell(
            tx, proposal, name_of(people[person]), news, to=people[proposal.proposer] if declined else None
        )


async def words(tables: Tables, proposal: Proposal) -> str:
    """The result in words, such as “1–0, a win for ann over bob, in round 2 of Cup”."""
    pairing, verdict = proposal.pairing, proposal.verdict
    white, black = [(await tables.people.get(person, proposal.community)).name for person in pairing.players]
    names = {pairing.white: white, pairing.black: black}
    if winner := replace(pairing, verdict=verdict).winner:
        text = f"{verdict.label}, a win for {names[winner]} over {names[pairing.opponent(winner)]}"
    elif verdict.played or proposal.tournament is not None:
        text = f"{verdict.label} between {white} and {black}"
    else:
        text = f"“Aborted” between {white} and {black}"
    if proposal.tournament is None:
        return text
    event = (await tables.tournaments.get(proposal.tournament)).event
    return f"{text}, in round {pairing.round} of {event.name}"


async def _tell(
    tx: Transaction, proposal: Proposal, *text: Text, to: Person | None, choices: Sequence[Choice] = ()
) -> None:
    """Announce in the game's places or, if the pairing has no game, where its players would have had it."""
    tables, extra = tx.tables, {"proposal": proposal.code} if choices else None
    if game := proposal.pairing.game and await tables.games.get(proposal.pairing.game):
        return await notices.tell(
            tx, await with_players(tables, game), text, to=to, choices=choices, extra=extra
        )
    message = Message(parts(text), choices=tuple(choices), extra=extra)
    assert proposal.tournament is not None
    seats, stream = (
        (await tables.tournaments.get(proposal.tournament)).seats,
        f"tournament {proposal.tournament}",
    )
    for seat in {seats[person].place: seats[person] for person in proposal.pairing.players}.values():
        here = to and to.id in seats and seats[to.id].place == seat.place
        notify = (
            (user_of(await tables.people.get(seats[to.id].account, seat.community)),) if to and here else ()
        )
        copy = Announcement(replace(message, notify=notify))
        await tx.announce(copy, platform=seat.platform, stream=stream, place=seat.place)
