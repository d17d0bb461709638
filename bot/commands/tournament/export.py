"""`tournament export`: the record of an event, as files."""

import asyncio
import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from bot.chat.limits import FILES
from bot.chat.messages import File, Privacy
from bot.commands.tournament import select
from bot.dispatch.context import Context
from bot.dispatch.registry import Registry
from bot.games.export import event_tags, pgn_of
from bot.games.game_with_players import GameWithPlayers
from bot.tournaments import text as event_text
from bot.tournaments.event_with_players import EventWithPlayers
from bot.tournaments.update import games_named
from club.game import Game, Ply
from club.tournament import reports
from club.tournament.values import GAME_STARTED, LogEntry, Names, Pairing
from rules import Ending, Outcome, Refusal
from storage.database import read_only

features = Registry()
Logs = Mapping[str, Sequence[Ply]]
_LOG_COLUMNS = ("time", "action", "by", "players", "game", "detail")


@features.command(
    "tournament export",
    "Get the games, standings, FIDE report and log as files",
    select.NAME,
    privacy=Privacy.PUBLIC,
    example="tournament export Cup",
    topic=select.TOPIC,
)
async def export(ctx: Context) -> None:
    stored = await select.find(ctx)
    ctx.spend(FILES)
    async with ctx.costly() as costly:
        hall = await EventWithPlayers.of(ctx.read, await ctx.read.tournaments.get(stored.id))
        games = await ctx.read.tournaments.game_versions(
            each.game for each in hall.event.pairings if each.game
        )
        state = hall.stored.version, games, hall.names
        files = await costly.run(_files, ctx.app.db.path, stored.id, ctx.request.upload_limit, state)
    ctx.say(
        hall.title,
        f" · {event_text.state(hall.event)}. Here is its record, with the log of every move and decision.",
        files=files,
    )


class _History(NamedTuple):
    hall: EventWithPlayers
    deeds: Sequence[LogEntry]
    games: Mapping[str, Game]
    logs: Logs
    names: Names


async def _read(database: Path, tournament: int) -> _History:
    async with read_only(database) as tables:
        hall = await EventWithPlayers.of(tables, await tables.tournaments.get(tournament))
        deeds = await tables.tournaments.log(tournament)
        games = {
            game.id: game for game in await games_named(tables, dict.fromkeys(deed.game for deed in deeds))
        }
        logs = {game: await tables.games.log(game) for game in games}
        named = {
            person for deed in deeds for person in (deed.by, *deed.people) if person
        } | hall.people.keys()
        names = {
            person.id: person.name
            for person in (await tables.people.many(named, hall.stored.community)).values()
        }
    return _History(hall, deeds, games, logs, names)


def _files(database: Path, tournament: int, limit: int, state: object) -> tuple[File, ...]:
    """It reads thousands of games, so it has a connection of its own. `state` changes whenever they do."""
    hall, deeds, games, logs, names = asyncio.run(_read(database, tournament))
    stem, event = _stem(hall), hall.event
    assert event.terms.time
    texts = (
        (".pgn", "application/x-chess-pgn", "".join(_pgn(hall, games, logs))),
        ("-standings.csv", "text/csv", reports.standings_csv(event, names)),
        (".trf", "text/plain", reports.trf(event, names, event.terms.time.words)),
        ("-log.csv", "text/csv", _log(deeds, games, logs, names)),
    )
    files = tuple(File(stem + end, text.encode(), kind) for end, kind, text in texts if text)
    return _within(limit, stem, files)


def _stem(hall: EventWithPlayers) -> str:
    return "-".join(re.findall("[a-z0-9]+", hall.event.name.lower())) or f"tournament-{hall.stored.id}"


def _pgn(hall: EventWithPlayers, games: Mapping[str, Game], logs: Logs) -> Iterator[str]:
    event = hall.event
    for pairing in sorted(event.pairings, key=lambda pairing: pairing.round):
        game = games.get(pairing.game) if pairing.game else _played_elsewhere(hall, pairing)
        if game is None:
            continue
        tags = event_tags(event, pairing)
        if pairing.game is None:
            tags["Date"] = "????.??.??"
        yield pgn_of(
            GameWithPlayers(game, hall.people[game.white], hall.people[game.black]),
            logs.get(game.id, ()),
            tags,
        )


def _played_elsewhere(hall: EventWithPlayers, pairing: Pairing) -> Game | None:
    """A record without moves, for a game of which only the result is known."""
    if pairing.verdict is None or pairing.forfeited:
        return None
    stored, outcome = hall.stored, Outcome(pairing.verdict.result, Ending.ADJUDICATION)
    where = hall.platform, stored.community, stored.place
    return Game("-", *where, *pairing.players, stored.event.terms, created_at=0, seed=0, outcome=outcome)


def _log(deeds: Sequence[LogEntry], games: Mapping[str, Game], logs: Logs, names: Names) -> str:
    """Within one second, a game's moves come between the deeds that start and end it."""
    moves = {game.id: _moves(game, logs[game.id]) for game in games.values()}
    merged = []
    for deed in deeds:
        if deed.game and deed.action != GAME_STARTED:
            merged += moves.pop(deed.game, [])
        merged.append(deed)
    merged += [move for rest in moves.values() for move in rest]
    rows = (
        (
            f"{datetime.fromtimestamp(deed.at, UTC):%Y-%m-%dT%H:%M:%SZ}",
            deed.action,
            names[deed.by] if deed.by else "",
            "; ".join(names[person] for person in deed.people),
            deed.game or "",
            deed.detail,
        )
        for deed in sorted(merged, key=lambda deed: int(deed.at))
    )
    return reports.spreadsheet(_LOG_COLUMNS, rows)


def _moves(game: Game, log: Sequence[Ply]) -> list[LogEntry]:
    players = game.white, game.black
    return [
        LogEntry(ply.at, "move", ply.mover, players, game.id, f"{_move_number(ply)} {ply.san}")
        if ply.number
        else LogEntry(ply.at, "set up", None, players, game.id, "; ".join((*game.answers, ply.fen)))
        for ply in log
    ]


def _move_number(ply: Ply) -> str:
    return f"{(ply.number + 1) // 2}{'.' if ply.number % 2 else '...'}"


def _within(limit: int, stem: str, files: tuple[File, ...]) -> tuple[File, ...]:
    """The files as they are, or packed if the platform would not take them so."""
    if sum(len(file.data) for file in files) <= limit:
        return files
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.writestr(file.name, file.data)
    if packed.tell() > limit:
        raise Refusal(
            "The record is larger than this chat takes, even packed. Ask its admin to raise the limit."
        )
    return (File(f"{stem}.zip", packed.getvalue(), "application/zip"),)
