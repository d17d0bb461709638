"""`tournament result`: the organiser enters or corrects a result."""

from __future__ import annotations

from collections.abc import Sequence

from bot.chat.messages import lines
from bot.chat.refusals import FormattedRefusal
from bot.commands.common.options import REASON
from bot.commands.tournament import select
from bot.commands.tournament.select import Synonym
from bot.dispatch import Arguments, Context, NumberOption, Registry, Replies, TextOption
from bot.tournaments import text as event_text
from bot.tournaments.event_with_players import EventWithPlayers
from bot.tournaments.results import enter_or_propose
from bot.tournaments.update import updating
from club.powers import Power
from club.tournament import parse_result
from club.tournament.parse_result import Said
from club.tournament.values import MAX_ROUNDS, Pairing, Verdict
from rules import Refusal

registry = Registry(select.TOPIC)
MAX_LISTED = 8


class ResultArgs(Arguments):
    name = select.NAME_FIRST
    result = TextOption(
        "A game's id or both players, then 1-0, 0-1, draw or 0-0", positional=True, spaces=True
    )
    game = TextOption("The game's id", complete=select.complete_game)
    round = NumberOption("Which round, where two players meet twice", bounds=(1, 2 * MAX_ROUNDS))
    reason = REASON
    winner = TextOption("Who won", spaces=True, hidden=True, limit=4000)
    white = Synonym()
    player = Synonym()
    players = Synonym()
    black = Synonym()
    opponent = Synonym()
    score = Synonym()


@registry.command(
    "tournament result",
    "For the organiser: enter or correct a result",
    more="With a game's id the score is White's first; with two players it is the first-named's. "
    "Add “forfeit” for a game that was not played. In a game of your own the result needs your "
    "opponent's yes, or that of an admin who is not playing.",
    example="tournament result Cup @ann @bob 1-0",
)
async def result(ctx: Context, args: ResultArgs, reply: Replies) -> None:
    stored, words = await select.split(ctx, args, args.name, args.result)
    actor = await ctx.require(Power.ENTER_RESULT, stored)
    async with updating(ctx.store, ctx.clocks, stored.id, ctx.person.id, args.reason) as update:
        roster = await update.roster()
        if roster.event.started is None:
            raise Refusal(
                f"{roster.event.name} has not started, so it has no games.", roster.typed("start").line
            )
        said = await _read(ctx, roster, parse_result.closed_up(words))
        picked, winner = [await _read(ctx, roster, (text or "").split()) for text in (args.game, args.winner)]
        pairing = _game_meant(roster, args.round, [*said, *picked, *winner])
        verdict = _verdict(pairing, [*said, *_words(picked)], winner)
        entered = await enter_or_propose(update, ctx.store.rng, actor, ctx.person, pairing, verdict)
    await select.acknowledge(
        ctx, reply, stored, "The result is entered." if entered else "Your result is proposed."
    )


async def _read(ctx: Context, roster: EventWithPlayers, words: Sequence[str]) -> Said:
    known = parse_result.WORDS | {pairing.game for pairing in roster.event.pairings}
    read = await select.players_among(
        ctx, roster, words, lambda word: parse_result.plain(word) in known, ", nor a game's id or a result"
    )
    return [each if isinstance(each, int) else parse_result.plain(each) for each in read]


def _words(said: Said) -> list[str]:
    return [each for each in said if isinstance(each, str)]


def _game_meant(roster: EventWithPlayers, number: int | None, said: Said) -> Pairing:
    """The pairing that fits the players, ids and round given. Of several, the only one that is in play."""
    people = {each for each in said if isinstance(each, int)}
    ids = set(_words(said)) - parse_result.WORDS
    fitting = [
        pairing
        for pairing in roster.event.pairings
        if people <= set(pairing.players) and ids <= {pairing.game} and number in (None, pairing.round)
    ]
    likeliest = [pairing for pairing in fitting if pairing.in_play] or fitting
    if len(likeliest) == 1:
        return likeliest[0]
    if not likeliest:
        raise Refusal(f"{roster.event.name} has no such game.", roster.typed("pairings").line)
    rows = [(pairing, event_text.board(roster, pairing)) for pairing in likeliest[:MAX_LISTED]]
    listed = event_text.by_occasion(roster.event, rows)
    raise FormattedRefusal(lines("Which game? Give its id, or both players and round=.", listed))


def _verdict(pairing: Pairing, said: Said, winner: Said) -> Verdict:
    """The result that was typed. If `winner=` is given, other names only say which game is meant."""
    if not winner:
        return parse_result.read_verdict(pairing, said)
    outcome = winner if "draw" in winner else [*winner, "wins"]
    return parse_result.read_verdict(pairing, [*outcome, *_words(said)])
