"""Choosing a turn.

1. Look among the checking turns for a mate (`mates`).
2. Build good turns and score them as they stand (`beam`).
3. While the budget lasts, score the best again after the opponent's best answer, found in the same two ways.

The same position, budget and random numbers give the same turn, unless the deadline cuts the search short.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.combination.beam import Beam, Candidate
from engine.combination.budget import WORK_PER_NODE, Budget
from engine.combination.evaluation import TurnEvaluator, has_only_to_mate
from engine.combination.mates import find_mate
from engine.combination.plays import set_to
from engine.levels import Strength, finishing
from engine.scores import DRAW, MATE, MATING, Thought
from rules.games.combination.position import CombinationPosition
from rules.games.combination.turn import Leg, Turn, spell

MATE_SHARE = 0.25
MATE_WORK = 3_000
"""Every level gets this much beyond its share, in which to look for a mate."""
BEAM_SHARE = 0.35
ANSWER_WORK = (500, 4_000)
"""The least and the most that is spent on the answer to one turn."""
ANSWERED = 16
"""How many turns are answered before the answers get more than the least."""
SAME_STEP = 3
"""Turns that share a step tend to fail together, so after this many, others are answered first."""
KEY_FIELDS = 4


def search_turn(
    position: CombinationPosition,
    strength: Strength,
    rng: random.Random,
    seen: Sequence[str],
    deadline: float,
) -> Thought:
    """`seen` holds the FENs of earlier positions. `deadline` is a value of `time.monotonic`."""
    turn = position.begin()
    if has_only_to_mate(turn):
        strength = finishing(strength)
    work = strength.nodes * WORK_PER_NODE
    budget = Budget(MATE_WORK + work, deadline)
    mate_budget = budget.share(MATE_WORK + int(work * MATE_SHARE))
    if mate := find_mate(turn, mate_budget):
        return Thought(spell(mate), MATE - 1)
    evaluator = TurnEvaluator(turn.cells, careless=rng.random() < strength.lapses)
    earlier = {" ".join(fen.split()[:KEY_FIELDS]) for fen in seen}
    chooser = _TurnChooser(position, position.begin(), evaluator, budget, rng, earlier)
    score, legs = chooser.best(strength.error)
    return Thought(spell(legs), score)


@dataclass(frozen=True, slots=True)
class _TurnChooser:
    position: CombinationPosition
    turn: Turn
    evaluator: TurnEvaluator
    budget: Budget
    rng: random.Random
    earlier_keys: set[str]

    def best(self, error: int) -> Candidate:
        budget = self.budget
        beam_budget = budget.share(int(budget.work * BEAM_SHARE))
        built = Beam(self.turn, self.evaluator, self.rng).build_turns(beam_budget)
        noise = {legs: self.rng.gauss(0, error) for _, legs in built}
        built.sort(key=lambda candidate: -candidate.score - noise[candidate.legs])
        least, most = ANSWER_WORK
        allowance = min(max(budget.work // ANSWERED, least), most)
        judged: list[Candidate] = []
        for candidate in _varied(built):
            ended = self._ending(candidate)
            score = self._answer(candidate, allowance) if ended is None else ended
            judged.append(Candidate(score, candidate.legs))
            if score > MATING:
                return judged[-1]
            if ended is None and score > -MATING and budget.exhausted:
                break
        return max(judged, key=lambda candidate: candidate.score + noise[candidate.legs])

    def _ending(self, candidate: Candidate) -> int | None:
        """The score of a turn that ends the game, or goes back to an earlier position."""
        after = self.position.after(candidate.legs)
        if outcome := after.outcome():
            return MATE - 1 if outcome.result.winner else DRAW
        return min(candidate.score, DRAW) if after.key in self.earlier_keys else None

    def _answer(self, candidate: Candidate, allowance: int) -> int:
        """The score after the opponent's best answer; without the budget for that, as it stands."""
        if self.budget.exhausted:
            return candidate.score
        set_to(self.turn, candidate.legs)
        reply = self.turn.reply()
        budget = Budget(allowance, self.budget.deadline, self.budget)
        if find_mate(reply, budget.share(allowance // 3)):
            return 2 - MATE
        answer = Beam(reply, self.evaluator, self.rng).build_turns(budget)[0]
        # An answer's score takes our next threats at face value, and the turn's own ignores them.
        return (candidate.score - 3 * answer.score) // 4


def _varied(candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    """The candidates in order, but with those that repeat a much-tried step put off to the end."""
    tried: Counter[Leg] = Counter()
    later = []
    for candidate in candidates:
        if any(tried[leg] >= SAME_STEP for leg in candidate.legs):
            later.append(candidate)
        else:
            tried.update(candidate.legs)
            yield candidate
    yield from later
