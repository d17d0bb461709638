"""FIDE's tie-breaks, by its Play-Off and Tie-Break Regulations (C.07) of 1 March 2026.

Numbers in brackets are that document's articles.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby, takewhile
from statistics import fmean
from typing import NamedTuple

from club.tournament.scorecards import RoundResult, Scorecard, score

Scorecards = Mapping[int, Scorecard]
Groups = list[list[int]]
"""Players from first to last; those in one group are level."""


class Figures(NamedTuple):
    """A player's tie-breaks that are numbers, in the order in which they apply."""

    sonneborn_berger: float = 0.0
    buchholz_cut_1: float = 0.0
    """Zero outside a Swiss, since it must not be used in a round robin [8]."""
    wins: int = 0
    """Wins with or without playing [7.1]."""


def figures(scorecards: Scorecards, *, swiss: bool) -> dict[int, Figures]:
    worth = {person: _adjusted_score(card) if swiss else score(card) for person, card in scorecards.items()}
    found = {}
    for person, card in scorecards.items():
        decided = [line for line in card if line.points is not None]
        faced = [(line, _strength_faced(line, card, worth, swiss=swiss)) for line in decided]
        found[person] = Figures(
            sonneborn_berger=sum(((line.points or 0) * strength for line, strength in faced), 0.0),
            buchholz_cut_1=_buchholz_cut_1(faced) if swiss else 0.0,
            wins=sum(line.points == 1 for line in card),
        )
    return found


def _voluntarily_unplayed(line: RoundResult) -> bool:
    """A forfeit loss, or a round sat out for less than a win [16.1]."""
    return not line.played and line.points is not None and line.points < 1


def _adjusted_score(card: Scorecard) -> float:
    """A score for opponents' tie-breaks: rounds sat out at the end of the event count as draws [16.3]."""
    gone = takewhile(_voluntarily_unplayed, reversed(card))
    return score(card) + sum(0.5 - (line.points or 0) for line in gone if line.opponent is None)


def _strength_faced(line: RoundResult, card: Scorecard, worth: Mapping[int, float], *, swiss: bool) -> float:
    """The opponent's score. An unplayed Swiss round counts the player's own score, capped [16.4]."""
    if line.opponent is None:
        return min(score(card), len(card) / 2)
    if line.forfeit and swiss:
        return min(score(card), worth[line.opponent])
    return worth[line.opponent]


def _buchholz_cut_1(faced: Sequence[tuple[RoundResult, float]]) -> float:
    """A round that the player chose not to play is the first to be cut [16.5]."""
    strengths = [strength for _, strength in faced]
    chosen = [strength for line, strength in faced if _voluntarily_unplayed(line)]
    return sum(strengths, 0.0) - min(chosen or strengths, default=0.0)


def direct_encounter(tied: Sequence[int], scorecards: Scorecards, *, swiss: bool) -> Groups:
    """Order players by their games with each other, again within each group that stays level [6]."""
    scores = {person: _scores_against(scorecards[person], tied, swiss=swiss) for person in tied}
    total = {person: sum(against.values()) for person, against in scores.items()}
    missing = {person: len(tied) - 1 - len(against) for person, against in scores.items()}
    if any(missing.values()):
        groups = _out_of_reach(tied, total, missing)
    else:
        groups = ranked(tied, lambda person: (total[person],))
    if len(groups) == 1:
        return groups
    return [part for group in groups for part in direct_encounter(group, scorecards, swiss=swiss)]


def _scores_against(card: Scorecard, tied: Sequence[int], *, swiss: bool) -> dict[int, float]:
    """The mean score against each tied player [6.1.2]. Forfeits count except in a Swiss [6.1.1, 15.2]."""
    results = defaultdict(list)
    for line in card:
        if line.opponent in tied and line.points is not None and (line.played or not swiss):
            results[line.opponent].append(line.points)
    return {opponent: fmean(points) for opponent, points in results.items() if opponent is not None}


def _out_of_reach(tied: Sequence[int], total: Mapping[int, float], missing: Mapping[int, int]) -> Groups:
    """Where not all have met, a player leads only if no outcome of the missing games would matter [6.3]."""
    groups = []
    rest = sorted(tied, key=lambda person: -total[person])
    while len(rest) > 1 and all(total[rest[0]] > total[other] + missing[other] for other in rest[1:]):
        groups.append([rest.pop(0)])
    return [*groups, [person for person in tied if person in rest]]


def ranked(people: Sequence[int], merit: Callable[[int], tuple[float, ...]]) -> Groups:
    """Group people by merit, highest first. People of equal merit keep their order."""
    return [list(group) for _, group in groupby(sorted(people, key=merit, reverse=True), key=merit)]
