"""`tournament time` and `tournament reopen`: an arbiter's rulings on clocks."""

from bot.chat.messages import Code, joined
from bot.commands.common.options import REASON, duration
from bot.commands.common.select_game import code_in
from bot.commands.tournament import select
from bot.dispatch import (
    Arguments,
    Context,
    NumberOption,
    PersonOption,
    Registry,
    Replies,
    TextOption,
    required,
)
from bot.games import lifecycle, notices
from bot.games.game_with_players import name_of, reachable, with_players
from bot.tournaments import results as entered, text as event_text
from bot.tournaments.event_with_players import EventWithPlayers
from bot.tournaments.update import CommandUpdate, games_named, updating
from club import offers
from club.durations import in_words, read_duration
from club.game import Game
from club.powers import Power
from club.tournament import results
from club.tournament.values import MAX_ROUNDS, Pairing
from rules import Color, Ending, Refusal, excerpt

registry = Registry(select.TOPIC)


class TimeArgs(Arguments):
    name = select.NAME_FIRST
    amount = TextOption("How much, such as 2d", positional=True, spaces=True)
    player = PersonOption("Only this player", positional=True)
    game = TextOption("Only this game, by its id", complete=select.complete_game)
    round = NumberOption("Only this round's games", bounds=(1, 2 * MAX_ROUNDS))
    reason = REASON


@registry.command(
    "tournament time",
    "For the organiser: add time to a player, a game, or all games in play",
    example="tournament time Cup 2d @ann reason=illness",
    more="You cannot add to your own clock: if you play in the round, everyone else gets the time.",
)
async def add_time(ctx: Context, args: TimeArgs, reply: Replies) -> None:
    stored, words = await select.split(
        ctx, args, args.name, " ".join(filter(None, (args.amount, args.player)))
    )
    actor = await ctx.require(Power.ADD_TIME, stored)
    length = next((n for n in (2, 1) if len(words) >= n and read_duration(" ".join(words[:n]))), 1)
    seconds = duration(" ".join(words[:length]), "tournament time NAME 2d")
    async with updating(ctx.store, ctx.clocks, stored.id, ctx.person.id, args.reason) as update:
        roster = await update.roster()
        named = set(map(int, await select.players_among(ctx, roster, words[length:])))
        pairings = [
            each
            for each in ([_pairing_of(roster, args.game)] if args.game else roster.event.in_play)
            if each.in_play and args.round in (None, each.round) and (not named or named & set(each.players))
        ]
        games = [
            game
            for game in await games_named(update.tx.tables, (each.game for each in pairings))
            if not game.outcome
        ]
        if not games:
            raise Refusal(
                "No such game is in play. One that was lost on time can be reopened.",
                roster.typed("pairings").line,
            )
        meant = named or {person for game in games for person in (game.white, game.black)}
        people = {each for each in meant if actor.decides_alone(Power.ADD_TIME, (each, each))}
        if people != meant and (named or args.game):
            raise Refusal(
                "You cannot add time to your own clock. Ask an admin or an organiser who is not playing."
            )
        for game in games:
            await _add_to(
                update, ctx, game, [color for color in Color if game.player(color) in people], seconds
            )
        whom = roster.listed(sorted(named)) if named else "the players"
        where = joined(", ", (Code(game.id) for game in games))
        own = f" Nobody can add to their own clock, so none goes to {ctx.person.name}." * (people != meant)
        await update.announce(
            name_of(ctx.person), f" adds {in_words(seconds)} for ", whom, " in ", where, ".", own
        )
    await select.acknowledge(ctx, reply, stored, "The time is added.")


class ReopenArgs(Arguments):
    name = select.NAME
    game = required(TextOption("The game's id", complete=select.complete_game))
    reason = REASON


@registry.command(
    "tournament reopen",
    "For the organiser: put a game that was lost on time back in play",
    example="tournament reopen Cup game=k3f9",
    more="It goes on where it stood, and its result and rating are undone. You can reopen your own game "
    "only if you won it.",
)
async def reopen(ctx: Context, args: ReopenArgs, reply: Replies) -> None:
    stored = await select.find(ctx, args.name)
    actor = await ctx.require(Power.REOPEN, stored)
    async with updating(ctx.store, ctx.clocks, stored.id, ctx.person.id, args.reason) as update:
        roster = await update.roster()
        pairing = _pairing_of(roster, args.game)
        (game,) = await games_named(update.tx.tables, [pairing.game])
        if game.outcome is None or game.outcome.ending is not Ending.TIME:
            raise Refusal("Only a game that ended on time can be reopened.", roster.typed("result").line)
        won = game.outcome.result.winner and game.player(game.outcome.result.winner)
        if not (actor.person == won or actor.decides_alone(Power.REOPEN, pairing.players)):
            raise Refusal(
                "You can reopen your own game only if you won it. "
                "Ask an admin or an organiser who is not playing."
            )
        actor.require_free_hand(update.event, pairing.subject)
        await entered.require_distinct_players(update)
        if not all(reachable(roster.people[each]) for each in pairing.players):
            raise Refusal("One of its players has had their data erased, so that game cannot go on.")
        was = pairing.verdict.label if pairing.verdict else ""
        update.apply("reopened", results.reopen(update.event, pairing), pairing.players, game.id, was)
        news = name_of(ctx.person), " puts it back in play.", update.because
        await lifecycle.reopen(ctx.clocks, update.tx, game, news)
        what = (
            f"{event_text.occasion(roster.event, pairing)}: ",
            name_of(ctx.person),
            " reopens ",
            Code(game.id),
        )
        between = " between ", roster.name(pairing.white), " and ", roster.name(pairing.black)
        await update.announce(what, between, ". Its result is undone.", to=pairing.players)
    await select.acknowledge(ctx, reply, stored, "The game is reopened.")


def _pairing_of(roster: EventWithPlayers, word: str) -> Pairing:
    if (pairing := roster.event.pairing_with_game(code_in(word))) is None:
        raise Refusal(f"{roster.event.name} has no game “{excerpt(word)}”.", roster.typed("pairings").line)
    return pairing


async def _add_to(update: CommandUpdate, ctx: Context, game: Game, colors: list[Color], seconds: int) -> None:
    seated = await with_players(update.tx.tables, game)
    for color in colors:
        game = offers.with_more_time(game, color, seconds)
    await update.tx.tables.games.save(game)
    update.apply("time added", update.event, map(game.player, colors), game.id, in_words(seconds))
    names = joined(" and ", map(seated.name, colors))
    news = name_of(ctx.person), f" adds {in_words(seconds)} for ", names, ".", update.because
    await notices.tell(
        update.tx, seated, news, to=seated.person(game.turn if game.turn in colors else colors[0])
    )
