"""An event as files for other programs: FIDE's Tournament Report File, and CSV."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

from club.tournament.scorecards import RoundResult
from club.tournament.standings import Standing, standings
from club.tournament.values import Format, Names, Tournament, section_letter

NAME_WIDTH = 33
FORMULA_SIGNS = ("=", "+", "-", "@")

_PLAYED = {1.0: "1", 0.5: "=", 0.0: "0"}
_FORFEITED = {1.0: "+", 0.0: "-"}
_NOT_PAIRED = {1.0: "U", 0.5: "H", 0.0: "Z"}
_UNDECIDED = " " * 8


def trf(event: Tournament, names: Names, rate_of_play: str) -> str:
    """In the format of 2016, with the usual `XXR` line for the rounds and `XXP` for players kept apart."""
    players = trf_players(event, names)
    organiser = names.get(event.organiser, "") if event.organiser is not None else ""
    header = {
        "012": event.name,
        "042": _date(event.started),
        "052": _date(event.ended),
        "062": str(len(players)),
        "092": f"Individual: {event.format.label}",
        "102": organiser,
        "122": rate_of_play,
        "XXR": str(event.rounds or len(_columns(event))),
    }
    lines = [f"{code} {one_line(value)}" for code, value in header.items() if value]
    numbers = event.numbers
    lines += [f"XXP {numbers[a]} {numbers[b]}" for a, b in event.apart if a in numbers and b in numbers]
    return "".join(f"{line}\r\n" for line in (*lines, *players))


def trf_players(event: Tournament, names: Names) -> list[str]:
    """The report's line for each player, by starting number."""
    numbers = event.numbers
    columns = _columns(event)
    rows = sorted(standings(event), key=lambda row: numbers[row.person])
    return [_player_line(row, names.get(row.person, ""), numbers, columns) for row in rows]


def _columns(event: Tournament) -> list[tuple[int, bool]]:
    """The report's rounds. A knockout's replays make a round of their own."""
    return sorted({(pairing.round, pairing.replay) for pairing in event.pairings})


def _player_line(
    row: Standing, name: str, numbers: Mapping[int, int], columns: list[tuple[int, bool]]
) -> str:
    lines = {(line.round, line.replay): line for line in row.card}
    results = [_result(lines.get(column, RoundResult(column[0], 0.0)), numbers) for column in columns]
    person = f"001 {numbers[row.person]:4}      {one_line(name):{NAME_WIDTH}.{NAME_WIDTH}}"
    # Federation, FIDE number and date of birth stay blank. The points have four columns, whatever they are.
    outcome = f"{row.entrant.rating or '':>4} {'':26} {f'{row.points:.1f}':>4.4} {row.rank:4}"
    return "  ".join((f"{person} {outcome}", *results)).rstrip()


def _result(line: RoundResult, numbers: Mapping[int, int]) -> str:
    if line.points is None:
        return _UNDECIDED
    if line.opponent is None or line.color is None:
        return f"0000 - {_NOT_PAIRED[line.points]}"
    sign = (_PLAYED if line.played else _FORFEITED)[line.points]
    return f"{numbers[line.opponent]:4} {line.color.value[0]} {sign}"


def _date(at: float | None) -> str:
    return "" if at is None else datetime.fromtimestamp(at, UTC).strftime("%Y/%m/%d")


def one_line(text: str) -> str:
    """The text without line breaks, control characters or bidirectional formatting marks."""
    spaced = " ".join(text.split())
    return "".join(each for each in spaced if unicodedata.category(each) not in ("Cc", "Cf", "Cs"))


def standings_csv(event: Tournament, names: Names) -> str:
    numbers = event.numbers
    rows = [
        (
            row.rank,
            names[row.person],
            row.points,
            section_letter(row.entrant.section) if event.format is Format.CHAMPIONSHIP else "",
            numbers[row.person],
            row.entrant.rating or "",
            sum(line.played for line in row.card),
            "" if event.format is Format.KNOCKOUT else row.figures.sonneborn_berger,
            row.figures.buchholz_cut_1 if event.format is Format.SWISS else "",
            row.figures.wins,
            "yes" if row.entrant.withdrawn else "no",
        )
        for row in standings(event)
    ]
    heading = "rank player points section seed rating played sonneborn_berger buchholz_cut_1 wins withdrawn"
    return spreadsheet(heading.split(), rows)


def spreadsheet(heading: Sequence[str], rows: Iterable[Sequence[str | float]]) -> str:
    """CSV in which no text can be taken for a formula."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(heading)
    for row in rows:
        writer.writerow(_as_text(cell) if isinstance(cell, str) else f"{cell:g}" for cell in row)
    return out.getvalue()


def _as_text(cell: str) -> str:
    text = one_line(cell).strip()
    return f"'{text}" if unicodedata.normalize("NFKC", text).startswith(FORMULA_SIGNS) else text
