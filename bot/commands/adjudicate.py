"""Deciding a game from outside it: `adjudicate`, and a yes to a result that one of its players entered."""

from bot.chat.command_spec import Call, Option
from bot.commands.common import select_game
from bot.commands.tournament import result as scoring
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games import lifecycle, proposals
from bot.games import text as game_text
from bot.games.game_with_players import GameWithPlayers, name_of
from bot.tournaments.update import Amendment, amending
from club.game import Game, Status
from club.powers import Actor, Power
from club.proposals import Proposal
from club.tournament.values import EventStage, Pairing, Verdict
from rules import Ending, Outcome, Refusal, Result
from storage.session import Conflict

features = Registry()
_RESULTS = {"1-0": Result.WHITE_WINS, "0-1": Result.BLACK_WINS, "draw": Result.DRAW, "none": Result.NONE}


@features.command(
    "adjudicate",
    "For admins: end any game of this community, or correct an adjudication",
    Option(
        "result",
        "1-0, 0-1, draw, or none for no result",
        required=True,
        positional=True,
        choices=tuple(_RESULTS),
    ),
    select_game.GAME,
    example="adjudicate draw game=k3f9",
    more="It asks first. To correct a finished game, name it. In a game of your own the result needs your "
    "opponent's yes, or that of an admin who is not playing.",
    topic="Admins",
    admins_only=True,
)
async def adjudicate(ctx: Context) -> None:
    await ctx.require(Power.ADJUDICATE)
    named = await select_game.pointed_at(ctx, select_game.GOING_TO_WATCH)
    sitting = await select_game.pick(ctx, select_game.ANY_TO_WATCH if named else select_game.GOING_TO_WATCH)
    await rule_on(ctx, sitting, ctx.values["result"])


async def rule_on(ctx: Context, sitting: GameWithPlayers, word: str) -> None:
    """`word` is a result as `adjudicate` takes it."""
    actor, game, result = await ctx.require(Power.ADJUDICATE), sitting.game, _RESULTS[word]
    if game.community != ctx.community.id:
        raise Refusal("That game belongs to another community, whose own admins can end it.")
    verdict, outcome = Verdict(result, played=result is not Result.NONE), _outcome(result)
    in_event = await _counts_in_its_event(ctx, game)
    _check_ruling(game, result, in_event=in_event)
    alone = not game.between_people or actor.decides_alone(Power.ADJUDICATE, (game.white, game.black))
    if alone and ctx.must_ask:
        choices = await ctx.ask(f"adjudicate {game.id}", Call("adjudicate", {"result": word}))
        change_of = f"Change “{game_text.result_words(game.outcome)}” to" if game.outcome else "End it as"
        question = f". {change_of} “{game_text.result_words(outcome)}”?"
        return ctx.say(game_text.heading(game), ": ", game_text.pairing(sitting), question, choices=choices)
    if in_event:
        assert game.tournament is not None
        async with amending(ctx, await ctx.read.tournaments.get(game.tournament)) as act:
            pairing = act.event.pairing_with_game(game.id)
            now_stands = await act.change.tables.games.get(game.id)
            if pairing is None or now_stands is None or now_stands.stage != game.stage:
                raise Conflict
            await scoring.enter_or_propose(ctx, act, pairing, verdict)
    else:
        async with ctx.change() as change:
            if alone:
                news = " corrects the result" if game.outcome else " ends the game"
                ctx.about = await lifecycle.rule(
                    ctx.app, change, game, outcome, name_of(ctx.person), news, " as an admin."
                )
            else:
                pairing = Pairing(0, game.white, game.black, game=game.id)
                await proposals.propose(ctx, change, pairing, verdict, game.place, None)
    await ctx.acknowledge("Done." if alone else "Your result is proposed.")


async def accept(ctx: Context, proposal: Proposal) -> None:
    """The opponent's yes, or that of an admin who is not playing."""
    proposer = await ctx.read.people.get(proposal.proposer)
    agreed = ctx.person.id == proposal.opponent
    if agreed:
        barred = await ctx.read.communities.bars(proposal.community, proposer)
        actor = Actor(proposer.id, proposal.by_admin, barred)
    else:
        actor = await ctx.require(Power.ADJUDICATE)
    capacity = "" if agreed else " as an admin"
    news = name_of(ctx.person), " accepts ", name_of(proposer), f"’s result{capacity}."
    if proposal.tournament is None:
        async with ctx.change() as change:
            await proposals.take(change, proposal)
            game = await change.tables.games.get(str(proposal.pairing.game))
            assert game
            ctx.about = await lifecycle.rule(ctx.app, change, game, _outcome(proposal.verdict.result), news)
    else:
        async with amending(ctx, await ctx.read.tournaments.get(proposal.tournament)) as act:
            await proposals.take(act.change, proposal)
            if proposal.pairing not in act.event.pairings or not actor.may(Power.ENTER_RESULT, act.event):
                raise Refusal(
                    f"That result has lapsed: its game has changed, or {proposer.name} cannot enter it."
                )
            await scoring.enter(
                act, actor, proposal.pairing, proposal.verdict, proposer, accepted_by=ctx.person
            )
    await ctx.acknowledge("The result is entered.", proposal.place)


def _outcome(result: Result) -> Outcome:
    return Outcome(result, Ending.ABORTED if result is Result.NONE else Ending.ADJUDICATION)


async def _counts_in_its_event(ctx: Context, game: Game) -> bool:
    if game.tournament is None:
        return False
    event = (await Amendment.begin(ctx.read, game.tournament)).event
    counts = event.stage is not EventStage.CANCELLED and event.pairing_with_game(game.id) is not None
    if not counts and game.status is Status.OVER:
        raise Refusal(f"That game no longer counts in {event.name}, so it stays as it is.")
    return counts


def _check_ruling(game: Game, result: Result, *, in_event: bool) -> None:
    if in_event and result is Result.NONE:
        raise Refusal(
            "A tournament game cannot be aborted. Give it a result instead.", "help tournament result"
        )
    if game.outcome is None:
        return
    stands = game_text.result_words(game.outcome)
    if game.result is result and not in_event:
        raise Refusal(f"That is its result already: {stands}.")
    if not in_event and game.outcome.ending not in (Ending.ADJUDICATION, Ending.ABORTED):
        raise Refusal(f"It was played to its end: {stands}. Only an adjudication can be corrected.")
