"""How much an event that is about to start will ask of its players."""

from collections import Counter
from math import ceil
from typing import NamedTuple

from club.timecontrol import Pace, TimeControl
from club.tournament import knockout, roundrobin, swiss
from club.tournament.values import Format, Tournament

LONG_GAME = 60
"""The moves in a long game. No useful upper limit exists, so estimates assume this many."""


class Workload(NamedTuple):
    rounds: int
    fewest_games: int
    """The fewest games for a player who stays to the end."""
    most_games: int
    games_in_a_row: int
    """The event lasts as long as this many games, if all games last equally long."""


def workload(event: Tournament) -> Workload:
    """The workload of an event that `progress.start` has just returned."""
    players = len(event.entrants)
    if event.format is Format.KNOCKOUT:
        rounds = knockout.depth(players)
        return Workload(rounds, 1, rounds * knockout.GAMES_IN_A_TIE, rounds * knockout.GAMES_IN_A_TIE)
    if event.format is Format.SWISS:
        rounds = event.rounds or swiss.default_rounds(players)
        return Workload(rounds, rounds - players % 2, min(rounds, players - 1), rounds)
    games = Counter(person for pairing in event.pairings for person in pairing.players).values()
    in_a_row = _waves(event) if event.format is Format.CHAMPIONSHIP else event.last_round
    return Workload(event.last_round, min(games), max(games), in_a_row)


def longest_game(time: TimeControl) -> int:
    """The seconds that a long game takes if both players use all their time."""
    if time.pace is Pace.BANK:
        return 2 * (time.seconds + LONG_GAME * time.increment)
    return 2 * time.seconds * ceil(LONG_GAME / (time.moves or 1))


def _waves(event: Tournament) -> int:
    waiting = list(event.pairings)
    waves = 0
    while waiting:
        wave = set(roundrobin.startable(waiting, ()))
        waiting = [pairing for pairing in waiting if pairing not in wave]
        waves += 1
    return waves
