"""`tournament standings`, `pairings` and `list`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bot.chat.limits import PICTURES
from bot.chat.messages import Block, Bold, Code, File, Privacy, Text, Typed, lines
from bot.commands.tournament import select
from bot.dispatch import Arguments, Context, FlagOption, NumberOption, Registry, Replies
from bot.games import text as game_text
from bot.games.game_with_players import GameWithPlayers
from bot.tournaments import text as event_text
from bot.tournaments.event_with_players import EventWithPlayers
from bot.tournaments.tables import as_text, pictures
from bot.tournaments.update import EventUpdate
from club.game import Status
from club.tournament.standings import Standing, standings
from club.tournament.values import MAX_ROUNDS, EventStage, Format, Pairing, section_letter
from rules import Refusal
from rules.text import counted

registry = Registry(select.TOPIC)
LONGEST_BLOCK = 3800
"""A longer table goes as a file."""


class StandingsArgs(Arguments):
    name = select.NAME
    text = FlagOption("The crosstable or bracket as text, not as a picture")


@registry.command(
    "tournament standings",
    "Show the ranking, with the crosstable or bracket",
    privacy=Privacy.PUBLIC,
    example="tournament standings Cup",
)
async def show_standings(ctx: Context, args: StandingsArgs, reply: Replies) -> None:
    stored, as_words = await select.find(ctx, args.name), args.text
    if stored.event.started is None:
        roster = await EventWithPlayers.of(ctx.read, stored)
        extra = _standings_json(roster, standings(roster.event))
        return reply.say(
            _entries(roster), choices=() if roster.event.over else (roster.choice("join"),), extra=extra
        )
    ctx.spend(PICTURES)
    async with ctx.costly() as costly:
        roster = await (await EventUpdate.begin(ctx.read, stored.id)).roster()
        report = await costly.run(
            _report, roster, ctx.person.preferences.text_board if as_words is None else as_words
        )
    reply.say(report.text, files=report.files, extra=report.extra)


class _StandingsReply(NamedTuple):
    text: Text
    files: tuple[File, ...]
    extra: dict[str, Any]


def _report(roster: EventWithPlayers, as_words: bool) -> _StandingsReply:
    event, rows = roster.event, standings(roster.event)
    text, extra = _ranking(roster, rows), _standings_json(roster, rows)
    if not as_words:
        subtitle = f"{event_text.kind(event)} · {event_text.state(event)}"
        return _StandingsReply(text, pictures(event, roster.names, subtitle), extra)
    table = as_text(event, roster.names)
    if len(table) <= LONGEST_BLOCK:
        return _StandingsReply((text, "\n", Block(table)), (), extra)
    return _StandingsReply(text, (File("standings.txt", table.encode(), "text/plain"),), extra)


class PairingsArgs(Arguments):
    name = select.NAME
    round = NumberOption("Show this round's pairings and results", bounds=(1, 2 * MAX_ROUNDS))


@registry.command(
    "tournament pairings",
    "Show the games in play, and whom each is waiting for",
    privacy=Privacy.PUBLIC,
    example="tournament pairings Cup",
)
async def show_pairings(ctx: Context, args: PairingsArgs, reply: Replies) -> None:
    stored = await select.find(ctx, args.name)
    async with ctx.costly():
        await _list_pairings(ctx, args, reply, await (await EventUpdate.begin(ctx.read, stored.id)).roster())


async def _list_pairings(ctx: Context, args: PairingsArgs, reply: Replies, roster: EventWithPlayers) -> None:
    event = roster.event
    if event.started is None:
        return reply.say(_entries(roster), extra={"games": []})
    going = await _in_play(ctx, roster)
    shown = _of_round(roster, number) if (number := args.round) else list(going)
    rows = [(pairing, await _board(ctx, roster, pairing, going.get(pairing))) for pairing in shown]
    to_come = 0 if event.over or number else sum(pairing.pending for pairing in event.pairings)
    text = lines(
        _heading(roster, with_state=not rows or event.format is Format.CHAMPIONSHIP),
        event_text.by_occasion(event, rows) or "No game is in play.",
        event_text.sitting_out(roster, number or event.current_round) if shown else None,
        f"{counted(to_come, 'more game')} to come." if to_come else None,
        event_text.hold(roster) or event_text.next_round(event),
    )
    games = [seated.brief.public for seated in going.values() if not seated.game.outcome]
    reply.say(text, extra={"games": games})


@registry.command("tournament list", "List the tournaments here")
async def list_all(ctx: Context, args: Arguments, reply: Replies) -> None:
    rows = [
        (
            (Bold(each.event.name), " (", Code(f"#{each.id}"), "): "),
            f"{event_text.kind(each.event)}, {counted(len(each.event.entrants), 'player')}. ",
            f"{event_text.state(each.event)}.",
        )
        for each in await select.listed(ctx)
    ]
    reply.say(
        lines(*rows) or ("There are no tournaments here yet. See ", Typed("help tournament create"), ".")
    )


def _heading(roster: EventWithPlayers, *, with_state: bool = True) -> Text:
    event = roster.event
    return roster.title, f" · {event_text.kind(event)}.", f" {event_text.state(event)}." * with_state


def _entries(roster: EventWithPlayers) -> Text:
    event = roster.event
    return lines(
        _heading(roster),
        None if event.over else lines(event_text.conditions(event), event_text.awaiting_start(roster)),
        ("Entered: ", roster.listed(event.people) or "nobody", "."),
    )


def _ranking(roster: EventWithPlayers, rows: Sequence[Standing]) -> Text:
    event = roster.event
    won = range(event.sections) if event.stage is EventStage.FINISHED else event.finished_sections
    return lines(
        _heading(roster), event.description, event_text.victors(roster, won), event_text.ranking(roster, rows)
    )


def _of_round(roster: EventWithPlayers, number: int) -> list[Pairing]:
    if found := [pairing for pairing in roster.event.pairings if pairing.round == number]:
        return found
    raise Refusal(
        f"Round {number} of {roster.event.name} has not been paired.", roster.typed("pairings").line
    )


async def _in_play(ctx: Context, roster: EventWithPlayers) -> dict[Pairing, GameWithPlayers]:
    games = [
        (pairing, await ctx.clocks.load(pairing.game)) for pairing in roster.event.in_play if pairing.game
    ]
    return {
        pairing: roster.with_players(game)
        for pairing, game in games
        if game and (game.status is not Status.OVER or game.unseen)
    }


async def _board(
    ctx: Context, roster: EventWithPlayers, pairing: Pairing, seated: GameWithPlayers | None
) -> Text:
    players = event_text.board(roster, pairing)
    if seated is None:
        return players
    game = seated.game
    if game.unseen:
        return players, ": ended on time, and waits for a word from ", roster.name(game.unseen)
    clock = game_text.time_left(game, ctx.now(), await ctx.clocks.pauses(game))
    task = "choose" if game.status is Status.SETUP else "move"
    return players, ": ", seated.name(game.turn), f" to {task}, ", clock


def _standings_json(roster: EventWithPlayers, rows: Sequence[Standing]) -> dict[str, Any]:
    stage = roster.event.stage
    table = [_row_json(roster, row) for row in rows]
    return {
        "standings": table,
        "finished": stage is EventStage.FINISHED,
        "cancelled": stage is EventStage.CANCELLED,
    }


def _row_json(roster: EventWithPlayers, row: Standing) -> dict[str, Any]:
    fields = {"rank": row.rank, "player": roster.people[row.person].name, "points": row.points}
    if roster.event.format is Format.CHAMPIONSHIP and roster.event.started is not None:
        fields["section"] = section_letter(row.entrant.section)
    return fields | {"withdrawn": row.entrant.withdrawn}
