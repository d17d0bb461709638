"""`tournament result`: the organiser's word on a game."""

from collections.abc import Sequence

from bot.chat.command_spec import Kind, Option
from bot.chat.completions import described
from bot.chat.interfaces import Suggestion
from bot.chat.messages import Text, lines
from bot.chat.refusals import FormattedRefusal
from bot.commands.tournament import select
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games import proposals
from bot.games.game_with_players import name_of
from bot.tournaments import text as event_text
from bot.tournaments.event_with_players import EventWithPlayers
from bot.tournaments.update import Act, amending, games_named
from club.people import Person
from club.powers import Actor, Power
from club.tournament import parse_result, results
from club.tournament.parse_result import Said
from club.tournament.values import MAX_ROUNDS, Pairing, Tournament, Verdict
from rules import Refusal

features = Registry()
MAX_LISTED = 8

_NAMED = ("white", "player", "players", "black", "opponent", "score")


@features.command(
    "tournament result",
    "For the organiser: enter or correct a result",
    select.NAME_FIRST,
    Option("result", "A game's id or both players, then 1-0, 0-1, draw or 0-0", positional=True, spaces=True),
    Option("game", "The game's id", suggested=True),
    Option("round", "Which round, where two players meet twice", Kind.NUMBER, bounds=(1, 2 * MAX_ROUNDS)),
    *select.synonyms("winner", *_NAMED),
    more="With a game's id the score is White's first; with two players it is the first-named's. "
    "Add “forfeit” for a game that was not played. In a game of your own the result needs your "
    "opponent's yes, or that of an admin who is not playing.",
    example="tournament result Cup @ann @bob 1-0",
    topic=select.TOPIC,
)
async def result(ctx: Context) -> None:
    stored, words = await select.split(ctx, "result", *_NAMED)
    await ctx.require(Power.ENTER_RESULT, stored.event)
    async with amending(ctx, stored) as act:
        hall = await act.hall()
        if hall.event.started is None:
            raise Refusal(f"{hall.event.name} has not started, so it has no games.", hall.typed("start").line)
        said = _read(ctx, hall, parse_result.closed_up(words))
        picked, winner = (_read(ctx, hall, ctx.values.get(name, "").split()) for name in ("game", "winner"))
        pairing = _game_meant(ctx, hall, [*said, *picked, *winner])
        verdict = _verdict(pairing, [*said, *_words(picked)], winner)
        entered = await enter_or_propose(ctx, act, pairing, verdict)
    await ctx.acknowledge("The result is entered." if entered else "Your result is proposed.", stored.place)


async def enter_or_propose(ctx: Context, act: Act, pairing: Pairing, verdict: Verdict) -> bool:
    """Says whether it is entered. The sender's own game waits for a yes."""
    actor = await ctx.require(Power.ENTER_RESULT, act.event)
    if actor.decides_alone(Power.ENTER_RESULT, pairing.players):
        await enter(act, actor, pairing, verdict, ctx.person)
        return True
    await _with_result(act, actor, pairing, verdict)
    stored = (await act.hall()).stored
    await proposals.propose(ctx, act.change, pairing, verdict, stored.place, stored.id)
    return False


async def enter(
    act: Act,
    actor: Actor,
    pairing: Pairing,
    verdict: Verdict,
    author: Person,
    accepted_by: Person | None = None,
) -> None:
    """It rests on the power of `actor`: its author, or an admin who has accepted it."""
    hall, event = await act.hall(), await _with_result(act, actor, pairing, verdict)
    if actor.admin and actor.person not in pairing.players:
        event = event.with_ruling(pairing.subject, by_admin=True)
    was = f", in place of {pairing.verdict.label}" if pairing.verdict else ""
    action = "result accepted" if accepted_by else "result corrected" if was else "result entered"
    act.do(action, event, pairing.players, pairing.game, verdict.label + was)
    who = (
        (name_of(accepted_by), " accepts ", name_of(author), "’s")
        if accepted_by
        else (name_of(author), " enters")
    )
    await act.announce(
        (event_text.occasion(hall.event, pairing), ", "),
        (hall.name(pairing.white), " (White) against ", hall.name(pairing.black), " (Black): "),
        (who, f" {verdict.label}{was}. ", _meaning(hall, pairing, verdict)),
    )
    deed = (who, " result") if accepted_by else (who, " a result")
    await act.end_games(deed, " for the tournament.")


