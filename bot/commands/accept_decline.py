"""`accept`, `decline` and `cancel`, for challenges, offers and proposed results.

`decline` is also the no to a question from the bot.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.chat.completions import described
from bot.chat.interfaces import Suggestion
from bot.chat.messages import Choice, Typed, lines
from bot.chat.refusals import FormattedRefusal
from bot.commands.common import after_restore, rulings
from bot.commands.common.game_actions import accept_challenge, accept_offer
from bot.commands.common.options import GAME
from bot.commands.common.questions import open_questions
from bot.commands.common.select_game import GOING, MAX_LISTED, code_in, pointed_at, select_game, side_of
from bot.dispatch import Arguments, Context, EnumOption, Registry, Replies, TextOption
from bot.games import challenges, offers, open_challenges, proposals
from bot.games.game_with_players import name_of
from club.challenge import Challenge
from club.game import Offer, Status
from club.proposals import Proposal, ProposalAnswer
from rules import Refusal, excerpt

registry = Registry("Starting")


@dataclass(frozen=True, slots=True)
class _Pending:
    """A challenge, an offer or a result that waits for an answer."""

    code: str
    other: int | None
    here: bool
    """Whether it belongs to this community, or is offered in it."""
    what: Challenge | Offer | Proposal
    title: str
    game: str | None = None

    @property
    def line(self) -> str:
        return f"{self.code} {self.what}" if isinstance(self.what, Offer) else self.code


async def _complete_code(ctx: Context, args: Arguments, typed: str) -> Sequence[Suggestion]:
    pending = await (_outgoing(ctx) if ctx.call.name == "cancel" else _incoming(ctx))
    labels = await _labels(ctx, pending)
    return [
        described(each.code, label.replace(f" {each.code}", "", 1))
        for each, label in zip(pending, labels, strict=True)
        if typed.lower() in label.lower()
    ]


class AnswerArgs(Arguments):
    code = TextOption(
        "The challenge's code, the game's id, or @ the other player",
        positional=True,
        complete=_complete_code,
        limit=300,
    )
    offer = EnumOption(Offer, "Which offer, where a game has two", positional=True)
    game = GAME

    @property
    def bare_code(self) -> str:
        return code_in(self.code or "")


@registry.command("accept", "Accept a challenge, a draw, a takeback or a result")
async def accept(ctx: Context, args: AnswerArgs, reply: Replies) -> None:
    if proposal := await _named_by_an_admin(ctx, args):
        return await rulings.accept_proposal(ctx, reply, proposal)
    pending = await _choose(ctx, args, await _incoming(ctx), "accept")
    if isinstance(pending.what, Proposal):
        # A person's bare `accept` may be for a challenge or an offer that the proposer has just withdrawn.
        bare_will_do = ctx.app.mode.scripted and pending.what.takes_a_bare_yes(ctx.now())
        if not (args.bare_code == pending.code or bare_will_do):
            text = f"{pending.title} needs a yes with its code: ", Typed(f"accept {pending.code}")
            raise FormattedRefusal(text, secret=not pending.here)
        await rulings.accept_proposal(ctx, reply, pending.what)
    elif isinstance(pending.what, Challenge):
        await accept_challenge(ctx, reply, pending.what)
    else:
        await accept_offer(ctx, reply, reply.about(await select_game(ctx, pending.code, GOING)), pending.what)


@registry.command("decline", "Decline a challenge, a draw, a takeback or a result")
async def decline(ctx: Context, args: AnswerArgs, reply: Replies) -> None:
    if proposal := await _named_by_an_admin(ctx, args):
        await proposals.close(ctx.store, proposal, ctx.person.id, ProposalAnswer.DECLINED)
        return await reply.acknowledge("Declined.", place=proposal.place)
    addressed = [each for each in await _incoming(ctx) if not _is_open(each)]
    asked = await open_questions(ctx)
    if asked and addressed and not args.given:
        options = [(each.code, f"my question, to {each.about}") for each in asked]
        options += zip([each.line for each in addressed], await _labels(ctx, addressed), strict=True)
        raise _which("decline", options, secret=True)
    meant = [each for each in asked if args.bare_code in ("", each.code)]
    if (args.code or not addressed) and len(meant) == 1:
        async with ctx.transaction() as tx:
            await tx.tables.questions.drop(ctx.person.id, meant[0].game)
        return reply.say("Very well: I have done nothing.", replaces=True)
    await _drop(ctx, reply, await _choose(ctx, args, addressed, "decline"), own=False)


@registry.command("cancel", "Withdraw your own challenge or offer")
async def cancel(ctx: Context, args: AnswerArgs, reply: Replies) -> None:
    await _drop(ctx, reply, await _choose(ctx, args, await _outgoing(ctx), "cancel"), own=True)


async def _drop(ctx: Context, reply: Replies, pending: _Pending, *, own: bool) -> None:
    """Withdraw the sender's `own` challenge, offer or result, or else decline someone else's."""
    what, done = pending.what, "Withdrawn." if own else "Declined."
    if isinstance(what, Offer):
        seated = reply.about(await select_game(ctx, pending.code, GOING))
        await offers.drop(ctx.store, seated, what, side_of(ctx, seated.game), own=own)
        return await reply.acknowledge(done)
    if isinstance(what, Proposal):
        answer = ProposalAnswer.WITHDRAWN if own else ProposalAnswer.DECLINED
        await proposals.close(ctx.store, what, ctx.person.id, answer)
    else:
        people = await ctx.read.people.seated(what.seats)
        challenger = people[what.seat]
        me = people[what.invited] if what.invited and not own else challenger
        news = " withdraws the challenge." if own else (" declines ", name_of(challenger), "’s challenge.")
        async with ctx.transaction() as tx:
            await challenges.close(tx, what, name_of(me), news, to=None if own else challenger)
    await reply.acknowledge(done, place=_place_of(what, own=own))


def _place_of(what: Challenge | Proposal, *, own: bool) -> int:
    if isinstance(what, Proposal):
        return what.place
    return (what.seat if own else what.invited or what.seat).place


def _is_open(pending: _Pending) -> bool:
    return isinstance(pending.what, Challenge) and pending.what.opponent is None


def _is_from_the_lobby(ctx: Context, pending: _Pending) -> bool:
    return isinstance(pending.what, Challenge) and _is_open(pending) and not ctx.can_see(pending.what)


def _of_challenge(ctx: Context, challenge: Challenge, other: int | None) -> _Pending:
    here = ctx.can_see(challenge) or (challenge.opponent is None and challenge.challenger != ctx.person.id)
    return _Pending(challenge.code, other, here, challenge, challenge.terms.variant.name)


async def _offers(ctx: Context, *, own: bool) -> list[_Pending]:
    me = ctx.person.id
    return [
        _Pending(
            game.id,
            game.white + game.black - me,
            game.is_played_in(ctx.community.id),
            offer,
            game.variant.name,
            game.id,
        )
        for game in await ctx.read.games.going(me)
        for offer, color in game.offers
        if (game.player(color) == me) == own
    ]


async def _results(ctx: Context, *, own: bool) -> list[_Pending]:
    me, found = ctx.person.id, []
    for each in await proposals.open_of(ctx.store, me):
        if (each.proposer == me) == own:
            title, pairing = f"The result {await proposals.words(ctx.read, each)}", each.pairing
            found.append(
                _Pending(
                    each.code,
                    pairing.opponent(me),
                    each.community in ctx.community.fellows,
                    each,
                    title,
                    pairing.game,
                )
            )
    return found


async def _named_by_an_admin(ctx: Context, args: AnswerArgs) -> Proposal | None:
    """The proposed result that an admin names by its code, if they do not play in that game."""
    proposal = (
        await proposals.open_here(ctx.store, ctx.community.id, args.bare_code) if ctx.request.admin else None
    )
    return proposal if proposal and ctx.person.id not in proposal.pairing.players else None


async def _incoming(ctx: Context) -> list[_Pending]:
    anyones = await ctx.read.challenges.open_in([ctx.community.id])
    found = await ctx.read.challenges.of(ctx.person.id)
    found += [each for each in anyones if ctx.can_see(each)]
    found += [each.challenge for each in await open_challenges.offered(ctx.read, ctx.viewpoint, ctx.person)]
    named = await ctx.read.challenges.get(code_in(ctx.call.values.get("code", "")))
    if named and named.opponent is None and await _reaches(ctx, named):
        found.append(named)
    found = list({each.code: each for each in found}.values())
    others = [_of_challenge(ctx, each, each.challenger) for each in found if each.challenger != ctx.person.id]
    return others + await _offers(ctx, own=False) + await _results(ctx, own=False)


async def _reaches(ctx: Context, challenge: Challenge) -> bool:
    """Whether a challenge is offered here or, in a direct chat, where the sender asked to be notified."""
    if ctx.request.place.direct:
        return await open_challenges.subscribed_seat(ctx.read, challenge, ctx.person) is not None
    return await open_challenges.is_offered(ctx.read, challenge, ctx.viewpoint)


async def _outgoing(ctx: Context) -> list[_Pending]:
    found = await ctx.read.challenges.of(ctx.person.id)
    own = [_of_challenge(ctx, each, each.opponent) for each in found if each.challenger == ctx.person.id]
    return own + await _offers(ctx, own=True) + await _results(ctx, own=True)


async def _choose(ctx: Context, args: AnswerArgs, pending: list[_Pending], verb: str) -> _Pending:
    """The one of `pending` that the arguments or the request's place point at. Refuses if that is unclear."""
    word = args.code or args.game
    unsure = False
    if word and ctx.user_named(word):
        other = await ctx.person_named(word)
        pending = [each for each in pending if each.other == other.id]
    elif word:
        people = await ctx.read.people.many((each.other for each in pending if each.other), ctx.community.id)
        pending = [each for each in pending if code_in(word) in (each.code, each.game)] or [
            each for each in pending if each.other and people[each.other].name.casefold() == word.casefold()
        ]
    elif (game := await pointed_at(ctx, args.game, GOING)) and game.status is not Status.OVER:
        pending = [each for each in pending if each.game == game.id]
    else:
        pending = [each for each in pending if each.here] or pending
        # A challenge to the sender beats an open one. An offer beats nothing, since a draw cannot be undone.
        if all(isinstance(each.what, Challenge) for each in pending):
            pending = [each for each in pending if not _is_open(each)] or pending
            pending = [each for each in pending if not _is_from_the_lobby(ctx, each)] or pending
        else:
            unsure = await after_restore.may_mean_a_lost_game(ctx)
    if args.offer:
        pending = [each for each in pending if each.what == args.offer]
    if not pending:
        raise await _nothing_to(ctx, verb, word)
    if len(pending) > 1 or unsure:
        shown = pending[:MAX_LISTED]
        options = list(zip([each.line for each in shown], await _labels(ctx, shown), strict=True))
        raise _which(verb, options, secret=not all(each.here for each in shown))
    return pending[0]


