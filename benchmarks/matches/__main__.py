"""Play the computer's matches and print them as a Markdown table.

`ladder` is each level against the one below, and `levels` each against the same level of the last release
whose search was interpreted. The others are at equal time: `release` against that release's level 8,
`fairymax` over every pair of armies, and `stockfish` in orthodox chess.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, permutations
from typing import NamedTuple

from benchmarks.matches.games import MatchPlayer, play_match
from benchmarks.matches.peers import ARMY_NAMES, fairy_max, release, stockfish
from benchmarks.matches.players import Computer, EqualTime, Timed
from benchmarks.matches.tally import summary
from rules import VARIANTS, Ending, find_variant
from rules.variant import NO_OPTIONS

STOCKFISH_ELO = 2200
COLUMNS = ("game", "player", "opponent", "games", "score", "Elo", "seconds a move", "void")


class Match(NamedTuple):
    variants: Sequence[str]
    """They share the games equally."""
    player: MatchPlayer
    opponent: Timed
    games: int
    options: Sequence[Mapping[str, str]] = (NO_OPTIONS,)


def ladder(options: argparse.Namespace) -> Iterator[Match]:
    for level in options.level or range(2, 11):
        yield Match(options.variant, Computer(level), Timed(Computer(level - 1)), 24)


def levels(options: argparse.Namespace) -> Iterator[Match]:
    for level in options.level or range(1, 9):
        with release(level) as peer:
            yield Match(options.variant, Computer(level), Timed(peer), 24)


def against_release(options: argparse.Namespace) -> Iterator[Match]:
    for variant in options.variant:
        with release(8, options.seconds) as peer:
            yield Match([variant], EqualTime(timed := Timed(peer), options.share), timed, 40)


def against_fairy_max(options: argparse.Namespace) -> Iterator[Match]:
    pairs = [{"armies": ":".join(pair)} for pair in permutations(ARMY_NAMES, 2)]
    with fairy_max(options.seconds or 0.1) as peer:
        yield Match(["armies"], EqualTime(timed := Timed(peer), options.share), timed, 96, pairs)


def against_stockfish(options: argparse.Namespace) -> Iterator[Match]:
    with stockfish(STOCKFISH_ELO, options.seconds or 0.25) as peer:
        yield Match(["chess"], EqualTime(timed := Timed(peer), options.share), timed, 60)


SUITES = {
    "ladder": ladder,
    "levels": levels,
    "release": against_release,
    "fairymax": against_fairy_max,
    "stockfish": against_stockfish,
}


def report(match: Match, seed: int) -> str:
    player, each = Timed(match.player), max(match.games // len(match.variants), 1)
    played = [
        game
        for variant in map(find_variant, match.variants)
        for game in islice(play_match(variant, player, match.opponent, seed, match.options), each)
    ]
    points = [game.points(color) for color, game in played]
    void = sum(game.outcome.ending is Ending.ABORTED for _, game in played)
    games = "all" if len(match.variants) == len(VARIANTS) else ", ".join(match.variants)
    times = f"{player.mean:.3f}, {match.opponent.mean:.3f}"
    return f"| {games} | {player.name} | {match.opponent.name} | {summary(points)} | {times} | {void} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.matches", description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument(
        "--variant", choices=[variant.id for variant in VARIANTS], nargs="+", help="default: all"
    )
    parser.add_argument("--level", type=int, nargs="+", help="of `ladder` and `levels`; default: all")
    parser.add_argument("--games", type=int, help="in each row")
    parser.add_argument("--seconds", type=float, help="the peer's limit for a move")
    parser.add_argument("--share", type=float, default=1, help="of the peer's time that ours gets")
    parser.add_argument("--seed", type=int, default=1, help="of the first opening")
    options = parser.parse_args()
    options.variant = options.variant or [variant.id for variant in VARIANTS]
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS))}|")
    for match in SUITES[options.suite](options):
        print(report(match._replace(games=options.games or match.games), options.seed), flush=True)


if __name__ == "__main__":
    main()