async def _with_result(act: Act, actor: Actor, pairing: Pairing, verdict: Verdict) -> Tournament:
    """A correction in a knockout undoes later ties. None may be an admin's ruling or the actor's own."""
    actor.require_free_hand(act.event, pairing.subject)
    event = results.enter(act.event, pairing, verdict)
    for undone in set(act.event.pairings) - {*event.pairings, pairing}:
        actor.require_free_hand(act.event, undone.subject)
        games = await games_named(act.change.tables, [undone.game])
        begun = undone.verdict or any(game.both_moved or game.outcome for game in games)
        if begun and not actor.decides_alone(Power.ENTER_RESULT, undone.players):
            raise Refusal(
                "That would undo a later game of its author's own. Ask an admin who is not playing."
            )
    return event


@features.completer("tournament result.game")
async def complete_game(ctx: Context, typed: str) -> Sequence[Suggestion]:
    hall = await EventWithPlayers.of(ctx.read, await select.find(ctx))
    names = hall.names
    latest = sorted(hall.event.pairings, key=lambda pairing: (not pairing.in_play, -pairing.round))
    labels = (described(p.game, f"{names[p.white]} – {names[p.black]}") for p in latest if p.game)
    return [each for each in labels if typed.casefold() in each.label.casefold()]


def _read(ctx: Context, hall: EventWithPlayers, words: Sequence[str]) -> Said:
    known = parse_result.WORDS | {pairing.game for pairing in hall.event.pairings}
    read = select.players_among(
        ctx, hall, words, lambda word: parse_result.plain(word) in known, ", nor a game's id or a result"
    )
    return [each if isinstance(each, int) else parse_result.plain(each) for each in read]


def _words(said: Said) -> list[str]:
    return [each for each in said if isinstance(each, str)]


def _game_meant(ctx: Context, hall: EventWithPlayers, said: Said) -> Pairing:
    """Where several games fit, the only one of them that is in play."""
    people = {each for each in said if isinstance(each, int)}
    ids = set(_words(said)) - parse_result.WORDS
    fitting = [
        pairing
        for pairing in hall.event.pairings
        if people <= set(pairing.players)
        and ids <= {pairing.game}
        and ctx.number("round") in (None, pairing.round)
    ]
    likeliest = [pairing for pairing in fitting if pairing.in_play] or fitting
    if len(likeliest) == 1:
        return likeliest[0]
    if not likeliest:
        raise Refusal(f"{hall.event.name} has no such game.", hall.typed("pairings").line)
    rows = [(pairing, event_text.board(hall, pairing)) for pairing in likeliest[:MAX_LISTED]]
    raise FormattedRefusal(
        lines(
            "Which game? Give its id, or both players and round=.", event_text.by_occasion(hall.event, rows)
        )
    )


def _verdict(pairing: Pairing, said: Said, winner: Said) -> Verdict:
    """With `winner=`, whoever else is named only picks the game."""
    if not winner:
        return parse_result.read_verdict(pairing, said)
    outcome = winner if "draw" in winner else [*winner, "wins"]
    return parse_result.read_verdict(pairing, [*outcome, *_words(said)])


def _meaning(hall: EventWithPlayers, pairing: Pairing, verdict: Verdict) -> Text:
    if winner := verdict.result.winner:
        return hall.name(pairing.player(winner)), " wins."
    return "It is a draw." if verdict.played else "Neither scores."