def _which(verb: str, options: Sequence[tuple[str, str]], *, secret: bool) -> FormattedRefusal:
    """A refusal that lists the options. Each is the words to type after the verb, and a label."""
    listed = [(f"{verb} {words}", label) for words, label in options[:MAX_LISTED]]
    return FormattedRefusal(
        lines(f"Which do you want to {verb}?", *((Typed(line), " ", label) for line, label in listed)),
        choices=[Choice(label, line, typed="") for line, label in listed],
        secret=secret,
    )


async def _labels(ctx: Context, pending: Sequence[_Pending]) -> list[str]:
    people = await ctx.read.people.many((each.other for each in pending if each.other), ctx.community.id)
    return [
        each.title
        if isinstance(each.what, Proposal)
        else f"{each.title} {each.code}: {each.what if isinstance(each.what, Offer) else 'a game'} "
        f"with {people[each.other].name if each.other else 'anyone'}"
        for each in pending
    ]


async def _nothing_to(ctx: Context, verb: str, word: str | None) -> Refusal:
    challenge = await ctx.read.challenges.get(code_in(word)) if word else None
    if challenge and await open_challenges.is_offered(ctx.read, challenge, ctx.viewpoint):
        if verb == "cancel":
            return Refusal("Only the one who made a challenge can withdraw it.", "games")
        challenge.check_acceptor(ctx.person.id)
        return Refusal("That challenge is open to anyone, so there is no need to decline it.")
    if word and await proposals.open_here(ctx.store, ctx.community.id, code_in(word)):
        who = "its proposer" if verb == "cancel" else "the other player, or an admin who is not playing,"
        return Refusal(f"Only {who} can {verb} that result.")
    which = f" under “{excerpt(word)}”" if word else ""
    return Refusal(
        f"There is nothing for you to {verb}{which}. It may have been answered, or have lapsed.", "games"
    )
