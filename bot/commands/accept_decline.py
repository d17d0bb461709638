"""`accept`, `decline` and `cancel`: for challenges, offers and proposed results.

`decline` also says no to the bot.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.chat.command_spec import Option
from bot.chat.completions import described
from bot.chat.interfaces import Suggestion
from bot.chat.messages import Choice, Typed, lines
from bot.chat.refusals import FormattedRefusal
from bot.commands import adjudicate, play, resign_draw
from bot.commands.common import after_restore, select_game
from bot.commands.confirm import open_questions
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games import proposals
from bot.games.game_with_players import name_of
from club.challenge import Challenge
from club.game import Offer, Status
from club.proposals import Proposal, ProposalAnswer
from rules import Refusal, excerpt

features = Registry()

_CODE = Option(
    "code",
    "The challenge's code, the game's id, or @ the other player",
    positional=True,
    suggested=True,
    limit=300,
)
_OFFER = Option("offer", "Which offer, where a game has two", positional=True, choices=tuple(Offer))


@dataclass(frozen=True, slots=True)
class _Pending:
    """A challenge, an offer or a result that waits for an answer."""

    code: str
    other: int | None
    community: int
    what: Challenge | Offer | Proposal
    title: str
    game: str | None = None

    @property
    def line(self) -> str:
        return f"{self.code} {self.what}" if isinstance(self.what, Offer) else self.code


@features.command(
    "accept",
    "Accept a challenge, a draw, a takeback or a result",
    _CODE,
    _OFFER,
    select_game.GAME,
    topic="Starting",
)
async def accept(ctx: Context) -> None:
    if proposal := await _put_to_an_admin(ctx):
        return await adjudicate.accept(ctx, proposal)
    pending = await _choose(ctx, await _incoming(ctx), "accept")
    if isinstance(pending.what, Proposal):
        # A person's bare `accept` may be for a challenge or an offer that the proposer has just withdrawn.
        bare_will_do = ctx.app.scripted and pending.what.takes_a_bare_yes(ctx.app.now())
        if not (_code_given(ctx) == pending.code or bare_will_do):
            text = f"{pending.title} needs a yes with its code: ", Typed(f"accept {pending.code}")
            raise FormattedRefusal(text, secret=pending.community != ctx.community.id)
        await adjudicate.accept(ctx, pending.what)
    elif isinstance(pending.what, Challenge):
        await play.accept(ctx, pending.what)
    else:
        await resign_draw.accept_offer(ctx, await select_game.pick_by_id(ctx, pending.code), pending.what)


@features.command(
    "decline",
    "Decline a challenge, a draw, a takeback or a result",
    _CODE,
    _OFFER,
    select_game.GAME,
    topic="Starting",
)
async def decline(ctx: Context) -> None:
    if proposal := await _put_to_an_admin(ctx):
        return await proposals.close(ctx, proposal, ProposalAnswer.DECLINED)
    addressed = [each for each in await _incoming(ctx) if not _is_open(each)]
    asked = await open_questions(ctx)
    if asked and addressed and not ctx.values:
        options = [(each.code, f"my question, to {each.about}") for each in asked]
        options += zip([each.line for each in addressed], await _labels(ctx, addressed), strict=True)
        raise _which("decline", options, secret=True)
    if "code" in ctx.values or not addressed:
        code = _code_given(ctx)
        if (meant := [each for each in asked if code in ("", each.code)]) and len(meant) == 1:
            async with ctx.change() as change:
                await change.tables.questions.drop(ctx.person.id, meant[0].game)
            return ctx.say("Very well: I have done nothing.", replaces=True)
    pending = await _choose(ctx, addressed, "decline")
    if isinstance(pending.what, Proposal):
        return await proposals.close(ctx, pending.what, ProposalAnswer.DECLINED)
    if isinstance(pending.what, Offer):
        return await resign_draw.drop_offer(
            ctx, await select_game.pick_by_id(ctx, pending.code), pending.what, own=False
        )
    challenger = await ctx.read.people.get(pending.what.challenger, pending.community)
    async with ctx.change() as change:
        await play.close(
            change,
            pending.what,
            name_of(ctx.person),
            " declines ",
            name_of(challenger),
            "’s challenge.",
            to=challenger,
        )
    await ctx.acknowledge("Declined.", pending.what.place)


@features.command(
    "cancel", "Withdraw your own challenge or offer", _CODE, _OFFER, select_game.GAME, topic="Starting"
)
async def cancel(ctx: Context) -> None:
    pending = await _choose(ctx, await _outgoing(ctx), "cancel")
    if isinstance(pending.what, Proposal):
        return await proposals.close(ctx, pending.what, ProposalAnswer.WITHDRAWN)
    if isinstance(pending.what, Offer):
        return await resign_draw.drop_offer(
            ctx, await select_game.pick_by_id(ctx, pending.code), pending.what, own=True
        )
    async with ctx.change() as change:
        await play.close(change, pending.what, name_of(ctx.person), " withdraws the challenge.")
    await ctx.acknowledge("Withdrawn.", pending.what.place)


@features.completer("accept.code", "decline.code", "cancel.code")
async def complete_code(ctx: Context, typed: str) -> Sequence[Suggestion]:
    pending = await (_outgoing(ctx) if ctx.call.name == "cancel" else _incoming(ctx))
    labels = await _labels(ctx, pending)
    return [
        described(each.code, label.replace(f" {each.code}", "", 1))
        for each, label in zip(pending, labels, strict=True)
        if typed.lower() in label.lower()
    ]


def _is_open(pending: _Pending) -> bool:
    return isinstance(pending.what, Challenge) and pending.what.opponent is None


def _of_challenge(challenge: Challenge, other: int | None) -> _Pending:
    return _Pending(challenge.code, other, challenge.community, challenge, challenge.terms.variant.name)


async def _offers(ctx: Context, *, own: bool) -> list[_Pending]:
    me = ctx.person.id
    return [
        _Pending(game.id, game.white + game.black - me, game.community, offer, game.variant.name, game.id)
        for game in await ctx.read.games.going(me)
        for offer, color in game.offers
        if (game.player(color) == me) == own
    ]


async def _results(ctx: Context, *, own: bool) -> list[_Pending]:
    me = ctx.person.id
    return [
        _Pending(
            each.code,
            each.pairing.opponent(me),
            each.community,
            each,
            f"The result {await proposals.words(ctx.read, each)}",
            each.pairing.game,
        )
        for each in await proposals.open_of(ctx)
        if (each.proposer == me) == own
    ]


def _code_given(ctx: Context) -> str:
    return select_game.code_in(ctx.values.get("code", ""))


async def _put_to_an_admin(ctx: Context) -> Proposal | None:
    """The result that an admin names by its code, in a game of their community in which they do not play."""
    proposal = await proposals.open_here(ctx, _code_given(ctx)) if ctx.request.admin else None
    return proposal if proposal and ctx.person.id not in proposal.pairing.players else None


async def _incoming(ctx: Context) -> list[_Pending]:
    anyones = await ctx.read.challenges.open_in(ctx.community.id)
    found = await ctx.read.challenges.of(ctx.person.id)
    found += [each for each in anyones if ctx.sees(each.community, each.place)]
    others = [_of_challenge(each, each.challenger) for each in found if each.challenger != ctx.person.id]
    return others + await _offers(ctx, own=False) + await _results(ctx, own=False)


async def _outgoing(ctx: Context) -> list[_Pending]:
    found = await ctx.read.challenges.of(ctx.person.id)
    own = [_of_challenge(each, each.opponent) for each in found if each.challenger == ctx.person.id]
    return own + await _offers(ctx, own=True) + await _results(ctx, own=True)


async def _choose(ctx: Context, pending: list[_Pending], verb: str) -> _Pending:
    word = ctx.values.get("code") or ctx.values.get("game")
    unsure = False
    if word and ctx.user_named(word):
        other = await ctx.person_named(word)
        pending = [each for each in pending if each.other == other.id]
    elif word:
        people = await ctx.read.people.many((each.other for each in pending if each.other), ctx.community.id)
        pending = [each for each in pending if select_game.code_in(word) in (each.code, each.game)] or [
            each for each in pending if each.other and people[each.other].name.casefold() == word.casefold()
        ]
    elif (game := await select_game.pointed_at(ctx, select_game.GOING)) and game.status is not Status.OVER:
        pending = [each for each in pending if each.game == game.id]
    else:
        pending = [each for each in pending if each.community == ctx.community.id] or pending
        # A challenge to me goes before one to anyone. An offer does not, since a draw cannot be undone.
        if all(isinstance(each.what, Challenge) for each in pending):
            pending = [each for each in pending if not _is_open(each)] or pending
        else:
            unsure = await after_restore.may_mean_a_lost_game(ctx)
    if "offer" in ctx.values:
        pending = [each for each in pending if each.what == ctx.values["offer"]]
    if not pending:
        raise await _nothing_to(ctx, verb, word)
    if len(pending) > 1 or unsure:
        shown = pending[: select_game.MAX_LISTED]
        options = list(zip([each.line for each in shown], await _labels(ctx, shown), strict=True))
        raise _which(verb, options, secret=any(each.community != ctx.community.id for each in shown))
    await ctx.act_in(pending[0].community)
    return pending[0]


def _which(verb: str, options: Sequence[tuple[str, str]], *, secret: bool) -> FormattedRefusal:
    """Each option is what to add to the verb, and a label."""
    listed = [(f"{verb} {words}", label) for words, label in options[: select_game.MAX_LISTED]]
    return FormattedRefusal(
        lines(f"Which do you want to {verb}?", *((Typed(line), " ", label) for line, label in listed)),
        choices=[Choice(label[:80], line, typed="") for line, label in listed],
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
    challenge = await ctx.read.challenges.get(select_game.code_in(word)) if word else None
    if challenge and ctx.sees(challenge.community, challenge.place):
        if verb == "cancel":
            return Refusal("Only the one who made a challenge can withdraw it.", "games")
        challenge.check_acceptor(ctx.person.id)
        return Refusal("That challenge is open to anyone, so there is no need to decline it.")
    if word and await proposals.open_here(ctx, select_game.code_in(word)):
        who = "its proposer" if verb == "cancel" else "the other player, or an admin who is not playing,"
        return Refusal(f"Only {who} can {verb} that result.")
    which = f" under “{excerpt(word)}”" if word else ""
    return Refusal(
        f"There is nothing for you to {verb}{which}. It may have been answered, or have lapsed.", "games"
    )
