"""Many games of all six kinds at once: memory, moves a second, delays, and the event loop's longest pause."""

import asyncio
import importlib
import tempfile
import time
from collections import deque
from pathlib import Path
from statistics import quantiles

import psutil

from benchmarks.pauses import watched
from benchmarks.rig import Rig, ScriptedGame, running, script
from rules import VARIANTS

GAMES = 1_000
PLIES = 50
SCRIPTS = 240
AT_ONCE = 8
READINGS = 5


async def _play(rig: Rig, tables: list[ScriptedGame], plies: int) -> list[float]:
    """Take each game so many plies on, with a few moves always under way. Returns their delays."""
    turns = deque((table, plies) for table in tables)
    delays = []

    async def player() -> None:
        while turns:
            table, left = turns.popleft()
            delays.append(await rig.move(table))
            if left > 1:
                turns.append((table, left - 1))

    await asyncio.gather(*(player() for _ in range(AT_ONCE)))
    return delays


async def soak(folder: Path, games: int, plies: int) -> None:
    variants = [VARIANTS[number % len(VARIANTS)] for number in range(games)]
    scripts = [script(variant, seed, plies) for seed, variant in enumerate(variants[:SCRIPTS])]
    async with running(folder / "soak.db") as rig, watched() as pauses:
        tables = [
            await rig.seat(variant, scripts[number % SCRIPTS]) for number, variant in enumerate(variants)
        ]
        delays, start = list[float](), time.perf_counter()
        for _ in range(READINGS):
            delays += await _play(rig, tables, plies // READINGS)
            memory = psutil.Process().memory_info().rss / 1e6
            print(f"after {len(delays):6,} moves: {memory:.0f} MB (target flat, and under 250)", flush=True)
        rate = len(delays) / (time.perf_counter() - start)
    cuts = quantiles(delays, n=100)
    print(f"{rate:.0f} moves a second in {games:,} games, {AT_ONCE} at once")
    print(f"delay: median {1000 * cuts[49]:.0f} ms, 99th percentile {1000 * cuts[98]:.0f} ms")
    print(f"the event loop's longest pause: {1000 * pauses.loop:.0f} ms (target under 50)")
    print(f"an idle process's longest pause meanwhile: {1000 * pauses.idle:.0f} ms")


def main() -> None:
    for platform in ("discord", "matrix"):  # Their libraries are part of a hosted bot's memory.
        importlib.import_module(f"bot.adapters.{platform}")
    with tempfile.TemporaryDirectory(dir=".", prefix=".bench-") as folder:
        asyncio.run(soak(Path(folder), GAMES, PLIES))


if __name__ == "__main__":
    main()
