"""Mine a game's puzzles from quick games of self-play, and add them to those that ship.

A position is tried where the players' scores show that one of them has just thrown away an even game.
"""

import argparse
import hashlib
from collections import Counter
from collections.abc import Sequence

import msgspec

from benchmarks.puzzles import labels
from benchmarks.puzzles.mistakes import STILL_ALIVE, mistakes
from benchmarks.puzzles.solving import MINING, best_of, holds_up, sequel_of, solve
from club.game import LastMove
from club.training.puzzles import MINED, Puzzle, shipped
from rules import VARIANTS, Move, Position, Variant, find_variant

FEWEST_MOVES = 3
SHARES = {
    "ordinary": 0.5,
    "one move": 0.7,
    labels.OPENING: 0.35,
    labels.MIDDLEGAME: 0.6,
    labels.ENDGAME: 0.35,
}
"""The most that each class may make up."""


class Quota:
    def __init__(self, variant: Variant, wanted: int) -> None:
        self.wanted, self.found, self._classes = wanted, 0, Counter[str]()
        self._shares = SHARES | ({"one move": 1} if variant.stepped else {})
        if all(kind.familiar for kind in variant.kinds.values()) and not variant.position().diagram.tokens:
            self._shares["ordinary"] = 1

    def has_room(self, *classes: str) -> bool:
        return all(self._classes[each] < self._shares[each] * self.wanted for each in classes if each)

    def admits(self, position: Position, moves: Sequence[Move]) -> bool:
        return self.has_room(*self._classes_of(position, moves))

    def add(self, position: Position, moves: Sequence[Move]) -> None:
        self.found += 1
        self._classes.update(self._classes_of(position, moves))

    def _classes_of(self, position: Position, moves: Sequence[Move]) -> tuple[str, ...]:
        ordinary = not labels.particulars(position, moves)
        return labels.phase_of(position), "ordinary" * ordinary, "one move" * (len(moves) == 1)


def puzzle_after(before: Position, mistake: Move, quota: Quota) -> Puzzle | None:
    position, variant = mistake.after, before.variant
    if position.outcome() or not quota.has_room(labels.phase_of(position)):
        return None
    if not variant.stepped and len(position.legal_moves()) < FEWEST_MOVES:
        return None
    found = solve(
        position, lambda line: quota.has_room("ordinary") or bool(labels.particulars(position, line[:5]))
    )
    if (
        not (found and quota.admits(position, found.moves))
        or best_of(before, MINING.nodes).score < STILL_ALIVE
    ):
        return None
    if (sequel := sequel_of(position, found.moves)) is None:
        return None
    puzzle = Puzzle(
        variant.id[0] + hashlib.sha256(f"{variant.id} {position.key}".encode()).hexdigest()[:5],
        variant.id,
        position.fen,
        tuple(move.coordinates for move in found.moves),
        found.goal,
        labels.themes(position, found.moves),
        labels.rating(position, found.moves),
        LastMove(before.fen, mistake.coordinates),
        found.any_facing,
        sequel,
    )
    return puzzle if holds_up(puzzle) else None


def mine(variant: Variant, wanted: int, seeds: range) -> None:
    """At most one from a game."""
    quota, known, used = (
        Quota(variant, wanted),
        {each.id for game in VARIANTS for each in shipped(game)},
        None,
    )
    for each in shipped(variant):
        quota.add(*each.line())
    with (MINED / f"{variant.id}.jsonl").open("ab", buffering=0) as file:
        for seed, before, mistake in mistakes(variant, seeds):
            if quota.found >= wanted:
                break
            if seed != used and (puzzle := puzzle_after(before, mistake, quota)) and puzzle.id not in known:
                file.write(msgspec.json.encode(puzzle) + b"\n")
                quota.add(*puzzle.line())
                known.add(puzzle.id)
                used = seed
    print(f"{variant.id}: {quota.found} puzzles")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.puzzles", description=__doc__)
    parser.add_argument("variant", choices=[variant.id for variant in VARIANTS])
    parser.add_argument("--count", type=int, default=200, help="how many there should be in all")
    parser.add_argument("--seed", type=int, default=0, help="of the first game")
    parser.add_argument("--games", type=int, default=100_000, help="the most to play")
    options = parser.parse_args()
    mine(find_variant(options.variant), options.count, range(options.seed, options.seed + options.games))


if __name__ == "__main__":
    main()
