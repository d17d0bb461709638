"""Alpha-beta on the rules' own board.

Every score is for the side to move. For a position whose value at that depth is v, `_search` and `_quiesce`
return a score s such that

    s <= alpha          means  v <= s
    alpha < s < beta    means  v == s
    beta <= s           means  v >= s

as nearly as the pruning allows. Checks are searched a ply deeper, and a position that has stood before, in
the game or in the line, is a draw. `root` deepens the search and chooses the move.
"""

import time
from collections.abc import Hashable, Iterable
from math import inf, log

from engine.checks import may_check, screens_of
from engine.evaluation import Evaluator
from engine.ordering import NO_MOVE, Ordering
from engine.scores import DRAW, INFINITE, MATE, MATING
from engine.transposition import TranspositionTable
from rules.board import origin_of, target_of
from rules.one_move.position import BoardPosition
from rules.position import AUTOMATIC_HALFMOVES

MOST_PLIES = 60
SHALLOW = 3
"""Up to this depth, the evaluation may stand in for a search."""
MARGIN = 110
"""How much a quiet move may change the evaluation, for each ply of depth."""
LATE_MOVES = (0, 6, 12, 24)
"""By shallow depth: after this many moves, only captures and checks are tried."""
FULL_MOVES = 3
"""Quiet moves after these are first searched less deeply."""
REDUCTION = 0.45
PASSING_REDUCTION = 3
CAPTURE_MARGIN = 150
"""How much a capture may bring beyond what it takes."""
FREE_CAPTURES = 4
"""After this many plies of quiescence, only recaptures are tried."""
GLANCE = 0.3
"""The cost, in nodes, of making a capture and rejecting it at once."""


class OutOfBudget(Exception):
    """The nodes or the time have run out. The board is left in mid-search."""


