"""Decides a game by an admin's ruling, or by a proposed result that has been accepted."""

from bot.chat.command_spec import Call
from bot.dispatch import Context, Replies
from bot.games import lifecycle, proposals, text as game_text
from bot.games.game_with_players import GameWithPlayers, name_of
from bot.tournaments import results
from bot.tournaments.update import EventUpdate, updating
from club.game import Game, Status
from club.powers import Actor, Power
from club.proposals import Proposal
from club.tournament.reports import one_line
from club.tournament.values import EventStage, Pairing, Verdict
from club.visibility import can_manage
from rules import Color, Ending, Outcome, Refusal, Result
from storage.session import Conflict

RESULTS = {"1-0": Result.WHITE_WINS, "0-1": Result.BLACK_WINS, "draw": Result.DRAW, "none": Result.NONE}


async def rule_on(ctx: Context, reply: Replies, seated: GameWithPlayers, word: str, reason: str = "") -> None:
    """Give a game the result `word`, one of `RESULTS`. An admin's own game gets only a proposal."""
    actor, game, result = await ctx.require(Power.ADJUDICATE), seated.game, RESULTS[word]
    reason = one_line(reason)
    if not can_manage(ctx.community.id, game):
        _require_own_players_loss(ctx, game, result)
    verdict, outcome = Verdict(result, played=result is not Result.NONE), _outcome(result)
    in_event = await _counts_in_its_event(ctx, game)
    _check_ruling(game, result, in_event=in_event)
    alone = not game.between_people or actor.decides_alone(Power.ADJUDICATE, (game.white, game.black))
    if alone and ctx.must_ask:
        choices = await reply.ask(
            f"adjudicate {game.id}", Call("adjudicate", {"result": word, "reason": reason})
        )
        change_of = f"Change “{game_text.result_words(game.outcome)}” to" if game.outcome else "End it as"
        question = f". {change_of} “{game_text.result_words(outcome)}”?"
        return reply.say(game_text.heading_with_players(seated), question, choices=choices)
    saved = None
    if in_event:
        assert game.tournament is not None
        async with updating(ctx.store, ctx.clocks, game.tournament, ctx.person.id, reason) as update:
            pairing = update.event.pairing_with_game(game.id)
            latest = await update.tx.tables.games.get(game.id)
            if pairing is None or latest is None or latest.stage != game.stage:
                raise Conflict
            await results.enter_or_propose(update, ctx.store.rng, actor, ctx.person, pairing, verdict)
    else:
        async with ctx.transaction() as tx:
            if alone:
                news = name_of(ctx.person), " corrects the result" if game.outcome else " ends the game"
                saved = await lifecycle.rule(
                    ctx.clocks, tx, game, outcome, news, " as an admin.", game_text.because(reason)
                )
            else:
                pairing = Pairing(0, game.white, game.black, game=game.id)
                await proposals.propose(
                    tx, ctx.store.rng, actor, pairing, verdict, game.community, game.place, reason=reason
                )
    await reply.acknowledge("Done." if alone else "Your result is proposed.", saved)


async def accept_proposal(ctx: Context, reply: Replies, proposal: Proposal) -> None:
    """Enter a proposed result. The sender is the proposer's opponent, or an admin who is not playing."""
    me = await ctx.read.people.get(ctx.person.id, proposal.community)
    proposer = await ctx.read.people.get(proposal.proposer)
    saved, is_opponent = None, me.id == proposal.opponent
    if is_opponent:
        barred = await ctx.read.communities.bars([proposal.community], proposer)
        actor = Actor(proposer.id, proposal.by_admin, barred)
    else:
        actor = await ctx.require(Power.ADJUDICATE)
    if proposal.tournament is None:
        capacity = "" if is_opponent else " as an admin"
        because = game_text.because(proposal.reason)
        news = name_of(me), " accepts ", name_of(proposer), f"’s result{capacity}.", because
        async with ctx.transaction() as tx:
            await proposals.take(tx, proposal)
            game = await tx.tables.games.get(str(proposal.pairing.game))
            assert game
            saved = await lifecycle.rule(ctx.clocks, tx, game, _outcome(proposal.verdict.result), news)
    else:
        async with updating(ctx.store, ctx.clocks, proposal.tournament, me.id, proposal.reason) as update:
            await proposals.take(update.tx, proposal)
            event = update.event
            if proposal.pairing not in event.pairings or not actor.may(Power.ENTER_RESULT, event):
                raise Refusal(
                    f"That result has lapsed: its game has changed, or {proposer.name} cannot enter it."
                )
            await results.enter(update, actor, proposal.pairing, proposal.verdict, proposer, accepted_by=me)
    await reply.acknowledge("The result is entered.", saved, place=proposal.place)


def _require_own_players_loss(ctx: Context, game: Game, result: Result) -> None:
    """In a game between two communities, an admin can decide against their own player, and nothing else."""
    if game.tournament is not None or not game.is_played_in(ctx.community.id):
        raise Refusal("That game belongs to another community, whose own admins can end it.")
    guest = next(color for color in Color if game.seat(color).community != ctx.community.id)
    if game.color_of(ctx.person.id):
        raise Refusal(
            "Your opponent plays from another community, so you cannot rule here.", "draw", "resign"
        )
    if result.winner is not guest or game.outcome:
        word = next(word for word, each in RESULTS.items() if each.winner is guest)
        raise Refusal(
            f"{guest.label} plays from another community, so you can only end this game "
            f"as {guest.other.label}’s loss.",
            *([] if game.outcome else [f"adjudicate {word} game={game.id}"]),
        )


def _outcome(result: Result) -> Outcome:
    return Outcome(result, Ending.ABORTED if result is Result.NONE else Ending.ADJUDICATION)


async def _counts_in_its_event(ctx: Context, game: Game) -> bool:
    if game.tournament is None:
        return False
    event = (await EventUpdate.begin(ctx.read, game.tournament)).event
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
