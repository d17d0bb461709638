"""How much an event that is about to start will ask of its players."""

from collections import Counter
from math import ceil
from typing import NamedTuple

from club.timecontrol import Pace, TimeControl
from club.tournament import knockout, roundrobin, swiss
from club.tournament.values import Format, Tournament

LONG_GAME = 60
"""The moves in a long game. No useful upper limit exists, so estimates assume this many."""
USUAL_GAME = 40
USUAL_SHARE = 3
"""In a likely game, players use one part in this many of a correspondence clock."""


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
    in_a_row = _waves(event) if event.pairings[0].floating else event.last_round
    return Workload(event.last_round, min(games), max(games), in_a_row)


def duration(event: Tournament, game: float) -> float:
    """How long an event that has just started will take, if each game lasts that many seconds."""
    ahead = workload(event)
    if event.round_length:
        return (ahead.rounds - 1) * event.round_length + game
    return (ahead.games_in_a_row + (event.has_final and event.sections > 1)) * game


def longest_game(time: TimeControl) -> int:
    """The seconds that a long game takes if both players use all their time."""
    return _all_the_time(time, LONG_GAME)


def likely_game(time: TimeControl) -> int:
    return _all_the_time(time, USUAL_GAME) // (USUAL_SHARE if time.correspondence else 1)


def _all_the_time(time: TimeControl, moves: int) -> int:
    if time.pace is Pace.BANK:
        return 2 * (time.seconds + moves * time.increment)
    return 2 * time.seconds * ceil(moves / (time.moves or 1))


def _waves(event: Tournament) -> int:
    waiting = list(event.pairings)
    waves = 0
    while waiting:
        wave = set(roundrobin.startable(event, waiting, ()))
        waiting = [pairing for pairing in waiting if pairing not in wave]
        waves += 1
    return waves