class Search:
    def __init__(self, position: BoardPosition, earlier: Iterable[Hashable], deadline: float) -> None:
        """`earlier` holds the board's keys of earlier positions. `deadline` is by `time.monotonic`."""
        self.board = position.board()
        self.evaluator = Evaluator(position, self.board)
        self.ordering = Ordering(self.board)
        self.most_nodes = inf
        self._nodes = 0.0
        self._deadline = deadline
        self._table = TranspositionTable()
        self._stood = {hash(key) for key in (*earlier, self.board.key())}

    def count_node(self, part: float = 1) -> None:
        self._nodes += part
        if self._nodes > self.most_nodes or time.monotonic() > self._deadline:
            raise OutOfBudget

    def score_move(self, depth: int, alpha: int, beta: int, ply: int, doubted: bool, reduction: int) -> int:
        """The score of the move just made. If doubted, it must first show cheaply that it beats alpha."""
        checked = self.board.in_check()
        depth -= not checked
        if doubted and alpha > -INFINITE:
            if reduction and not checked:
                score = -self._search(depth - reduction, -alpha - 1, -alpha, ply + 1, checked)
                if score <= alpha:
                    return score
            score = -self._search(depth, -alpha - 1, -alpha, ply + 1, checked)
            if not alpha < score < beta:
                return score
        return -self._search(depth, -beta, -alpha, ply + 1, checked)

    def _search(self, depth: int, alpha: int, beta: int, ply: int, checked: bool) -> int:
        board = self.board
        key = hash(board.key())
        if key in self._stood or (board.clock >= AUTOMATIC_HALFMOVES and board.can_move()):
            return DRAW
        if depth <= 0 or ply >= MOST_PLIES:
            return self._quiesce(alpha, beta, ply, checked, 0, None)
        self.count_node()
        if alpha >= MATE - ply - 1:
            return alpha
        known, first = self._table.look_up(key, depth, alpha, beta, ply)
        if known is not None:
            return known
        ceiling = INFINITE
        if not checked and beta - alpha == 1 and abs(beta) < MATING:
            standing = self.evaluator.score(alpha - MARGIN * depth, beta + MARGIN * depth)
            if standing >= beta and self._holds_without_moving(depth, beta, ply, standing):
                return beta
            ceiling = standing + MARGIN * depth
        self._stood.add(key)
        score, move = self._search_moves(depth, alpha, beta, ply, checked, first, ceiling)
        self._stood.remove(key)
        self._table.store(key, depth, alpha, beta, ply, score, move)
        return score

    def _search_moves(
        self, depth: int, alpha: int, beta: int, ply: int, checked: bool, first: int, ceiling: int
    ) -> tuple[int, int]:
        """The best score, and its move if it beats alpha. No quiet move is expected to exceed `ceiling`."""
        board, ordering = self.board, self.ordering
        best, best_move, tried, screens = -INFINITE, NO_MOVE, 0, None
        may_prune = depth <= SHALLOW and ceiling < INFINITE
        for move, quiet in ordering.moves(first, ply):
            if may_prune and quiet and best > -MATING and (ceiling <= alpha or tried >= LATE_MOVES[depth]):
                screens = screens_of(board) if screens is None else screens
                if not may_check(board, move, screens):
                    best = max(best, min(ceiling, alpha))
                    continue
            board.make(move)
            if board.exposed():
                board.unmake()
                continue
            reduction = late_reduction(depth, tried) if quiet and not checked else 0
            score = self.score_move(depth, alpha, beta, ply, tried > 0, reduction)
            board.unmake()
            tried += 1
            best = max(best, score)
            if score > alpha:
                alpha, best_move = score, move
            if score >= beta:
                if quiet:
                    ordering.reward(move, ply, depth)
                break
        if not tried:
            return (ply - MATE if checked else DRAW), NO_MOVE
        return best, best_move

    def _holds_without_moving(self, depth: int, beta: int, ply: int, standing: int) -> bool:
        """Whether the mover stays above beta by a wide margin, or even after letting the enemy move twice."""
        board = self.board
        if not self.evaluator.has_officer(board.turn):
            return False  # With King and Pawns alone, having to move is often what loses.
        if depth <= SHALLOW and standing - MARGIN * depth >= beta:
            return True
        if depth < SHALLOW:
            return False
        board.pass_turn()
        score = -self._search(max(depth - PASSING_REDUCTION, 1), -beta, 1 - beta, ply + 1, False)
        board.unmake()
        return score >= beta

    def _quiesce(self, alpha: int, beta: int, ply: int, checked: bool, plies: int, last: int | None) -> int:
        """Play out captures until the position is quiet. `last` is where the latest one ended."""
        self.count_node()
        board = self.board
        if checked and plies < FREE_CAPTURES:
            return self._evade(alpha, beta, ply, plies)
        if not self.evaluator.has_officer(board.turn) and not board.can_move():
            return ply - MATE if checked else DRAW
        best = standing = self.evaluator.score(alpha, beta)
        if best >= beta:
            return best
        done = set()
        for gain, move in self.ordering.captures():
            if standing + gain + CAPTURE_MARGIN <= alpha:
                best = max(best, standing + gain + CAPTURE_MARGIN)
                break
            # An Archer may have several ways to shoot one piece, and a Pawn to promote. One will do.
            capture = origin, victims = origin_of(move), board.victims(move)
            if capture in done or (plies >= FREE_CAPTURES and last not in victims):
                continue
            target = target_of(move)
            risky = target != origin and gain < self.evaluator.pieces.value[board.cells[origin]]
            board.make(move)
            if (risky and board.attacked(target, board.turn)) or board.exposed():
                self.count_node(GLANCE)
            else:
                score = -self._quiesce(-beta, -max(alpha, best), ply + 1, board.in_check(), plies + 1, target)
                best = max(best, score)
                done.add(capture)
            board.unmake()
            if best >= beta:
                break
        return best

    def _evade(self, alpha: int, beta: int, ply: int, plies: int) -> int:
        """Quiescence in check, where the mover cannot stand still. One quiet way out is enough."""
        board, best = self.board, ply - MATE
        for move, quiet in self.ordering.moves(NO_MOVE, ply):
            if best >= beta or (quiet and best > -MATING and plies):
                break
            board.make(move)
            if not board.exposed():
                score = -self._quiesce(-beta, -max(alpha, best), ply + 1, board.in_check(), plies + 1, None)
                best = max(best, score)
            board.unmake()
        return best


def late_reduction(depth: int, tried: int) -> int:
    """The plies by which a late quiet move is first searched less deeply. At least one is left."""
    if depth < SHALLOW or tried < FULL_MOVES:
        return 0
    return min(round(REDUCTION * log(depth) * log(tried) + 0.3), depth - 2)
