"""A seeded knockout. The bracket is never stored: it follows from the draw and the results."""

from collections import defaultdict
from dataclasses import dataclass

from msgspec.structs import replace

from club.tournament import colours
from club.tournament.values import Entrant, Pairing, Tournament
from rules import Refusal
from rules.values import Result

GAMES_IN_A_TIE = 2


@dataclass(frozen=True, slots=True)
class Tie:
    round: int
    players: tuple[int | None, int | None]
    """None is a player not yet known or, once the tie is `ready`, an empty slot."""
    ready: bool
    games: tuple[Pairing, ...] = ()
    decided: bool = False
    winner: int | None = None


def depth(players: int) -> int:
    """How many rounds it takes to leave one of so many players."""
    return max(1, (players - 1).bit_length())


def round_name(number: int, rounds: int) -> str:
    last = {0: "Final", 1: "Semi-finals", 2: "Quarter-finals"}
    return last.get(rounds - number, f"Round {number}")


def make_draw(event: Tournament) -> Tournament:
    """Place the seeds so that the best meet last and have the byes."""
    people = event.people
    seeds = [0]
    for _ in range(depth(len(people))):
        seeds = [line for seed in seeds for line in (seed, 2 * len(seeds) - 1 - seed)]
    return replace(event, draw=tuple(people[seed] if seed < len(people) else None for seed in seeds))


def bracket(event: Tournament) -> list[list[Tie]]:
    """Every round's ties from the top, the final last."""
    games = defaultdict(list)
    for pairing in event.pairings:
        games[pairing.round, frozenset(pairing.players)].append(pairing)
    numbers = event.numbers
    feeders = [Tie(0, (person, None), ready=True, decided=True, winner=person) for person in event.draw]
    rounds: list[list[Tie]] = []
    while len(feeders) > 1:
        number = len(rounds) + 1
        ties = []
        for upper, lower in zip(feeders[::2], feeders[1::2], strict=True):
            tie = Tie(number, (upper.winner, lower.winner), ready=upper.decided and lower.decided)
            present = frozenset(person for person in tie.players if person is not None)
            ties.append(_with_outcome(tie, games[number, present], sorted(present, key=numbers.__getitem__)))
        rounds.append(ties)
        feeders = ties
    return rounds


def _with_outcome(tie: Tie, games: list[Pairing], by_seed: list[int]) -> Tie:
    if not tie.ready:
        return tie
    best_seed = by_seed[0] if by_seed else None
    for played, game in enumerate(games, 1):
        if game.verdict is None or game.verdict.result is not Result.DRAW:
            return Tie(tie.round, tie.players, True, tuple(games[:played]), bool(game.verdict), game.winner)
    decided = None in tie.players or len(games) == GAMES_IN_A_TIE
    return Tie(tie.round, tie.players, True, tuple(games), decided, best_seed if decided else None)


def pair_ready_ties(event: Tournament) -> Tournament:
    """Pair each tie whose players have become known, and the replay of each drawn first game."""
    histories = colours.histories_of(event)
    numbers = event.numbers
    new = []
    for ties in bracket(event):
        for board, tie in enumerate(ties):
            if not tie.ready or tie.decided or any(game.verdict is None for game in tie.games):
                continue
            if tie.games:
                new.append(Pairing(tie.round, tie.games[0].black, tie.games[0].white, replay=True))
            else:
                higher, lower = sorted((p for p in tie.players if p is not None), key=numbers.__getitem__)
                new.append(Pairing(tie.round, *colours.seat(higher, lower, histories, board)))
    return event.plus_pairings(new)


def obsolete_pairings(event: Tournament) -> list[Pairing]:
    """The pairings that no longer follow from the bracket, after a correction or a late entry."""
    wanted = {game for ties in bracket(event) for tie in ties for game in tie.games}
    return [pairing for pairing in event.pairings if pairing not in wanted]


def without(event: Tournament, dropped: list[Pairing]) -> Tournament:
    return replace(event, pairings=tuple(pairing for pairing in event.pairings if pairing not in dropped))


def rounds_survived(event: Tournament) -> dict[int, float]:
    """The round in which each player lost or, for one who is still in, their latest round plus a half."""
    reached = dict.fromkeys(event.people, 0.5)
    for ties in bracket(event):
        for tie in ties:
            for person in tie.players:
                if person is not None:
                    reached[person] = tie.round + (0.5 if not tie.decided or tie.winner == person else 0)
    return reached


def still_in(event: Tournament) -> set[int]:
    return {person for person, reached in rounds_survived(event).items() if reached % 1}


def admit(event: Tournament, newcomer: Entrant) -> Tournament:
    """Put a late entry against the lowest seed who has a bye and has not begun a game."""
    begun = {person for pairing in event.pairings if not pairing.pending for person in pairing.players}
    for holder in reversed(event.active):
        line = event.draw.index(holder) ^ 1
        if event.draw[line] is None and holder not in begun:
            draw = (*event.draw[:line], newcomer.person, *event.draw[line + 1 :])
            event = replace(event, draw=draw, entrants=(*event.entrants, newcomer))
            return without(event, obsolete_pairings(event))
    raise Refusal(f"The bracket of {event.name} has no unused bye, so it cannot take a late entry.")
