"""Asking a player for their yes to a result that their opponent has entered."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.chat.messages import Choice, Message, Text, YesNo, lines, parts
from bot.dispatch.context import Context
from bot.games import lifecycle
from bot.games.game_with_players import name_of, reachable, seat, user_of
from bot.runtime.transaction import Announcement, Transaction
from club.challenge import new_code
from club.people import Person
from club.proposals import Proposal, ProposalAnswer
from club.tournament.values import Pairing, Verdict
from rules import Refusal
from storage.database import Tables
from storage.session import Conflict


async def propose(
    ctx: Context, change: Transaction, pairing: Pairing, verdict: Verdict, place: int, tournament: int | None
) -> None:
    tables, me = change.tables, ctx.person
    opponent = await tables.people.get(
        pairing.opponent(me.id), ctx.about.game.community if ctx.about else ctx.community.id
    )
    if not reachable(opponent):
        raise Refusal("That is your own game, and your opponent has left. Ask an admin who is not playing.")
    game = await tables.games.get(pairing.game) if pairing.game else None
    proposal = Proposal(
        code=new_code(ctx.app.rng, 3),
        community=ctx.community.id,
        place=place,
        proposer=me.id,
        by_admin=ctx.request.admin,
        pairing=pairing,
        verdict=verdict,
        made_at=change.now,
        stage=game.stage if game else None,
        tournament=tournament,
        needs_code=bool(game and (game.offers or game.declined)),
    )
    earlier = await tables.proposals.about(proposal.subject)
    proposal = proposal.following(earlier)
    await tables.proposals.put(proposal)
    text = lines(
        (name_of(me), f" proposes a result for their own game: {await words(tables, proposal)}."),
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
    await _tell(change, proposal, text, to=opponent if pinged else None, choices=choices)


async def open_of(ctx: Context) -> list[Proposal]:
    """Those that the sender has made or been sent, and that can still be answered."""
    found = await ctx.read.proposals.of(ctx.person.id)
    return [each for each in found if await stands(ctx.read, each, ctx.app.now())]


async def open_here(ctx: Context, code: str) -> Proposal | None:
    """The one with this code, if it is of the sender's community and can still be answered."""
    proposal = await ctx.read.proposals.coded(code)
    if proposal is None or proposal.community != ctx.community.id:
        return None
    return proposal if await stands(ctx.read, proposal, ctx.app.now()) else None


async def stands(tables: Tables, proposal: Proposal, now: float) -> bool:
    if not proposal.is_open(now):
        return False
    if proposal.pairing.game:
        game = await tables.games.get(proposal.pairing.game)
        return game is not None and game.stage == proposal.stage
    assert proposal.tournament is not None
    return proposal.pairing in (await tables.tournaments.get(proposal.tournament)).event.pairings


async def take(change: Transaction, proposal: Proposal) -> None:
    """Use up a proposal that is being accepted."""
    if not await stands(change.tables, proposal, change.now):
        raise Conflict
    await change.tables.proposals.remove(proposal)


async def close(ctx: Context, proposal: Proposal, answer: ProposalAnswer) -> None:
    async with ctx.change() as change:
        await take(change, proposal)
        await change.tables.proposals.put(replace(proposal, answer=answer))
        declined = answer is ProposalAnswer.DECLINED
        news = (
            f" {'declines' if declined else 'withdraws'} the result {await words(change.tables, proposal)}."
        )
        proposer = await change.tables.people.get(proposal.proposer, proposal.community)
        await _tell(change, proposal, name_of(ctx.person), news, to=proposer if declined else None)
    await ctx.acknowledge(f"{answer.capitalize()}.", proposal.place)


async def words(tables: Tables, proposal: Proposal) -> str:
    """Such as “1–0, a win for ann over bob, in round 2 of Cup”."""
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
    change: Transaction, proposal: Proposal, *text: Text, to: Person | None, choices: Sequence[Choice] = ()
) -> None:
    """Where the game is played or, if the bot has not started it, where its event is held."""
    tables, extra = change.tables, {"proposal": proposal.code} if choices else None
    if game := proposal.pairing.game and await tables.games.get(proposal.pairing.game):
        return await lifecycle.tell(
            change, await seat(tables, game), text, to=to, choices=choices, extra=extra
        )
    message = Message(parts(text), notify=(user_of(to),) if to else (), choices=tuple(choices), extra=extra)
    platform = (await tables.communities.get(proposal.community)).platform
    stream = f"tournament {proposal.tournament}"
    await change.announce(Announcement(message), platform=platform, stream=stream, place=proposal.place)
