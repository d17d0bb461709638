"""Nodes a second beside the last interpreted search, and what it costs to compile and to start a worker."""

import asyncio
import os
import tempfile
import time
from statistics import median

import psutil

from benchmarks.matches.games import Situation, opening, play_game
from benchmarks.matches.peers import RELEASE, release
from benchmarks.matches.players import Computer
from engine.levels import LEVELS, best_play
from engine.player import choose, open_tree, think
from engine.processes import WorkerProcesses, receive, send
from rules import VARIANTS, Color, Position, Variant

TARGET = 30
NODES = 400_000
GAMES = 2
STAGES = (0.1, 0.3, 0.5, 0.7)
"""How far through a game the positions are taken."""
STARTS = 5
TWO_PIECES = ("scacchocast", "8/8/8/4k3/8/8/8/KNB5 w")
"""The ending whose table is the largest."""


def positions(variant: Variant) -> list[Position]:
    """From seeded games of level 4 against itself."""
    chosen = []
    for seed in range(GAMES):
        begun = opening(variant, seed)
        game = [begun.start]
        for move in play_game(begun, dict.fromkeys(Color, Computer(4)), seed).moves:
            game.append(game[-1].move(move).after)
        chosen += [game[int(stage * len(game))] for stage in STAGES]
    return chosen


def speeds(variant: Variant) -> None:
    """The two take turns on each position, so that both meet the same load."""
    ours = theirs = our_seconds = their_seconds = 0.0
    with release(8) as peer:
        for number, position in enumerate(positions(variant)):
            if number % len(STAGES) == 0:  # Each fills its tables for a game, such as a pair of armies, once.
                peer.play(Situation(position))
                open_tree(position)
            began = time.perf_counter()
            peer.play(Situation(position))
            between = time.perf_counter()
            ours += think(position, best_play(NODES)).nodes
            our_seconds += time.perf_counter() - between
            theirs, their_seconds = theirs + peer.nodes, their_seconds + between - began
    speed, their_speed = ours / our_seconds, theirs / their_seconds
    print(f"{variant.id:<14}{speed:>12,.0f}{their_speed:>12,.0f}{speed / their_speed:>7.0f}×", flush=True)


def top_level(variant: Variant) -> None:
    seconds, depths = [], []
    for position in positions(variant)[: len(STAGES)]:
        began = time.perf_counter()
        depths.append(choose(position, LEVELS[-1], 0).depth)
        seconds.append(time.perf_counter() - began)
    print(
        f"{variant.id:<14}median {median(seconds):.1f} s, at most {max(seconds):.1f} s; depths {depths}",
        flush=True,
    )


async def workers() -> None:
    processes, starts = WorkerProcesses(idle_seconds=60), []
    for _ in range(1 + STARTS):
        began = time.perf_counter()
        await processes.end(await processes.take())
        starts.append(time.perf_counter() - began)
    worker = await processes.take()
    for game, fen in (TWO_PIECES, *((variant.id, variant.start_fen) for variant in VARIANTS)):
        send(worker, ("move", game, fen, (), {"level": LEVELS[-1], "seed": 0}))
        await receive(worker, 60)
    megabytes = psutil.Process(worker.pid).memory_info().rss / 2**20
    await processes.close()
    print(f"Compiling: {starts[0]:.0f} s (target 90).")
    print(f"A warm worker is ready in {median(starts[1:]):.1f} s (target 2),")
    print(f"and holds {megabytes:.0f} MB after a move at level {LEVELS[-1]} in each game (target 300).")


def main() -> None:
    print(f"{'nodes a second':<14}{'Oddboard':>12}{RELEASE:>12}{'ratio':>8}  (target {TARGET}×)")
    for variant in VARIANTS:
        if not variant.stepped:
            speeds(variant)
    print(f"A move at level {LEVELS[-1]}:")
    for variant in VARIANTS:
        top_level(variant)
    with tempfile.TemporaryDirectory() as empty:
        os.environ["XDG_CACHE_HOME"] = empty
        asyncio.run(workers())


if __name__ == "__main__":
    main()
