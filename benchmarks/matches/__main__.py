"""Play the computer's matches and print them as a Markdown table.

`random` is level 4 against random moves in every game; `ladder` is each even level against the one before;
`stockfish` places three levels on an outside scale. Larger node budgets are scaled down, as each row says.
"""

import argparse
import time
from collections.abc import Iterator
from itertools import islice
from statistics import median

from benchmarks.matches.games import play_match
from benchmarks.matches.players import Computer, MatchPlayer, RandomMover, stockfish
from benchmarks.matches.tally import summary
from rules import VARIANTS, Ending, Variant, find_variant

Match = tuple[Variant, MatchPlayer, MatchPlayer]

LADDER_GAMES = ("scacchocast", "super")
LADDER = ((4, 2, 1), (6, 4, 4), (8, 6, 10))
"""A level, its opponent, and what both their budgets are divided by."""
OUTSIDE = ((2, 1, 1350), (4, 1, 1500), (8, 5, 1700), (8, 5, 1900))
"""A level, what its budget is divided by, and Stockfish's limit."""
COLUMNS = ("game", "player", "opponent", "games", "score", "Elo", "mates", "median moves", "CPU s")


def against_random(scaled: bool) -> Iterator[Match]:
    for variant in VARIANTS:
        yield variant, Computer(4), RandomMover()


def ladder(scaled: bool) -> Iterator[Match]:
    for variant in map(find_variant, LADDER_GAMES):
        for level, lower, divisor in LADDER:
            share = divisor if scaled else 1
            yield variant, Computer(level, share), Computer(lower, share)


def against_stockfish(scaled: bool) -> Iterator[Match]:
    for level, divisor, elo in OUTSIDE:
        with stockfish(elo) as opponent:
            yield find_variant("chess"), Computer(level, divisor if scaled else 1), opponent


SUITES = {"random": against_random, "ladder": ladder, "stockfish": against_stockfish}


def report(match: Match, games: int, seed: int) -> str:
    variant, player, opponent = match
    began = time.process_time()
    played = list(islice(play_match(variant, player, opponent, seed), games))
    points = [game.points(color) for color, game in played]
    mates = sum(game.outcome.ending is Ending.CHECKMATE for _, game in played)
    length = median(len(game.moves) / 2 for _, game in played)
    cells = f"{variant.id} | {player.name} | {opponent.name} | {summary(points)}"
    return f"| {cells} | {mates} | {length:.0f} | {time.process_time() - began:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.matches", description=__doc__)
    parser.add_argument("--suite", choices=SUITES, action="append", help="default: all of them")
    parser.add_argument("--variant", choices=[variant.id for variant in VARIANTS], action="append")
    parser.add_argument("--pairs", type=int, default=10, help="openings a match, each with both colours")
    parser.add_argument("--seed", type=int, default=1, help="of the first opening")
    parser.add_argument("--full", action="store_true", help="leave the budgets whole; it takes hours")
    options = parser.parse_args()
    if options.pairs < 1:
        parser.error("--pairs must be at least 1")
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for suite in options.suite or SUITES:
        for match in SUITES[suite](not options.full):
            if not options.variant or match[0].id in options.variant:
                print(report(match, 2 * options.pairs, options.seed), flush=True)


if __name__ == "__main__":
    main()
