"""An event's crosstable or bracket, as pictures and as text."""

from collections.abc import Iterable, Sequence

from bot.chat.messages import File
from bot.runtime.workers import CostlyWork
from bot.tournaments import text as event_text
from bot.tournaments.event_with_players import EventWithPlayers
from club.tournament import knockout
from club.tournament.knockout import Tie
from club.tournament.scorecards import RoundResult
from club.tournament.standings import Standing, standings
from club.tournament.values import Format, Names, Tournament, points_text, section_name
from render.tables import BracketSide, Cell, Crosstable, Match, Row, Tone, bracket_pages, crosstable_pages
from render.tables.plain import bracket_text, crosstable_text
from storage.database import Tables

IN_PLAY = "·"
ALT_LEADERS = 3

_KEY = f"(2) same rank as the row above | {IN_PLAY} in play | + − forfeit | SB Sonneborn-Berger"
_SWISS_KEY = f"12w White against row 12 | {_KEY} | BH Buchholz cut 1"


async def draw(tables: Tables, costly: CostlyWork, subject: str) -> Sequence[File]:
    """The pictures for an announcement from `EventWithPlayers.with_tables`."""
    tournament, number = map(int, subject.split())
    stored = await tables.tournaments.get(tournament)
    event = stored.event.after_round(number) if number else stored.event
    when = f"After round {number}" if number else event_text.state(event)
    roster = await EventWithPlayers.of(tables, stored, event)
    async with costly.locks.of(f"tables {tournament}"):
        return await costly.run(pictures, event, roster.names, f"{event_text.kind(event)} · {when}")


def pictures(event: Tournament, names: Names, subtitle: str) -> tuple[File, ...]:
    """The bracket or the crosstable of an event that has started. Slow: keep it off the event loop."""
    table = standings(event)
    if event.format is Format.KNOCKOUT:
        kind, pages = "bracket", bracket_pages(event.name, subtitle, _rounds(event, names))
    else:
        sections = crosstables(event, table, names)
        kind, pages = "crosstable", crosstable_pages(event.name, subtitle, sections, key_of(event))
    leaders = ", ".join(f"{names[row.person]} {points_text(row.points)}" for row in table[:ALT_LEADERS])
    alt = f"The {kind} of {event.name}. {subtitle}. At the top: {leaders}."
    return tuple(
        File(f"{kind}-{number}.png", page.png, "image/png", alt, page.size)
        for number, page in enumerate(pages, 1)
    )


def as_text(event: Tournament, names: Names) -> str:
    """The bracket or the crosstable as text, for a fixed-width font."""
    if event.format is Format.KNOCKOUT:
        return bracket_text(_rounds(event, names))
    return crosstable_text(crosstables(event, standings(event), names), key_of(event))


def key_of(event: Tournament) -> str:
    return _SWISS_KEY if event.format is Format.SWISS else _KEY


def crosstables(event: Tournament, table: Sequence[Standing], names: Names) -> list[Crosstable]:
    return [
        _table(event, [row for row in table if row.entrant.section == section], names)
        for section in range(event.sections)
    ]


def sign(line: RoundResult) -> str:
    """One result in one character."""
    if line.points is None:
        return IN_PLAY
    if line.forfeit:
        return "+" if line.points else "−"
    return points_text(line.points)


def _table(event: Tournament, rows: Sequence[Standing], names: Names) -> Crosstable:
    swiss = event.format is Format.SWISS
    places = {row.person: place for place, row in enumerate(rows, 1)}
    # Cells name opponents by row, so players who share a rank keep a number each.
    drawn = tuple(
        Row(
            label=("({})" if row.rank < places[row.person] else "{}").format(places[row.person]),
            name=names[row.person],
            totals=(points_text(row.points), *_tie_breaks(row, swiss=swiss)),
            cells=tuple(_by_round(row, places) if swiss else _by_opponent(event, row, places)),
            withdrawn=row.entrant.withdrawn,
        )
        for row in rows
    )
    return Crosstable(
        heading=section_name(rows[0].entrant.section) if event.sections > 1 else "Player",
        totals=("Pts", "SB", "BH") if swiss else ("Pts", "SB"),
        columns=tuple(f"R{line.round}" for line in rows[0].card)
        if swiss
        else tuple(map(str, places.values())),
        rows=drawn,
    )


def _tie_breaks(row: Standing, *, swiss: bool) -> list[str]:
    return [f"{row.figures.sonneborn_berger:.2f}"] + [f"{row.figures.buchholz_cut_1:.1f}"] * swiss


def _by_round(row: Standing, places: dict[int, int]) -> Iterable[Cell]:
    for line in row.card:
        if line.opponent is not None and line.color is not None:
            yield Cell(sign(line), _tone([line]), f"{places[line.opponent]}{line.color.value[0]}")
        else:
            yield Cell(points_text(line.points), _tone([line]), "bye") if line.points else Cell()


def _by_opponent(event: Tournament, row: Standing, places: dict[int, int]) -> Iterable[Cell]:
    begun = {(pairing.round, pairing.white) for pairing in event.in_play if row.person in pairing.players}
    shown = [
        line
        for line in row.card
        if line.points is not None or {(line.round, row.person), (line.round, line.opponent)} & begun
    ]
    for opponent in places:
        lines = [line for line in shown if line.opponent == opponent]
        yield Cell(" ".join(map(sign, lines)), Tone.SELF if opponent == row.person else _tone(lines))


def _tone(lines: Sequence[RoundResult]) -> Tone:
    margins = [line.points - 0.5 for line in lines if line.points is not None]
    if not margins:
        return Tone.PLAIN
    return Tone.DRAW if sum(margins) == 0 else Tone.WIN if sum(margins) > 0 else Tone.LOSS


def _rounds(event: Tournament, names: Names) -> list[tuple[str, list[Match]]]:
    numbers = event.numbers

    def side(tie: Tie, person: int | None) -> BracketSide:
        if person is None:
            return BracketSide("bye" if tie.ready else "")
        lines = (RoundResult.of(game, person) for game in tie.games if not game.pending)
        return BracketSide(names[person], numbers[person], " ".join(map(sign, lines)), tie.winner == person)

    rounds = knockout.bracket(event)
    return [
        (
            knockout.round_name(number, len(rounds)),
            [(side(tie, tie.players[0]), side(tie, tie.players[1])) for tie in ties],
        )
        for number, ties in enumerate(rounds, 1)
    ]
