"""Building good turns: a beam search that adds one play at a time and keeps the best few at each cost."""

import random
from collections.abc import Callable
from heapq import nlargest
from math import isqrt
from typing import NamedTuple

from engine.combination import budget as price
from engine.combination.budget import Budget
from engine.combination.evaluation import KING_VALUE, TurnEvaluator
from engine.combination.plays import Play, plays, set_to
from rules.games.combination.escape import find_ending
from rules.games.combination.tables import EMPTY
from rules.games.combination.threats import Threat, threats
from rules.games.combination.turn import Legs, Turn
from rules.lazy import LazyTable

TEMPO = 15
"""A turn ends early only if every further play would lose more than this."""
JITTER = 6
"""The largest random amount added to a play's estimate, so that games vary."""
IN_CHECK = KING_VALUE // 4
"""The penalty for an unfinished turn that is still in check."""
FEWEST_TRIED = 4
MOST_TRIED = 60


class Candidate(NamedTuple):
    score: int
    legs: Legs


class Beam:
    def __init__(self, turn: Turn, evaluator: TurnEvaluator, rng: random.Random) -> None:
        self._turn = turn
        self._evaluator = evaluator
        self._rng = rng
        self._open: list[list[Candidate]] = [[] for _ in range(turn.total + 1)]
        """Unfinished turns, by the halves that they have left."""
        self._finished: dict[str, Candidate] = {}
        self._scores: dict[tuple[str, int], int] = {}
        self._legal: list[Candidate] = []
        """Every turn met that could have stopped there."""

    def build_turns(self, budget: Budget) -> list[Candidate]:
        """Legal turns, the best first. The list is empty only if the game is over."""
        turn = self._turn
        self._open[turn.total].append(Candidate(0, ()))
        for halves in range(turn.total, 0, -1):
            share = budget.share(budget.work // halves)
            tried = min(max(isqrt(max(share.work, 0)) // 2, FEWEST_TRIED), MOST_TRIED)
            for candidate in sorted(self._open[halves], reverse=True):
                self._expand(candidate, tried if candidate.legs else 2 * tried, share)
                if share.exhausted:
                    break
        turn.rewind(0)
        if not self._legal:
            self._complete(budget)
        return sorted(self._finished.values() or self._legal, reverse=True)

    def _expand(self, candidate: Candidate, tried: int, budget: Budget) -> None:
        turn = self._turn
        set_to(turn, candidate.legs)
        budget.spend(price.LISTING)
        if turn.in_check():
            self._complete(budget)
        promise = _promise(turn, self._evaluator)
        # One play for each effect: a Knight has several ways to most squares.
        distinct = {play[1:]: play for play in plays(turn)}.values()
        scores: list[int] = []
        for play in nlargest(tried, distinct, key=lambda play: promise(play) + JITTER * self._rng.random()):
            if len(scores) >= FEWEST_TRIED and budget.late:
                break
            scores.append(self._try(play.legs, budget))
        if turn.may_end() and all(score < candidate.score - TEMPO for score in scores):
            self._finished.setdefault(turn.result(), candidate)

    def _complete(self, budget: Budget) -> None:
        """Add the rules' own way to end the turn, which the ranking of plays might overlook."""
        budget.spend(price.MATE_TEST)
        if ending := find_ending(self._turn):
            self._try(ending, budget)

    def _try(self, legs: Legs, budget: Budget) -> int:
        """Record the turn with these further steps, and return its score."""
        turn = self._turn
        length = len(turn.played)
        turn.play(legs)
        state = (turn.result(), turn.halves)
        if state not in self._scores:
            budget.spend(price.EVALUATION)
            self._scores[state] = self._file()
        turn.rewind(length)
        return self._scores[state]

    def _file(self) -> int:
        turn = self._turn
        checked = turn.in_check()
        candidate = Candidate(self._evaluator.score(turn) - checked * IN_CHECK, tuple(turn.played))
        if not checked:
            self._legal.append(candidate)
        if turn.halves:
            self._open[turn.halves].append(candidate)
        elif not checked:
            self._finished.setdefault(turn.result(), candidate)
        return candidate.score


def _promise(turn: Turn, evaluator: TurnEvaluator) -> Callable[[Play], float]:
    """A quick guess at what each play gains, from the threats as they stand before it."""
    cells, side, worth = turn.cells, turn.side, evaluator.worth
    lifted = cells.copy()
    lifted[turn.king] = EMPTY
    against = LazyTable[int, list[Threat]](lambda square: list(threats(lifted, square, side.other)))
    guards = LazyTable[int, set[int]](lambda at: {guard for guard, _, _ in threats(cells, at, side)})
    escape: dict[int, int] = {}
    rescue: dict[int, int] = {}
    for square, cell in enumerate(cells):
        if cell in side.pieces and against[square]:
            escape[square] = at_stake = evaluator.loss(cell, cells, against[square], bool(guards[square]))
            for attacker, _, stoppers in against[square]:
                for point in (attacker, *stoppers):
                    rescue[point] = max(rescue.get(point, 0), at_stake // len(against[square]))

    def promise(play: Play) -> float:
        _, piece, origin, target, victims = play
        gain = worth[piece][target] - worth[cells[origin]][origin] + escape.get(origin, 0)
        for victim in victims:
            gain += worth[cells[victim]][victim] + rescue.get(victim, 0)
        if not victims:
            gain += rescue.get(target, 0)
        if attackers := [threat for threat in against[target] if threat[0] not in victims]:
            gain -= evaluator.loss(piece, cells, attackers, bool(guards[target] - {origin}))
        return gain

    return promise
