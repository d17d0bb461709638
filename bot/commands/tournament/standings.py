"""How events stand: `standings`, `pairings` and `list`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bot.chat.command_spec import Kind, Option
from bot.chat.limits import PICTURES
from bot.chat.messages import Block, Bold, Code, File, Privacy, Text, Typed, lines
from bot.commands.tournament import select
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games import clocks
from bot.games import text as game_text
from bot.games.game_with_players import GameWithPlayers
from bot.runtime.app import App
from bot.tournaments import text as event_text
from bot.tournaments.event_with_players import TABLES_DRAWING, EventWithPlayers
from bot.tournaments.pictures import as_text, pictures
from bot.tournaments.update import Amendment
from club.game import Status
from club.tournament.standings import Standing, standings
from club.tournament.values import MAX_ROUNDS, EventStage, Format, Pairing, section_letter
from rules import Refusal
from rules.text import counted

features = Registry()
LONGEST_BLOCK = 3800
"""A longer table goes as a file."""


@features.command(
    "tournament standings",
    "Show the ranking, with the crosstable or bracket",
    select.NAME,
    Option("text", "The crosstable or bracket as text, not as a picture", Kind.FLAG),
    privacy=Privacy.PUBLIC,
    example="tournament standings Cup",
    topic=select.TOPIC,
)
async def show_standings(ctx: Context) -> None:
    stored, as_words = await select.find(ctx), ctx.flag("text")
    if stored.event.started is None:
        hall = await EventWithPlayers.of(ctx.read, stored)
        extra = _standings_json(hall, standings(hall.event))
        return ctx.say(_entries(hall), choices=() if hall.event.over else (hall.choice("join"),), extra=extra)
    ctx.spend(PICTURES)
    async with ctx.costly() as costly:
        hall = await (await Amendment.begin(ctx.read, stored.id)).hall()
        report = await costly.run(
            _report, hall, ctx.person.preferences.text_board if as_words is None else as_words
        )
    ctx.say(report.text, files=report.files, extra=report.extra)


class _Report(NamedTuple):
    text: Text
    files: tuple[File, ...]
    extra: dict[str, Any]


def _report(hall: EventWithPlayers, as_words: bool) -> _Report:
    event, rows = hall.event, standings(hall.event)
    text, extra = _ranking(hall, rows), _standings_json(hall, rows)
    if not as_words:
        return _Report(text, pictures(event, hall.names, _subtitle(hall, event_text.state(event))), extra)
    table = as_text(event, hall.names)
    if len(table) <= LONGEST_BLOCK:
        return _Report((text, "\n", Block(table)), (), extra)
    return _Report(text, (File("standings.txt", table.encode(), "text/plain"),), extra)


@features.command(
    "tournament pairings",
    "Show the games in play, and whom each is waiting for",
    select.NAME,
    Option("round", "Show this round's pairings and results", Kind.NUMBER, bounds=(1, 2 * MAX_ROUNDS)),
    privacy=Privacy.PUBLIC,
    example="tournament pairings Cup",
    topic=select.TOPIC,
)
async def show_pairings(ctx: Context) -> None:
    stored = await select.find(ctx)
    async with ctx.costly():
        await _list_pairings(ctx, await (await Amendment.begin(ctx.read, stored.id)).hall())


async def _list_pairings(ctx: Context, hall: EventWithPlayers) -> None:
    event = hall.event
    if event.started is None:
        return ctx.say(_entries(hall), extra={"games": []})
    going = await _in_play(ctx.app, hall)
    shown = _of_round(hall, number) if (number := ctx.number("round")) else list(going)
    rows = [(pairing, await _board(ctx.app, hall, pairing, going.get(pairing))) for pairing in shown]
    to_come = 0 if event.over or number else sum(pairing.pending for pairing in event.pairings)
    text = lines(
        _heading(hall, with_state=not rows or event.format is Format.CHAMPIONSHIP),
        event_text.by_occasion(event, rows) or "No game is in play.",
        event_text.sitting_out(hall, number or event.current_round) if shown else None,
        f"{counted(to_come, 'more game')} to come." if to_come else None,
        event_text.hold(hall),
    )
    ctx.say(
        text,
        extra={"games": [sitting.brief.public for sitting in going.values() if not sitting.game.outcome]},
    )


@features.command("tournament list", "List the tournaments here", topic=select.TOPIC)
async def list_all(ctx: Context) -> None:
    rows = [
        (
            (Bold(each.event.name), " (", Code(f"#{each.id}"), "): "),
            f"{event_text.kind(each.event)}, {counted(len(each.event.entrants), 'player')}. ",
            f"{event_text.state(each.event)}.",
        )
        for each in await select.listed(ctx)
    ]
    ctx.say(lines(*rows) or ("There are no tournaments here yet. See ", Typed("help tournament create"), "."))


@features.drawing(TABLES_DRAWING)
async def draw_tables(app: App, subject: str) -> Sequence[File]:
    tournament, number = map(int, subject.split())
    stored = await app.db.read.tournaments.get(tournament)
    event = stored.event.after_round(number) if number else stored.event
    when = f"After round {number}" if number else event_text.state(event)
    hall = await EventWithPlayers.of(app.db.read, stored, event)
    async with app.costly.turns.of(f"tables {tournament}"):
        return await app.costly.run(pictures, event, hall.names, _subtitle(hall, when))


def _subtitle(hall: EventWithPlayers, when: str) -> str:
    return f"{event_text.kind(hall.event)} · {when}"


def _heading(hall: EventWithPlayers, *, with_state: bool = True) -> Text:
    return hall.title, f" · {event_text.kind(hall.event)}.", f" {event_text.state(hall.event)}." * with_state


def _entries(hall: EventWithPlayers) -> Text:
    event = hall.event
    return lines(
        _heading(hall),
        None if event.over else lines(event_text.conditions(event), event_text.awaiting_start(hall)),
        ("Entered: ", hall.listed(event.people) or "nobody", "."),
    )


def _ranking(hall: EventWithPlayers, rows: Sequence[Standing]) -> Text:
    event = hall.event
    won = range(event.sections) if event.stage is EventStage.FINISHED else event.finished_sections
    return lines(
        _heading(hall), event.description, event_text.victors(hall, won), event_text.ranking(hall, rows)
    )


def _of_round(hall: EventWithPlayers, number: int) -> list[Pairing]:
    if found := [pairing for pairing in hall.event.pairings if pairing.round == number]:
        return found
    raise Refusal(f"Round {number} of {hall.event.name} has not been paired.", hall.typed("pairings").line)


async def _in_play(app: App, hall: EventWithPlayers) -> dict[Pairing, GameWithPlayers]:
    games = [
        (pairing, await clocks.load(app, pairing.game)) for pairing in hall.event.in_play if pairing.game
    ]
    return {
        pairing: GameWithPlayers(game, hall.people[game.white], hall.people[game.black])
        for pairing, game in games
        if game and (game.status is not Status.OVER or game.unseen)
    }


async def _board(app: App, hall: EventWithPlayers, pairing: Pairing, sitting: GameWithPlayers | None) -> Text:
    if sitting is None:
        return event_text.board(hall, pairing)
    game = sitting.game
    if game.unseen:
        return (
            event_text.board(hall, pairing),
            ": ended on time, and waits for a word from ",
            hall.name(game.unseen),
        )
    clock = game_text.time_left(game, app.now(), await clocks.pauses(app, game))
    task = "choose" if game.status is Status.SETUP else "move"
    return event_text.board(hall, pairing), ": ", sitting.name(game.turn), f" to {task}, ", clock


def _standings_json(hall: EventWithPlayers, rows: Sequence[Standing]) -> dict[str, Any]:
    stage = hall.event.stage
    table = [_row_json(hall, row) for row in rows]
    return {
        "standings": table,
        "finished": stage is EventStage.FINISHED,
        "cancelled": stage is EventStage.CANCELLED,
    }


def _row_json(hall: EventWithPlayers, row: Standing) -> dict[str, Any]:
    fields = {"rank": row.rank, "player": hall.people[row.person].name, "points": row.points}
    if hall.event.format is Format.CHAMPIONSHIP and hall.event.started is not None:
        fields["section"] = section_letter(row.entrant.section)
    return fields | {"withdrawn": row.entrant.withdrawn}
