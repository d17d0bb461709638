"""Another person's move while one person floods each costly command in turn, beside the same move at rest."""

import asyncio
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import mean, quantiles

from benchmarks.rig import PLATFORM, Rig, ScriptedGame, running, script
from bot.chat.messages import Place, User
from bot.tasks import stop
from rules import find_variant

TARGET = 5
AT_ONCE = 15
THINKING = 0.03
"""Seconds between two measured moves, so that they meet every phase of the costly work."""
CHESS, EUROPAN, COMBINATION = map(find_variant, ("chess", "europan", "combination"))
COMMANDS = (
    "tournament standings",
    "tournament standings text=yes",
    "tournament pairings",
    "tournament export",
    "gif game={long}",
    "pgn game={long}",
    "render europan moves={record}",
    "try {turns} game={stepped}",
    "moves game=solo",
    "board game={long}",
)
BESET = (
    "1DNDn3K4d/9n3D/d5n1nN4/n8d4/d2n3dN5/d1n3dN3n2/7N5N/dND9D1/n1n2D1n6/2n1N6d1k/n2N4d5/3D1NDD2nND1/"
    "1DNNN2n1n4/1N6N1n3"
)
"""A Combination check among 54 Knights and Dukes, whose answers take a second to list."""
FLOODER, BYSTANDER = User(PLATFORM, "mal", "mal"), User(PLATFORM, "bea", "bea")


async def _stage(rig: Rig, players: int, plies: int) -> tuple[Place, dict[str, str]]:
    """In one community: a round robin that is half decided, a long game, and two of Combination Chess."""
    long = await rig.seat(EUROPAN, script(EUROPAN, 0, plies))
    for _ in range(plies):
        await rig.move(long)
    stepped, place = await rig.seat(COMBINATION, ()), long.place
    await rig.say(FLOODER, place, f"play combination solo fen={BESET}")
    field = [User(PLATFORM, f"p{number}", f"Player {number}") for number in range(players)]
    await rig.say(FLOODER, place, "tournament create Cup variant=chess format=roundrobin")
    await rig.say(FLOODER, place, "tournament add Cup " + " ".join(f"@{each.id}" for each in field), *field)
    for line in ("tournament start", "confirm"):
        await rig.say(FLOODER, place, line)
    for _ in range(players // 2):
        await rig.bot.app.settle()
        (reply,) = await rig.say(FLOODER, place, "tournament pairings")
        for game in (reply.extra or {})["games"]:
            await rig.say(FLOODER, place, f"tournament result Cup {game['id']} 1-0")
    await rig.bot.app.settle()
    turns = " ".join(
        f"{1 + ply // 2}." * (1 - ply % 2) + turn
        for ply, turn in enumerate(script(COMBINATION, 0, plies // 5))
    )
    return place, {"long": long.id, "stepped": stepped.id, "record": " ".join(long.moves), "turns": turns}


async def _tables(rig: Rig, seeds: Iterator[int], moves: int) -> list[ScriptedGame]:
    """The game of each move to be timed. They are new, so that no cache knows them."""
    plies = min(moves, 20)
    return [await rig.seat(CHESS, script(CHESS, next(seeds), plies)) for _ in range(moves // plies)] * plies


async def _time_moves(rig: Rig, tables: list[ScriptedGame]) -> list[float]:
    seconds = []
    for table in tables:
        await asyncio.sleep(THINKING)
        seconds.append(await rig.move(table))
    return seconds


async def _flood(rig: Rig, place: Place, line: str, answered: list[float]) -> None:
    """The cache is emptied each time, as if the game or the event kept changing."""
    while True:
        await rig.say(FLOODER, place, line)
        rig.bot.app.costly.clear_cache()
        answered.append(time.perf_counter())


async def measure(folder: Path, players: int, plies: int, moves: int) -> None:
    async with running(folder / "flood.db") as rig:
        place, words = await _stage(rig, players, plies)
        seeds = count()
        for command in COMMANDS:
            resting, flooded = await _tables(rig, seeds, moves), await _tables(rig, seeds, moves)
            idle = await _time_moves(rig, resting)
            answered: list[float] = []
            line = command.format(**words)
            floods = [asyncio.create_task(_flood(rig, place, line, answered)) for _ in range(AT_ONCE)]
            busy, start = await _time_moves(rig, flooded), time.perf_counter()
            await rig.say(BYSTANDER, place, f"pgn game={words['stepped']}")
            waited = time.perf_counter() - start
            assert not any(each.done() for each in floods), [each.result() for each in floods if each.done()]
            await stop(floods)
            rig.bot.app.costly.close()
            slow = quantiles(busy, n=20)[-1]
            print(f"{command}: a move takes {1000 * mean(busy):.1f} ms; at rest {1000 * mean(idle):.1f} ms")
            print(
                f"  {mean(busy) / mean(idle):.2f}× (target within {TARGET}×); "
                f"95th percentile {1000 * slow:.0f} ms; {len(answered)} answers to the flood; "
                f"another's pgn in {waited:.2f} s",
                flush=True,
            )


def main() -> None:
    # Not the system's temporary folder, which may be in memory, where a commit costs nothing.
    with tempfile.TemporaryDirectory(dir=".", prefix=".bench-") as folder:
        asyncio.run(measure(Path(folder), players=64, plies=300, moves=200))


if __name__ == "__main__":
    main()
