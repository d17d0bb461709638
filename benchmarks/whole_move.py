"""A whole move, from command to durable commit to picture: beside those two alone, and as games grow."""

import asyncio
import sqlite3
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from statistics import mean

import render
from benchmarks.rig import Rig, ScriptedGame, running, script
from bot.delivery.pictures import numbered
from render import Scene
from rules import find_variant

CHESS = find_variant("chess")
GOING = 1_000
STORED = 100_000
FEW = 100
LATE_PLY = 600
SAMPLE_PLIES = 20
PLIES_EACH = 4


class Floor:
    """The picture and one durable commit, with nothing round them."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE moves (fen)"
        )

    def seconds(self, scene: Scene) -> float:
        start = time.perf_counter()
        with self._connection:
            self._connection.execute("INSERT INTO moves VALUES (?)", (scene.diagram.fen,))
        render.png(scene)
        return time.perf_counter() - start


async def _seat(rig: Rig, games: int, plies: int, first_seed: int = 0) -> list[ScriptedGame]:
    return [await rig.seat(CHESS, script(CHESS, first_seed + seed, plies)) for seed in range(games)]


def _scenes(seed: int, plies: int) -> Iterator[Scene]:
    """The pictures of a game that the bot has not drawn, so that no cache favours either side."""
    position, names = CHESS.position(), (f"White {seed}", f"Black {seed}")
    for text in script(CHESS, seed, plies):
        move = position.read(text).move
        title, position = f"Game {seed} · {numbered(position, move)}", move.after
        yield Scene(position.diagram, actions=move.actions, lost=(), names=names, title=title)


def _report(what: str, ours: Sequence[float], beside: str, theirs: Sequence[float], target: float) -> None:
    print(f"{what}: {1000 * mean(ours):.2f} ms; {beside}: {1000 * mean(theirs):.2f} ms")
    print(f"  {mean(ours) / mean(theirs):.2f}× (target within {target}×)", flush=True)


async def beside_the_floor(folder: Path, going: int) -> None:
    async with running(folder / "going.db") as rig:
        tables = await _seat(rig, going, PLIES_EACH)
        others = [_scenes(going + seed, PLIES_EACH) for seed in range(going)]
        ours, floors = [], []
        with closing(sqlite3.connect(folder / "floor.db")) as connection:
            floor = Floor(connection)
            for table, other in list(zip(tables, others, strict=True)) * PLIES_EACH:
                ours.append(await rig.move(table))
                floors.append(floor.seconds(next(other)))
    _report(f"a whole move with {going:,} games going", ours, "its picture and one commit", floors, 1.7)


async def late_in_a_game(folder: Path, games: int, ply: int) -> None:
    async with running(folder / "long.db") as rig:
        old = await _seat(rig, games, ply + SAMPLE_PLIES)
        for table in old * ply:
            await rig.move(table)
        new = await _seat(rig, games * SAMPLE_PLIES // 2, 2, first_seed=games)
        pairs = [
            (await rig.move(a), await rig.move(b)) for a, b in zip(old * SAMPLE_PLIES, new * 2, strict=True)
        ]
    late, early = zip(*pairs, strict=True)
    _report(f"at move {ply // 2}", late, "at move 1", early, 1.2)


def _pad(database: Path, model: ScriptedGame, games: int, people: int) -> None:
    """Store that many finished copies of a game, each with its move log and its posts."""
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(f"""
            PRAGMA synchronous = OFF;
            CREATE TEMP TABLE ids AS
                WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {games})
                SELECT i, printf('%s%d', char(97 + i % 26), i * 7919 % 1000003) AS name FROM n;
            INSERT INTO games (id, community, white, black, version, stage, clock_starts, ended_at, state)
                SELECT name, community, 2 + i % {people}, 2 + (i + 1) % {people}, version, stage, 0, i, state
                FROM ids, games WHERE id = '{model.id}';
            INSERT INTO plies SELECT name, number, fen, key, at, move, san, mover, clock_before, seconds_left
                FROM ids, plies WHERE game = '{model.id}' ORDER BY name, number;
            INSERT INTO posts SELECT platform, hex(randomblob(10)) AS new, name, stage
                FROM ids, posts WHERE game = '{model.id}' ORDER BY new;
        """)


async def with_many_stored(folder: Path, few: int, many: int) -> None:
    async with running(folder / "few.db") as small, running(folder / "many.db") as large:
        smalls, larges = await _seat(small, few, SAMPLE_PLIES), await _seat(large, few, SAMPLE_PLIES, few)
        for _ in range(SAMPLE_PLIES):
            await large.move(larges[0])
        await large.bot.app.settle()
        _pad(folder / "many.db", larges[0], many - few, 2 * few)
        await large.bot.app.db.scrub()
        turns = list(zip(larges, smalls, strict=True))[1:] * SAMPLE_PLIES
        pairs = [(await large.move(a), await small.move(b)) for a, b in turns]
    with_many, with_few = zip(*pairs, strict=True)
    _report(f"with {many:,} games stored", with_many, f"with {few}", with_few, 1.2)


async def _all(folder: Path) -> None:
    await beside_the_floor(folder, GOING)
    await late_in_a_game(folder, 10, LATE_PLY)
    await with_many_stored(folder, FEW, STORED)


def main() -> None:
    # Not the system's temporary folder, which may be in memory, where a commit costs nothing.
    with tempfile.TemporaryDirectory(dir=".", prefix=".bench-") as folder:
        asyncio.run(_all(Path(folder)))


if __name__ == "__main__":
    main()
