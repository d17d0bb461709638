"""An event as one web page, which needs no other file and runs no script."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import groupby

from bot.games import text as game_text
from bot.tournaments import tables, text as event_text
from club.game import Game, Ply
from club.tournament.reports import one_line
from club.tournament.standings import standings
from club.tournament.values import Format, Names, Pairing, Tournament, points_text, section_name
from render.svg import SvgBoards
from render.tables import Crosstable

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 16px/1.45 system-ui, sans-serif; color: #222; background: #fff; overflow-wrap: anywhere;
  max-width: 56rem; margin: 0 auto; padding: 0 1rem 2rem }
table { border-collapse: collapse }
th, td { border-bottom: 1px solid #ddd; padding: .3rem .5rem; text-align: left }
.wide { overflow-x: auto }
.wide th, .wide td { white-space: nowrap; text-align: center; border: 1px solid #ddd }
.wide .name { text-align: left; max-width: 9rem; overflow: hidden; text-overflow: ellipsis;
  position: sticky; left: 0; background: padding-box #fff }
.number { white-space: nowrap }
.win { background: #d8efd8 } .loss { background: #f8dcdc } .self { background: #ccc }
small, .key { color: #555 }
details { border-bottom: 1px solid #ddd; padding: .5rem 0 }
summary { cursor: pointer }
details svg { display: block; width: 100%; max-width: 26rem; margin: .5rem 0 }
</style>"""


def web_page(
    event: Tournament, names: Names, games: Mapping[str, Game], logs: Mapping[str, Sequence[Ply]]
) -> str:
    boards = SvgBoards()
    body = [
        f"<h1>{_text(event.name)}</h1>",
        f"<p>{_text(event_text.kind(event))}. {_text(event_text.state(event))}.</p>",
        f"<p>{_text(event.description)}</p>" if event.description else "",
        *_standings(event, names),
        *(_results(event, names) if event.pairings else ()),
        *_games(event, names, games, logs, boards),
    ]
    return "\n".join(
        [_HEAD, f"<title>{_text(event.name)}</title>", *filter(None, body), boards.definitions(), "</html>\n"]
    )


def _text(text: str) -> str:
    return escape(one_line(text))


def _name(name: str) -> str:
    """Isolated, so that a name that runs from right to left reorders nothing around it."""
    return f"<bdi>{_text(name)}</bdi>"


def _heads(labels: Iterable[str]) -> str:
    return "".join(f"<th>{_text(label)}</th>" for label in labels)


def _standings(event: Tournament, names: Names) -> Iterator[str]:
    yield "<h2>Standings</h2>"
    for section, rows in groupby(standings(event), key=lambda row: row.entrant.section):
        yield f"<h3>{section_name(section)}</h3>" * (event.sections > 1)
        yield f"<table><tr class=number>{_heads(('#', 'Player', 'Points'))}</tr>"
        for row in rows:
            note = " (withdrawn)" if row.entrant.withdrawn else event_text.tie_break(row)
            player = f"{_name(names[row.person])}<small>{note}</small>"
            points = points_text(row.points)
            yield f"<tr><td class=number>{row.rank}<td>{player}<td class=number>{points}</tr>"
        yield "</table>"


def _results(event: Tournament, names: Names) -> Iterator[str]:
    if event.format is Format.KNOCKOUT:
        yield f"<h2>Bracket</h2><pre class=wide>{escape(tables.as_text(event, names))}</pre>"
        return
    yield "<h2>Crosstable</h2>"
    for table in tables.crosstables(event, standings(event), names):
        yield from _crosstable(table)
    yield f"<p class=key>{_text(tables.key_of(event).replace(' | ', '; '))}.</p>"


def _crosstable(table: Crosstable) -> Iterator[str]:
    heads = f"<th>#<th class=name>{_text(table.heading)}</th>{_heads((*table.totals, *table.columns))}"
    yield f"<div class=wide><table><tr>{heads}</tr>"
    for row in table.rows:
        totals = "".join(f"<td>{_text(each)}" for each in row.totals)
        cells = "".join(
            f"<td class={cell.tone.name.lower()}><small>{_text(cell.note)}</small> {_text(cell.result)}"
            for cell in row.cells
        )
        yield f"<tr><td>{_text(row.label)}<td class=name>{_name(row.name)}{totals}{cells}</tr>"
    yield "</table></div><br>"


def _games(
    event: Tournament,
    names: Names,
    games: Mapping[str, Game],
    logs: Mapping[str, Sequence[Ply]],
    boards: SvgBoards,
) -> Iterator[str]:
    groups: dict[str, list[Pairing]] = {}
    for pairing in sorted(event.pairings, key=lambda pairing: pairing.round):
        if not pairing.pending:
            groups.setdefault(event_text.occasion(event, pairing), []).append(pairing)
    yield "<h2>Games</h2>" * bool(groups)
    for occasion, pairings in groups.items():
        yield f"<h3>{_text(occasion)}</h3>"
        for pairing in pairings:
            result = pairing.verdict.label if pairing.verdict else "in play"
            title = f"{_name(names[pairing.white])} – {_name(names[pairing.black])}: <b>{result}</b>"
            game = games.get(pairing.game or "")
            story = _game(game, logs[game.id], boards) if game else "<p>It was not played here.</p>"
            yield f"<details><summary>{title}</summary>{story}</details>"


def _game(game: Game, log: Sequence[Ply], boards: SvgBoards) -> str:
    moves = (
        game_text.numbered_line(game.variant.diagram(log[0].fen), [ply.san for ply in log[1:]]) if log else []
    )
    end = f"{game_text.result_words(game.outcome)}." if game.outcome else ""
    return (
        f"<p>{_text(game.variant.name)}. {_text(end)}</p>"
        f"<p>{_text(' '.join(moves)) or 'No move was played.'}</p>"
        f"{boards.board(game.diagram())}<small>{_text(game.shown_fen)}</small>"
    )
