"""The root of the search: iterative deepening, with random errors added to the scores of the choices.

The result depends only on the arguments, unless the search is halted before the nodes are spent.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass

from engine.levels import Strength
from engine.scores import INFINITE, MATE, MATING, Thought, Variation
from engine.tree import NO_LIMIT, Choice, Tree

MOST_EFFORT = 64
RANKED = 150
"""The first round scores exactly the choices that are this near the best, to put them in order."""
WINDOW = 20
"""From `SETTLED` on, a score is first sought this near to the last."""
SETTLED = 5

Report = Callable[[Thought], None]


@dataclass(slots=True)
class _Candidate:
    choice: Choice
    quiet: bool
    error: int
    score: int = -INFINITE
    line: tuple[int, ...] = ()
    mated_in: int | None = None
    """In how many moves the enemy then mates; 0 if not within the foresight; None until tested."""

    @property
    def merit(self) -> int:
        return self.score if abs(self.score) >= MATING else self.score + self.error


class _Spent(Exception):
    """The nodes or the time have run out."""


class Root:
    """The best lines so far are always at the front of the candidates, so the search can stop at any node."""

    def __init__(
        self,
        tree: Tree,
        strength: Strength,
        rng: random.Random,
        lines: int,
        allowed: Callable[[str], bool] | None,
    ) -> None:
        self._tree = tree
        self._strength = strength
        self._rng = rng
        self._lines = lines
        self._allowed = allowed
        self._foresight = tree.foresight(strength.foresight)
        self._careless = rng.random() < strength.lapses
        self._errors: dict[Choice, int] = {}
        self._candidates: list[_Candidate] = []
        self._depth = 0

    def think(self, planned: int, most_depth: int, report: Report | None) -> Thought:
        """`planned` is how many nodes there will probably be time for. `report` gets each round's result."""
        tree = self._tree
        mate, plies = self._own_mate()
        if mate and self._lines == 1:
            return Thought((Variation(tree.spell(mate, ()), MATE - plies),), plies, tree.s.nodes)
        choices = tree.choices(planned, self._careless)
        if mate:
            choices = [mate, *(choice for choice in choices if tree.result(choice) != tree.result(mate))]
        self._candidates = list(map(self._candidate, filter(self._may_choose, choices)))
        if not self._candidates:
            return self._thought()
        self._candidates[0].score = tree.evaluate()
        try:
            for effort in range(1, MOST_EFFORT):
                self._deepen(effort)
                if report:
                    report(self._thought())
                if self._is_done(effort, most_depth):
                    break
                if effort >= min(self._strength.foresight, 2):
                    tree.s.most_nodes = self._strength.nodes
        except _Spent:
            tree.unmake()
        tree.s.most_nodes = NO_LIMIT
        if self._candidates[0].mated_in:
            self._find_last_resort()
        return self._thought()

    def _own_mate(self) -> tuple[Choice | None, int]:
        """The quickest mate within the foresight, if there is one, and its length in plies."""
        for moves in range(1, (self._foresight + 1) // 2 + 1):
            if (mate := self._tree.mate_within(moves)) and self._may_choose(mate):
                return mate, 2 * moves - 1
        return None, 0

    def _may_choose(self, choice: Choice) -> bool:
        return self._allowed is None or self._allowed(self._tree.spell(choice, ())[0])

    def _candidate(self, choice: Choice) -> _Candidate:
        family, spread = self._tree.family(choice), self._strength.error
        if spread and family not in self._errors:
            self._errors[family] = round(self._rng.gauss(0, spread))
        return _Candidate(choice, self._tree.is_quiet(choice), self._errors.get(family, 0))

    def _is_done(self, effort: int, most_depth: int) -> bool:
        decided = all(2 * (MATE - abs(each.score)) <= effort for each in self._candidates[: self._lines])
        return self._careless or decided or self._tree.depth(effort + 1) > most_depth

    def _deepen(self, effort: int) -> None:
        """Search each candidate, and bring the better ones to the front."""
        candidates, lines = self._candidates, self._lines
        for number, candidate in enumerate(tuple(candidates)):
            bar = candidates[lines - 1].merit if number >= lines else -INFINITE
            alpha = bar if abs(bar) >= MATING else bar - candidate.error
            self._tree.make(candidate.choice)
            self._judge(candidate, number, effort, alpha)
            self._tree.unmake()
            if candidate.score > alpha:
                ahead = sum(other.merit >= candidate.merit for other in candidates[: min(number, lines)])
                candidates.insert(ahead, candidates.pop(number))
                self._depth = self._tree.depth(effort) if effort > 1 else 0
        self._depth = self._tree.depth(effort)
        if effort == 1:
            candidates.sort(key=lambda candidate: -candidate.merit)

    def _judge(self, candidate: _Candidate, number: int, effort: int, alpha: int) -> None:
        """Score a candidate that has been made. A score no better than alpha may be only a bound."""
        if candidate.mated_in:
            return
        if effort == 1:
            score = self._search(effort, max(alpha - RANKED, -INFINITE), INFINITE)
            score = self._tree.at_face_value(score) if self._careless and candidate.quiet else score
        elif alpha == -INFINITE:
            score = self._search_near(effort, candidate.score)
        else:
            reduction = self._tree.reduction(effort, number, candidate.quiet)
            score = self._search(effort - reduction, alpha, alpha + 1)
            if score > alpha and reduction:
                score = self._search(effort, alpha, alpha + 1)
            if score > alpha:
                score = self._search(effort, alpha, INFINITE)
        if score > alpha:
            line = self._tree.best_line()
            if moves := self._enemy_mates_in(candidate):
                score, line = 2 * moves - MATE, ()
            candidate.line = line
        candidate.score = score

    def _search_near(self, effort: int, guess: int) -> int:
        """The exact score, through windows that widen from around a guess."""
        below = above = WINDOW if effort >= SETTLED and abs(guess) < MATING else 2 * INFINITE
        while True:
            alpha, beta = max(guess - below, -INFINITE), min(guess + above, INFINITE)
            score = self._search(effort, alpha, beta)
            if alpha < score < beta:
                return score
            if score <= alpha:
                below = 2 * (guess - score) + below
            else:
                above = 2 * (score - guess) + above

    def _search(self, effort: int, alpha: int, beta: int) -> int:
        score = self._tree.search(effort, alpha, beta)
        if self._tree.spent:
            raise _Spent
        return score

    def _enemy_mates_in(self, candidate: _Candidate) -> int:
        """See `mated_in`. The candidate has been made."""
        if candidate.mated_in is None:
            moves = next(filter(self._tree.mate_within, range(1, self._foresight // 2 + 1)), 0)
            if self._tree.s.halted and not moves:
                if self._depth:
                    raise _Spent
                return 0
            candidate.mated_in = moves
        return candidate.mated_in

    def _find_last_resort(self) -> None:
        """Every candidate allows a mate. Take instead any other choice that does not."""
        tree = self._tree
        for choice in tree.every_turn():
            tree.make(choice)
            mated, score = tree.mate_within(1), -tree.evaluate()
            tree.unmake()
            if tree.s.halted:
                return
            if not mated and self._may_choose(choice):
                self._candidates.insert(0, _Candidate(choice, True, 0, score))
                return

    def _thought(self) -> Thought:
        best = [each for each in self._candidates[: self._lines] if each.score > -INFINITE]
        lines = tuple(Variation(self._tree.spell(each.choice, each.line), each.score) for each in best)
        return Thought(lines, self._depth, self._tree.s.nodes)
