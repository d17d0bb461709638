"""An event's record as files: its games, its standings, its FIDE report and its log."""

import asyncio
import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from bot.chat.messages import File
from bot.games.export import event_tags, pgn_of
from bot.games.game_with_players import all_with_players
from bot.tournaments.event_with_players import EventWithPlayers
from bot.tournaments.page import web_page
from bot.tournaments.update import games_named
from club.game import Game, Ply
from club.tournament import reports
from club.tournament.values import GAME_STARTED, LogEntry, Names, Pairing, Tournament
from rules import Ending, Outcome, Refusal
from storage.database import read_only

Logs = Mapping[str, Sequence[Ply]]


_LOG_COLUMNS = ("time", "action", "by", "players", "game", "detail", "reason")


class _History(NamedTuple):
    roster: EventWithPlayers
    log_entries: Sequence[LogEntry]
    games: Mapping[str, Game]
    logs: Logs
    names: Names


async def _read(database: Path, tournament: int) -> _History:
    async with read_only(database) as tables:
        roster = await EventWithPlayers.of(tables, await tables.tournaments.get(tournament))
        log_entries = await tables.tournaments.log(tournament)
        ids = dict.fromkeys(entry.game for entry in log_entries)
        games = {game.id: game for game in await games_named(tables, ids)}
        logs = {game: await tables.games.log(game) for game in games}
        named = {person for entry in log_entries for person in (entry.by, *entry.people) if person}
        named |= {person for game in games.values() for person in (game.white, game.black)}
        named |= {ply.mover for log in logs.values() for ply in log if ply.mover}
        people = await tables.people.many(named, roster.stored.community)
        names = {number: person.name for number, person in people.items()} | dict(roster.names)
    return _History(roster, log_entries, games, logs, names)


def event_files(database: Path, tournament: int, limit: int, state: object) -> tuple[File, ...]:
    """The files, of at most `limit` bytes together. It runs in a worker process, on a connection of its own.

    `state` is not read. It changes whenever the event or its games do, so that no stale result is cached.
    """
    roster, log_entries, games, logs, names = asyncio.run(_read(database, tournament))
    stem, event = _stem(roster), roster.event
    assert event.terms.time
    texts = (
        (".pgn", "application/x-chess-pgn", "".join(_pgn(roster, games, logs))),
        ("-standings.csv", "text/csv", reports.standings_csv(event, names)),
        (".trf", "text/plain", reports.trf(event, names, event.terms.time.words)),
        (".html", "text/html", web_page(event, names, games, logs)),
        ("-log.csv", "text/csv", _log(log_entries, games, logs, names)),
    )
    files = tuple(File(stem + end, text.encode(), kind) for end, kind, text in texts if text)
    return _within(limit, stem, files)


def games_file(database: Path, ids: Sequence[str], limit: int, state: object) -> tuple[File, ...]:
    """Any games as one PGN file, those of events with their tags. The other arguments are `event_files`'."""

    async def records() -> list[str]:
        written, events = [], dict[int, Tournament]()
        async with read_only(database) as tables:
            for seated in await all_with_players(tables, await games_named(tables, ids)):
                game, tags = seated.game, {}
                if (number := game.tournament) is not None:
                    events[number] = events.get(number) or (await tables.tournaments.get(number)).event
                    tags = event_tags(events[number], events[number].pairing_with_game(game.id))
                written.append(pgn_of(seated, await tables.games.log(game.id), tags))
        return written

    file = File("games.pgn", "".join(asyncio.run(records())).encode(), "application/x-chess-pgn")
    return _within(limit, "games", (file,))


def _stem(roster: EventWithPlayers) -> str:
    return "-".join(re.findall("[a-z0-9]+", roster.event.name.lower())) or f"tournament-{roster.stored.id}"


def _pgn(roster: EventWithPlayers, games: Mapping[str, Game], logs: Logs) -> Iterator[str]:
    event = roster.event
    for pairing in sorted(event.pairings, key=lambda pairing: pairing.round):
        game = games.get(pairing.game) if pairing.game else _played_elsewhere(roster, pairing)
        if game is None:
            continue
        tags = event_tags(event, pairing)
        if pairing.game is None:
            tags["Date"] = "????.??.??"
        yield pgn_of(roster.with_players(game), logs.get(game.id, ()), tags)


def _played_elsewhere(roster: EventWithPlayers, pairing: Pairing) -> Game | None:
    """A record without moves, for a game of which only the result is known."""
    if pairing.verdict is None or pairing.forfeited:
        return None
    stored, outcome = roster.stored, Outcome(pairing.verdict.result, Ending.ADJUDICATION)
    where = stored.community, stored.place
    return Game(
        "-", *where, *pairing.players, stored.event.terms_of(pairing), created_at=0, seed=0, outcome=outcome
    )


def _log(log_entries: Sequence[LogEntry], games: Mapping[str, Game], logs: Logs, names: Names) -> str:
    """The log as CSV. Within one second, a game's moves come after its start and before its end."""
    moves = {game.id: _moves(game, logs[game.id]) for game in games.values()}
    merged = []
    for entry in log_entries:
        if entry.game and entry.action != GAME_STARTED:
            merged += moves.pop(entry.game, [])
        merged.append(entry)
    merged += [move for rest in moves.values() for move in rest]
    rows = (
        (
            f"{datetime.fromtimestamp(entry.at, UTC):%Y-%m-%dT%H:%M:%SZ}",
            entry.action,
            names[entry.by] if entry.by else "",
            "; ".join(names[person] for person in entry.people),
            entry.game or "",
            entry.detail,
            entry.reason,
        )
        for entry in sorted(merged, key=lambda entry: int(entry.at))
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
